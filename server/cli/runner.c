#include "cli/runner.h"

#include <signal.h>

/* A little under what it takes to load the driver, make a context and end it, on an H100's host. */
static const double cuda_start_ns = 300e6;

/* Reading has threads of its own, since the choice of a back end depends on what is read. */
static bool prepare(struct runner *runner, struct request *request, uint32_t thread_count,
                    struct error *error)
{
    struct thread_pool *const threads =
        request_prepare_effort(request).cost_ns > 0 ? thread_pool_new(thread_count - 1, 0) : NULL;
    const bool prepared = request_prepare(
        request, &(struct resources){&runner->arena, &runner->cancel, threads}, error);
    thread_pool_free(threads);
    return prepared;
}

bool runner_open(struct runner *runner, struct request *request, struct engine_options options,
                 struct error *error)
{
    *runner = (struct runner){0};
    if (!prepare(runner, request, options.threads, error))
        return false;
    if (options.backend == BACKEND_AUTO &&
        render_cost(&request->job) / options.threads < cuda_start_ns)
        options.backend = BACKEND_CPU;

    /* New threads inherit this mask, and so leave signals to output_write(). */
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    runner->engine = engine_open(&options, error);
    runner->renderer = runner->engine != NULL ? renderer_open(runner->engine, error) : NULL;
    progress_start(&runner->progress, &runner->cancel);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return runner->renderer != NULL;
}

void runner_close(struct runner *runner)
{
    progress_stop(&runner->progress);
    renderer_close(runner->renderer);
    engine_close(runner->engine);
    arena_clear(&runner->arena);
}
