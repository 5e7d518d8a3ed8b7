#include "http/routes.h"

#include <fnmatch.h>
#include <stdlib.h>

#include "http/jobs.h"
#include "http/metrics.h"
#include "http/reply.h"
#include "http/sources.h"
#include "playground/assets.h"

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
        metrics_write(exchange->service, routes, out);
        fclose(out);
    }
    reply_text(exchange, "text/plain; version=0.0.4; charset=utf-8", text);
}

/* The page fetches its pictures, so that it can send a token and uploads, and shows them as blobs.
 * Trusted Types are required and no policy is allowed, so no string can become markup. */
static const char content_policy[] =
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob:; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'; trusted-types 'none'";

static void answer_asset(struct exchange *exchange)
{
    const struct asset *const asset = asset_find(exchange->path);
    if (asset == NULL) {
        fail(&exchange->error, ERROR_NOT_FOUND,
             "There is nothing at %.100s. The playground is at /", exchange->path);
        reply_problem(exchange);
        return;
    }

    const bool is_cached = client_has_cached(exchange->http, asset->etag);
    const struct http_header headers[] = {
        {"Content-Type", is_cached ? NULL : asset->media_type},
        {"Content-Security-Policy", content_policy},
        {"ETag", asset->etag},
        /* Checked on each use, so that an upgrade never leaves a mixture of old and new files. */
        {"Cache-Control", "no-cache"},
        {NULL},
    };
    if (is_cached)
        reply_not_modified(exchange, headers);
    else
        reply_bytes(exchange, asset->data, asset->bytes, headers);
}

static void answer_reference(struct exchange *exchange)
{
    json_t *const paths = json_array();
    for (const struct route *route = routes; route->path != NULL; route++)
        json_array_append_new(paths, json_string(route->path));
    json_t *const reference = playground_reference();
    json_object_update_new(reference,
                           json_pack("{s:I, s:o, s:o}", "max_body_bytes",
                                     (json_int_t)exchange->service->settings->max_body_bytes,
                                     "routes", paths, "problems", problems_as_json()));
    reply_json(exchange, reference);
}

const struct route routes[] = {
    {.path = "/v1/render", .answer = answer_render, .takes_post = true},
    {.path = "/v1/inspect", .answer = answer_inspect, .takes_post = true},
    {.path = "/v1/sources", .answer = answer_sources},
    {.path = "/healthz", .answer = answer_health},
    {.path = "/readyz", .answer = answer_readiness},
    {.path = "/metrics", .answer = answer_metrics},
    {.path = "/openapi.json", .answer = answer_asset},
    {.path = "/", .answer = answer_asset},
    {.path = "/playground/reference.json", .answer = answer_reference},
    {.path = "/playground/*", .answer = answer_asset},
    {NULL},
};
_Static_assert(COUNT_OF(routes) <= METRICS_MAX_ROUTES, "the metrics have a row for each route");

const struct route *route_find(const char *path)
{
    const struct route *route = routes;
    while (route->path != NULL && fnmatch(route->path, path, 0) != 0)
        route++;
    return route;
}
