#include "http/dispatch.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "http/access.h"
#include "http/metrics.h"
#include "http/reply.h"
#include "http/routes.h"

/* Leaves `target` NULL if memory is short. */
static void split_target(struct exchange *exchange, const char *target)
{
    /* A proxy may send a whole URL. */
    const char *const mark = strchrnul(target, '?');
    const char *const host =
        target[0] == '/' ? NULL : memmem(target, (size_t)(mark - target), "://", 3);
    if (host != NULL)
        target = host + 3 + strcspn(host + 3, "/?");

    /* One block holds the whole, which a signature covers, and after it the path alone. */
    const size_t path_bytes = (size_t)(mark - target), bytes = strlen(target) + 1;
    exchange->target = calloc(bytes + path_bytes + 1, 1);
    if (exchange->target == NULL)
        return;
    memcpy(exchange->target, target, bytes);
    exchange->path = memcpy(exchange->target + bytes, target, path_bytes);
    exchange->query = exchange->target + path_bytes + (*mark == '?');
    exchange->is_api = strncmp(exchange->path, "/v1/", strlen("/v1/")) == 0;
}

void dispatch_begin(struct exchange *exchange, const char *target)
{
    struct service *const service = exchange->service;
    exchange->began = clock_now();
    exchange->path = "";
    exchange->body.max_bytes = service->settings->max_body_bytes;
    exchange->body.memory.budget = &service->scheduler.budget;
    exchange->target_bytes = strlen(target);
    split_target(exchange, target);
    exchange->route = route_find(exchange->path);

    /* Counted before the state is read, so that a drain that begins now cannot miss it. */
    service->requests_in_flight++;
    exchange->admitted = service_state(service) <= STATE_READY;
    if (!exchange->admitted)
        service->requests_in_flight--;
}

static bool is_valid_id(const char *id)
{
    size_t bytes = 0;
    while (id[bytes] > ' ' && id[bytes] < 0x7f)
        bytes++;
    return id[bytes] == '\0' && bytes >= 1 && bytes <= REQUEST_ID_MAX_BYTES;
}

static void choose_id(struct exchange *exchange, const char *offered)
{
    if (offered != NULL && is_valid_id(offered))
        snprintf(exchange->id, sizeof exchange->id, "%s", offered);
    else
        snprintf(exchange->id, sizeof exchange->id, "%016" PRIx64 "%016" PRIx64,
                 exchange->service->id_prefix, exchange->service->id_counter++);
}

static bool has_method(const struct exchange *exchange, const char *method)
{
    return strcmp(exchange->method, method) == 0;
}

static bool is_preflight(const struct exchange *exchange)
{
    return has_method(exchange, "OPTIONS") && exchange->service->settings->cors[0] != '\0';
}

static bool check_head(struct exchange *exchange, bool target_is_whole, struct error *error)
{
    const struct route *const route = exchange->route;
    if (exchange->target == NULL)
        return fail_out_of_memory(error);
    if (!target_is_whole)
        return fail(error, ERROR_BAD_PARAMETER, "The URL holds a NUL byte. Take it out.");
    /* Browsers send no credentials with a preflight. */
    if (route->path != NULL && is_preflight(exchange))
        return true;
    if (exchange->is_api && !access_check(exchange, error))
        return false;
    if (route->path == NULL)
        return fail(error, ERROR_NOT_FOUND,
                    "There is nothing at %.100s. Images come from /v1/render?width=256&f=1-u",
                    exchange->path);
    if (has_method(exchange, "GET") || has_method(exchange, "HEAD") ||
        (has_method(exchange, "POST") && route->takes_post))
        return true;
    return fail(error, ERROR_BAD_METHOD, "%s does not take %s. Use %s.", route->path,
                exchange->method, route->takes_post ? "GET or POST" : "GET");
}

void dispatch_head(struct exchange *exchange, const char *method, const char *version,
                   bool target_is_whole)
{
    exchange->has_head = true;
    exchange->is_http_1_0 = strcmp(version, MHD_HTTP_VERSION_1_0) == 0;
    snprintf(exchange->method, sizeof exchange->method, "%s", method);
    choose_id(exchange, request_header(exchange->http, "X-Request-Id"));

    struct error *const error = &exchange->error;
    const bool good = check_head(exchange, target_is_whole, error);
    if (!body_is_present(exchange->http))
        return; /* A reply at this point would close the connection. */
    if (good && !has_method(exchange, "POST"))
        fail(error, ERROR_BAD_BODY, "%s takes no body. Use POST.", exchange->method);
    if (error->code != ERROR_NONE || !body_begin(&exchange->body, exchange->http, error))
        reply_problem(exchange);
}

void dispatch_request(struct exchange *exchange)
{
    if (exchange->error.code != ERROR_NONE)
        reply_problem(exchange);
    else if (is_preflight(exchange))
        reply_preflight(exchange);
    else
        exchange->route->answer(exchange);
}

static void record_job(struct request_record *record, const struct render_task *task)
{
    const struct job *const job = &task->request->job;
    record->rendered = task->error.code == ERROR_NONE;
    record->pixels = (uint64_t)job->x.count * job->y.count * job->frames;
    record->queue_ns = task->queue_ns;
    record->read_ns = task->has_uploads ? task->read_ns : 0;
    record->render_ns = task->render_ns;
}

void dispatch_end(struct exchange *exchange, const char *client, bool sent, bool too_slow)
{
    struct service *const service = exchange->service;
    if (!exchange->has_head)
        choose_id(exchange, NULL);
    const bool replied = exchange->status != 0;
    struct request_record record = {
        .id = exchange->id,
        .client = client,
        .method = exchange->has_head ? exchange->method : "-",
        .path = exchange->path,
        .route = (size_t)(exchange->route - routes),
        .is_api = exchange->is_api && exchange->route->path != NULL,
        .status = replied    ? exchange->status
                  : too_slow ? STATUS_TOO_SLOW
                             : STATUS_UNANSWERED,
        .code = replied ? problem_code(exchange->error.code) : NULL,
        .bytes = has_method(exchange, "HEAD") ? 0 : exchange->reply_bytes,
        .sent = replied && sent,
        .total_ns = clock_now() - exchange->began,
    };
    if (exchange->task != NULL) {
        record_job(&record, exchange->task);
        render_task_free(exchange->task);
    }
    arguments_free(exchange->arguments);
    request_free(exchange->request);
    body_free(&exchange->body);

    metrics_count(service->metrics, &record);
    log_request(service->log, &record);
    free(exchange->target);
    if (exchange->admitted)
        service->requests_in_flight--;
}
