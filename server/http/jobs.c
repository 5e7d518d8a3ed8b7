#include "http/jobs.h"

#include <string.h>

#include "base/clock.h"
#include "http/access.h"
#include "http/inspection.h"
#include "http/reply.h"
#include "image/format.h"

/* Nanoseconds of parsing that cost less than handing the body to a worker and back. */
enum { INLINE_PARSE_COST = 50000 };

static void suspend(struct exchange *exchange)
{
    exchange->waiting = true;
    MHD_suspend_connection(exchange->http);
}

static void resume(void *context)
{
    struct exchange *const exchange = context;
    exchange->waiting = false;
    MHD_resume_connection(exchange->http);
}

void jobs_cancel(struct exchange *exchange, enum error_code reason)
{
    exchange->cancel_reason = reason;
    if (exchange->task == NULL) {
        /* Parsing uses the exchange, so the reply waits until it has stopped. */
        queue_withdraw(exchange->service->scheduler.queue, &exchange->parsing, reason);
        return;
    }
    render_task_abandon(exchange->task, reason);
    exchange->task = NULL;
    resume(exchange);
}

/* Leaves either arguments or an error in the exchange. */
static void parse(struct exchange *exchange)
{
    struct service *const service = exchange->service;
    struct arguments *const arguments = arguments_new(&service->scheduler.budget);
    struct error error;
    if (arguments == NULL) {
        fail_out_of_memory(&exchange->error);
        return;
    }
    arguments->cancel = &exchange->parsing.cancel;
    arguments->folder = service->settings->sources;
    arguments->library = &service->scheduler.library;
    if (arguments_add_query(arguments, exchange->query, strlen(exchange->query), &error) &&
        body_parse(&exchange->body, arguments, &error) && origins_open(arguments, &error)) {
        exchange->arguments = arguments;
    } else {
        arguments_free(arguments);
        exchange->error = error;
    }
    body_free(&exchange->body);
}

/* Turns the exchange's arguments into either a request or an error. */
static void make_request(struct exchange *exchange, struct thread_pool *threads)
{
    const struct service *const service = exchange->service;
    struct arguments *const arguments = exchange->arguments;
    struct error error;
    if (origins_identify(arguments, threads, &error)) {
        for (enum parameter upload = 0; upload < PARAMETER_COUNT; upload++)
            exchange->names_files |= upload_is_file(arguments, upload);
        arguments_digest(arguments, service->build_id, exchange->digest);
        exchange->arguments = NULL;
        exchange->request =
            request_new(arguments, exchange->purpose, &service->settings->limits, &error);
    }
    if (exchange->request == NULL)
        exchange->error = error;
}

/* Sets the task's lane for what is left of parsing, which for a new file is a pass over its bytes.
 * Requests for the same file wait for the first to make that pass. Returns the cost. */
static double plan_parsing(struct exchange *exchange)
{
    const struct effort effort = exchange->arguments != NULL
                                     ? origins_identify_effort(exchange->arguments)
                                     : (struct effort){body_parse_cost(&exchange->body)};
    task_set_cost(&exchange->parsing, effort.cost_ns, LANE_READING);
    exchange->parsing.exclusion_key = effort.key;
    return effort.cost_ns;
}

static bool parse_on_worker(void *context, struct renderer *renderer)
{
    struct exchange *const exchange = context;
    const int64_t start = clock_now();
    bool meets_new_file = false;
    if (exchange->arguments == NULL) {
        parse(exchange);
        meets_new_file =
            exchange->arguments != NULL && origins_identify_effort(exchange->arguments).key != 0;
    }
    if (meets_new_file)
        plan_parsing(exchange);
    else if (exchange->arguments != NULL)
        make_request(exchange, renderer->engine->threads);
    exchange->parse_ns += clock_now() - start;
    return !meets_new_file;
}

static void finish_parsing(void *context, bool ran)
{
    struct exchange *const exchange = context;
    if (exchange->cancel_reason != ERROR_NONE)
        exchange->error.code = ERROR_NONE; /* answer_job() goes by the reason */
    else if (!ran)
        fail_queue_full(&exchange->error);
    resume(exchange);
}

static void submit_parsing(struct exchange *exchange)
{
    exchange->parsing.inbox = exchange->inbox;
    exchange->parsing.run = parse_on_worker;
    exchange->parsing.finish = finish_parsing;
    exchange->parsing.context = exchange;
    queue_submit(exchange->service->scheduler.queue, &exchange->parsing);
    suspend(exchange);
}

