#include "http/daemon.h"

#include <malloc.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <unistd.h>

#include "base/clock.h"
#include "http/connection.h"
#include "http/listener.h"
#include "http/metrics.h"

/* More big jobs than this add no throughput, and each has its own GPU buffers. */
enum { MAX_DEFAULT_GPU_WORKERS = 8 };
/* A small job takes a few of the GPU's processors and mostly waits, so many must run at once. */
enum { SMALL_WORKERS_PER_GPU_WORKER = 4 };

/* For the last replies to leave, after the last deadline has passed. */
#define DRAIN_MARGIN (5 * SECOND)
/* After losing the GPU, so that probes and callers can learn why the daemon exits. */
#define EXIT_DELAY SECOND

/* How long the exit waits for the workers and for the log. With the wait for refused uploads,
 * in connection.c, they stay under 2 s. */
#define WORKERS_TIMEOUT (500 * MILLISECOND)
#define LOG_TIMEOUT     SECOND

static sigset_t stop_signals(void)
{
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGTERM);
    sigaddset(&signals, SIGINT);
    return signals;
}

static bool wait_for_stop_signal(int64_t timeout_ns)
{
    const sigset_t signals = stop_signals();
    const struct timespec span = as_timespec(timeout_ns);
    return sigtimedwait(&signals, NULL, &span) > 0;
}

static void prepare_process(void)
{
    const sigset_t signals = stop_signals();
    pthread_sigmask(SIG_BLOCK, &signals, NULL);
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN); /* sent when the log file reaches its size limit */
    /* Left alone, glibc raises these as it goes, and each thread keeps its biggest blocks. */
    mallopt(M_MMAP_THRESHOLD, 512 << 10);
    mallopt(M_TRIM_THRESHOLD, 2 << 20);
}

static const char *credentials_needed(const struct settings *settings)
{
    if (settings->signing_key[0] != '\0')
        return settings->token[0] != '\0' ? "a token or a signature" : "a signature";
    return settings->token[0] != '\0' ? "a token" : "no token";
}

static struct worker_counts count_workers(const struct settings *settings, bool on_gpu)
{
    const uint32_t cores = settings->engine.threads;
    const uint32_t usual = on_gpu ? MIN(cores, MAX_DEFAULT_GPU_WORKERS) : cores;
    const uint32_t any = settings->workers != 0 ? settings->workers : usual;
    const uint32_t only_small = on_gpu ? SMALL_WORKERS_PER_GPU_WORKER * MIN(any, usual) : 1;
    return (struct worker_counts){any, only_small, cores};
}

static bool start_workers(struct service *service, const char *address, struct error *error)
{
    const struct settings *const settings = service->settings;
    struct engine *const engine = engine_open(&settings->engine, error);
    if (engine == NULL)
        return false;
    service->scheduler.engine = engine;

    const struct worker_counts workers =
        count_workers(settings, strcmp(engine_backend(engine), "cuda") == 0);
    if (!queue_start(service->scheduler.queue, workers, engine, error))
        return false;

    service->state = STATE_READY;
    log_notice(service->log, "info",
               "radiald " RADIALD_VERSION " is listening on http://%s with the %s back end (%s), "
               "%u workers and %zu MiB, as process %d. /v1 needs %s",
               address, engine_backend(engine), engine_device(engine), workers.any,
               settings->memory_bytes >> 20, (int)getpid(), credentials_needed(settings));
    if (engine_fallback_reason(engine) != NULL)
        log_notice(service->log, "info", "Chose the cpu back end: %s",
                   engine_fallback_reason(engine));
    return true;
}

static void serve(struct service *service)
{
    while (!wait_for_stop_signal(100 * MILLISECOND)) {
        if (service_state(service) == STATE_BROKEN) {
            log_notice(service->log, "error",
                       "The GPU is lost, and only a new process can use it. Exiting.");
            wait_for_stop_signal(EXIT_DELAY);
            return;
        }
    }
    service->state = STATE_DRAINING;
    log_notice(service->log, "info", "Stopping, with %u requests to finish",
               (unsigned)service->requests_in_flight);
}

/* The port stays open meanwhile, so that probes and new callers get a 503 and go elsewhere. */
static void drain(const struct service *service)
{
    const int64_t end = clock_now() + service->settings->timeout_ns + DRAIN_MARGIN;
    while (service->requests_in_flight != 0 && clock_now() < end)
        if (wait_for_stop_signal(5 * MILLISECOND))
            return;
}

static bool run(struct service *service)
{
    struct error error;
    struct listener *const listener = listener_start(service, &error);
    bool good = listener != NULL && start_workers(service, listener_address(listener), &error);
    if (good) {
        serve(service);
        drain(service);
        good = service_state(service) != STATE_BROKEN;
    } else {
        log_notice(service->log, "error", "%s", error.detail);
    }

    if (listener != NULL)
        listener_stop(listener);
    if (!queue_close(service->scheduler.queue, WORKERS_TIMEOUT)) {
        /* A job that nobody waits for cannot be interrupted, and is still using the engine. */
        log_close(service->log, LOG_TIMEOUT);
        _exit(good ? EXIT_SUCCESS : EXIT_FAILURE);
    }
    if (listener != NULL)
        listener_free(listener);
    engine_close(service->scheduler.engine);
    return good;
}

static void log_warning(void *log, const char *message)
{
    log_notice(log, "warning", "%s", message);
}

bool daemon_run(const struct settings *settings)
{
    prepare_process();
    struct metrics metrics = {0};
    struct service service = {
        .metrics = &metrics,
        .settings = settings,
        .scheduler.budget.limit = settings->memory_bytes,
        .max_connections = connections_limit(settings->memory_bytes),
        .log = log_open(settings->log),
    };
    if (service.log == NULL) {
        fputs("radiald: Too few threads or too little memory to start.\n", stderr);
        return false;
    }
    build_id_read(service.build_id);
    if (getentropy(&service.id_prefix, sizeof service.id_prefix) != 0)
        service.id_prefix = (uint64_t)clock_now();

    struct library *const library = &service.scheduler.library;
    *library = (struct library){.warn = log_warning, .warn_context = service.log};
    library_open(library, settings->cache_bytes, &service.scheduler.budget);
    service.scheduler.queue = queue_new(settings->queue);
    if (service.scheduler.queue == NULL)
        log_notice(service.log, "error", "Too little memory to start.");
    const bool good = service.scheduler.queue != NULL && run(&service);
    library_close(library);
    log_close(service.log, LOG_TIMEOUT);
    return good;
}
