#include "http/metrics.h"

#include <inttypes.h>

#include "base/clock.h"

static const double bounds_s[HISTOGRAM_BOUNDS] = {
    0.0001, 0.00025, 0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05,
    0.1,    0.25,    0.5,    1,     2.5,    5,     10,   30,
};

static void observe(struct histogram *histogram, int64_t span_ns)
{
    size_t bucket = 0;
    while (bucket < HISTOGRAM_BOUNDS && (double)span_ns > bounds_s[bucket] * SECOND)
        bucket++;
    histogram->counts[bucket]++;
    histogram->sum_ns += (uint64_t)span_ns;
}

void metrics_count(struct metrics *metrics, const struct request_record *record)
{
    /* Probes and scrapes would hide the latency that callers see. */
    if (record->is_api)
        observe(&metrics->request, record->total_ns);
    if (record->rendered) {
        observe(&metrics->queue, record->queue_ns);
        if (record->read_ns != 0)
            observe(&metrics->read, record->read_ns);
        observe(&metrics->render, record->render_ns);
        metrics->pixels += record->pixels;
        metrics->bytes += record->sent ? record->bytes : 0;
    }
    metrics->requests[record->route][record->status - METRICS_LOWEST_STATUS]++;
}

static void describe(FILE *out, const char *name, const char *type, const char *help)
{
    fprintf(out, "# HELP radiald_%s %s\n# TYPE radiald_%s %s\n", name, help, name, type);
}

static void write_metric(FILE *out, const char *name, const char *type, const char *help,
                         uint64_t value)
{
    describe(out, name, type, help);
    fprintf(out, "radiald_%s %" PRIu64 "\n", name, value);
}

static void write_histogram(FILE *out, const char *name, const char *help,
                            const struct histogram *histogram)
{
    describe(out, name, "histogram", help);
    uint64_t count = 0;
    for (size_t bucket = 0; bucket < HISTOGRAM_BOUNDS; bucket++) {
        count += histogram->counts[bucket];
        fprintf(out, "radiald_%s_bucket{le=\"%g\"} %" PRIu64 "\n", name, bounds_s[bucket], count);
    }
    count += histogram->counts[HISTOGRAM_BOUNDS];
    fprintf(out, "radiald_%s_bucket{le=\"+Inf\"} %" PRIu64 "\n", name, count);
    fprintf(out, "radiald_%s_sum %.9f\n", name, (double)histogram->sum_ns / SECOND);
    fprintf(out, "radiald_%s_count %" PRIu64 "\n", name, count);
}

static void write_requests(FILE *out, const struct metrics *metrics, const struct route *routes)
{
    describe(out, "requests_total", "counter", "Requests that have ended, by route and status.");
    for (size_t route = 0; route < METRICS_MAX_ROUTES; route++) {
        for (int status = 0; status < METRICS_STATUSES; status++) {
            const uint64_t count = metrics->requests[route][status];
            if (count != 0)
                fprintf(out, "radiald_requests_total{route=\"%s\",status=\"%d\"} %" PRIu64 "\n",
                        routes[route].path != NULL ? routes[route].path : "other",
                        METRICS_LOWEST_STATUS + status, count);
        }
    }
}

static void write_state(FILE *out, const struct service *service)
{
    const struct scheduler *const scheduler = &service->scheduler;
    const enum state state = service_state(service);
    if (state != STATE_STARTING) {
        describe(out, "info", "gauge", "The back end and the version.");
        fprintf(out, "radiald_info{backend=\"%s\",version=\"" RADIALD_VERSION "\"} 1\n",
                engine_backend(scheduler->engine));
        const struct backend *const backend = scheduler->engine->backend;
        if (backend->calls->device_bytes != NULL)
            write_metric(out, "gpu_memory_bytes", "gauge",
                         "The GPU's memory for jobs and kept sources.",
                         backend->calls->device_bytes(backend));
    }
    const size_t used = scheduler->budget.used, kept = scheduler->library.cache.idle_bytes;
    const struct queue_load load = queue_load(scheduler->queue);
    write_metric(out, "ready", "gauge", "1 while new jobs are taken.", state == STATE_READY);
    write_metric(out, "queue_depth", "gauge", "Jobs that wait for a worker.", load.waiting);
    write_metric(out, "queue_capacity", "gauge", "Jobs that may wait.", service->settings->queue);
    write_metric(out, "jobs_running", "gauge", "Jobs that a worker has taken.", load.running);
    write_metric(out, "memory_used_bytes", "gauge", "Memory of bodies, jobs and unsent replies.",
                 used - MIN(used, kept));
    write_metric(out, "memory_limit_bytes", "gauge", "The memory budget.", scheduler->budget.limit);
    write_metric(out, "connections", "gauge", "Open connections.", service->connections);
}

static void write_cache(FILE *out, const struct library *library)
{
    write_metric(out, "cache_hits_total", "counter", "Requests whose uploads had all been kept.",
                 library->hits);
    write_metric(out, "cache_misses_total", "counter", "Requests that had to read an upload.",
                 library->misses);
    write_metric(out, "cache_evictions_total", "counter", "Entries dropped for want of room.",
                 library->cache.evictions);
    write_metric(out, "cache_bytes", "gauge", "Memory that is kept, and that no job is using.",
                 library->cache.idle_bytes);
    write_metric(out, "cache_limit_bytes", "gauge", "The most that is kept.",
                 library->cache.capacity);
}

void metrics_write(const struct service *service, const struct route *routes, FILE *out)
{
    const struct metrics *const metrics = service->metrics;
    write_requests(out, metrics, routes);
    write_histogram(out, "request_duration_seconds",
                    "From a /v1 request's first line to its reply's last byte.", &metrics->request);
    write_histogram(out, "queue_duration_seconds", "How long a finished job waited for a worker.",
                    &metrics->queue);
    write_histogram(out, "read_duration_seconds", "How long a finished job's uploads took to read.",
                    &metrics->read);
    write_histogram(out, "render_duration_seconds", "How long a worker took over a finished job.",
                    &metrics->render);
    write_metric(out, "pixels_total", "counter", "Pixels of finished jobs.", metrics->pixels);
    write_metric(out, "sent_bytes_total", "counter", "Bytes of the results that were sent.",
                 metrics->bytes);
    write_metric(out, "connections_dropped_total", "counter",
                 "Connections cut for being too slow, or to make room.",
                 service->connections_dropped);
    write_metric(out, "log_lines_dropped_total", "counter",
                 "Log lines lost because standard error was not read, or could not be written.",
                 log_lines_dropped(service->log));
    write_state(out, service);
    write_cache(out, &service->scheduler.library);
}