/* 200 with the task's file or, where there is no task, 304. */
static void reply_image(struct exchange *exchange)
{
    const struct service *const service = exchange->service;
    const struct render_task *const task = exchange->task;
    char tag[DIGEST_CHARACTERS + sizeof "W/\"\""];
    snprintf(tag, sizeof tag, "W/\"%s\"", exchange->digest);
    const struct http_header etag = {"ETag", tag};
    char cache_control[CACHE_CONTROL_BYTES];
    access_cache_control(exchange, cache_control);
    const struct http_header caching = {"Cache-Control", cache_control};
    if (task == NULL) {
        reply_not_modified(exchange, (const struct http_header[]){etag, caching, {NULL}});
        return;
    }

    const struct job *const job = &task->request->job;
    char disposition[80];
    char timing[140];
    snprintf(disposition, sizeof disposition, "inline; filename=\"radial-%ux%u.%s\"", job->x.count,
             job->y.count, formats[job->format].name);
    char reading[60] = "";
    if (task->has_uploads)
        snprintf(reading, sizeof reading, ", read;dur=%.3f;desc=%s", in_milliseconds(task->read_ns),
                 task->request->uploads.were_kept ? "hit" : "miss");
    snprintf(timing, sizeof timing, "queue;dur=%.3f%s, render;dur=%.3f",
             in_milliseconds(task->queue_ns), reading, in_milliseconds(task->render_ns));
    char range[64];
    if (job->auto_range)
        snprintf(range, sizeof range, "%.17g,%.17g", task->file.low, task->file.high);
    const struct http_header headers[] = {
        {"Content-Type", formats[job->format].media_type},
        {"Content-Disposition", disposition},
        etag,
        caching,
        {"Radial-Backend", engine_backend(service->scheduler.engine)},
        {"Radial-Range", job->auto_range ? range : NULL},
        {"Server-Timing", timing},
        {NULL},
    };
    reply_file(exchange, &task->file, headers);
}

static void submit_job(struct exchange *exchange)
{
    exchange->task = render_task_new(&exchange->service->scheduler, exchange->request,
                                     exchange->purpose, &exchange->error);
    exchange->request = NULL;
    if (exchange->task == NULL) {
        reply_problem(exchange);
        return;
    }
    /* The job carries on from the task that parsed it, if there was one. */
    exchange->task->read_ns = exchange->parse_ns;
    exchange->task->entry.sequence = exchange->parsing.sequence;
    render_task_submit(exchange->task, exchange->inbox, resume, exchange);
    suspend(exchange);
}

static void reply_result(struct exchange *exchange)
{
    const struct render_task *const task = exchange->task;
    if (task->error.code == ERROR_NONE && exchange->purpose == PURPOSE_RENDER) {
        reply_image(exchange);
    } else if (task->error.code == ERROR_NONE) {
        reply_json(exchange, inspection_as_json(task->request, task->inspection));
    } else if (service_state(exchange->service) == STATE_BROKEN) {
        log_notice(exchange->service->log, "error", "Request %s failed: %s", exchange->id,
                   task->error.detail);
        reply_unavailable(exchange);
    } else {
        exchange->error = task->error;
        reply_problem(exchange);
    }
}

static void reply_timeout(struct exchange *exchange)
{
    fail(&exchange->error, ERROR_TIMEOUT,
         "The job did not finish within the server's --timeout of %g s, waiting included. Ask for "
         "fewer pixels or samples, or try again when the server is less busy.",
         (double)exchange->service->settings->timeout_ns / SECOND);
    reply_problem(exchange);
}

/* A connection whose job is waiting cannot be evicted. So jobs are refused before they fill the
 * connections that are kept for health probes. */
static bool is_out_of_connections(const struct service *service)
{
    return service->requests_in_flight > (unsigned)service->max_connections;
}

/* Leaves either a request or an error in the exchange, or returns false if that takes a worker. No
 * worker starts before the engine, so an early request waits for one and does not fail. */
static bool parse_here(struct exchange *exchange, enum state state)
{
    if (plan_parsing(exchange) > INLINE_PARSE_COST || state == STATE_STARTING)
        return false;
    parse(exchange);
    if (exchange->arguments == NULL)
        return true;
    if (plan_parsing(exchange) > INLINE_PARSE_COST)
        return false;
    make_request(exchange, NULL);
    return true;
}

static void answer_job(struct exchange *exchange, enum purpose purpose)
{
    exchange->purpose = purpose;
    const enum state state = service_state(exchange->service);
    if (exchange->client_left)
        return;
    if (exchange->task != NULL) {
        reply_result(exchange);
    } else if (exchange->cancel_reason == ERROR_TIMEOUT) {
        reply_timeout(exchange);
    } else if (exchange->cancel_reason != ERROR_NONE || !exchange->admitted ||
               state == STATE_BROKEN) {
        reply_unavailable(exchange);
    } else if (exchange->request == NULL && is_out_of_connections(exchange->service)) {
        fail(&exchange->error, ERROR_OVERLOADED,
             "The server has too many requests in flight. Try again shortly.");
        reply_problem(exchange);
    } else if (exchange->request == NULL && !parse_here(exchange, state)) {
        submit_parsing(exchange);
    } else {
        if (exchange->request == NULL)
            reply_problem(exchange);
        else if (purpose == PURPOSE_RENDER && client_has_cached(exchange->http, exchange->digest))
            reply_image(exchange);
        else
            submit_job(exchange);
    }
}

void answer_render(struct exchange *exchange)
{
    answer_job(exchange, PURPOSE_RENDER);
}

void answer_inspect(struct exchange *exchange)
{
    answer_job(exchange, PURPOSE_INSPECT);
}
