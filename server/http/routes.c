#include "http/routes.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include "http/assets.h"
#include "http/jobs.h"
#include "http/reply.h"

static void answer_health(struct exchange *exchange)
{
    if (service_state(exchange->service) == STATE_BROKEN)
        reply_unavailable(exchange);
    else
        reply_json(exchange, json_pack("{s:s}", "status", "ok"));
}

static void answer_readiness(struct exchange *exchange)
{
    if (service_state(exchange->service) != STATE_READY) {
        reply_unavailable(exchange);
        return;
    }
    const struct engine *const engine = exchange->service->scheduler.engine;
    reply_json(exchange, json_pack("{s:s, s:s, s:s}", "backend", engine_backend(engine), "device",
                                   engine_device(engine), "version", RADIALD_VERSION));
}

static void answer_metrics(struct exchange *exchange)
{
    char *text = NULL;
    size_t bytes = 0;
    FILE *const out = open_memstream(&text, &bytes);
    if (out != NULL) {
        metrics_write(exchange->service, out);
        fclose(out);
    }
    reply_text(exchange, "text/plain; version=0.0.4; charset=utf-8", text);
}

const struct route routes[] = {
    {.path = "/v1/render", .answer = answer_render, .takes_post = true},
    {.path = "/v1/inspect", .answer = answer_inspect, .takes_post = true},
    {.path = "/healthz", .answer = answer_health},
    {.path = "/readyz", .answer = answer_readiness},
    {.path = "/metrics", .answer = answer_metrics},
    {.path = "/openapi.json", .answer = answer_asset},
    {.path = "/", .answer = answer_asset},
    {.path = "/playground/reference.json", .answer = answer_reference},
    {.path = "/playground/*", .answer = answer_asset},
};

const size_t route_count = COUNT_OF(routes);
_Static_assert(COUNT_OF(routes) <= METRICS_MAX_ROUTES, "the metrics have a row for each route");

const struct route *route_find(const char *path)
{
    for (size_t i = 0; i < route_count; i++)
        if (fnmatch(routes[i].path, path, 0) == 0)
            return &routes[i];
    return NULL;
}

bool route_is_api(const char *path)
{
    return strncmp(path, "/v1/", strlen("/v1/")) == 0;
}
