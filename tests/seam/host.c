/* The faults that need no GPU:
 *   allocation   one allocation fails
 *   lost         the engine is lost, as after a sticky CUDA error
 *   cuda-start   CUDA fails to start, once
 *   hold-start   the engine does not open yet
 *   hold-WIDTH   jobs of that width do not finish yet
 *   drawing      does no harm, and strikes when a job starts to be drawn
 *   hold-upload  uploads that are not small are not read yet
 *   reading      does no harm, and strikes when such an upload reaches its reader
 *   decode       does no harm, and strikes when a source is decoded
 *   hold-shape   a shape has been read, but its reader does not return yet
 *   deadline     one check for cancellation reports a timeout, and later ones do not
 *   no-preempt   the queue neither preempts a task nor starts a spare worker */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "base/clock.h"
#include "faults.h"
#include "queue/render_task.h"

/* Declares the function that the linker diverts, and begins the one that it diverts it to. */
#define DIVERTED(type, name, ...)                                                                  \
    type __real_##name(__VA_ARGS__);                                                               \
    type __wrap_##name(__VA_ARGS__);                                                               \
    type __wrap_##name(__VA_ARGS__)

static bool allocation_fails(void)
{
    const int before = errno;
    const bool fails = fault_strikes("allocation");
    errno = fails ? ENOMEM : before;
    return fails;
}

DIVERTED(void *, malloc, size_t bytes)
{
    return allocation_fails() ? NULL : __real_malloc(bytes);
}

DIVERTED(void *, calloc, size_t count, size_t bytes)
{
    return allocation_fails() ? NULL : __real_calloc(count, bytes);
}

DIVERTED(void *, realloc, void *memory, size_t bytes)
{
    return allocation_fails() ? NULL : __real_realloc(memory, bytes);
}

DIVERTED(char *, strdup, const char *text)
{
    return allocation_fails() ? NULL : __real_strdup(text);
}

DIVERTED(void *, mmap, void *address, size_t bytes, int protection, int flags, int file,
         off_t offset)
{
    return allocation_fails() ? MAP_FAILED
                              : __real_mmap(address, bytes, protection, flags, file, offset);
}

DIVERTED(struct engine *, engine_open, const struct engine_options *options, struct error *error)
{
    while (fault_is_armed("hold-start"))
        clock_sleep(2 * MILLISECOND);
    return __real_engine_open(options, error);
}

DIVERTED(struct backend *, cuda_backend_open, int device, struct error *error)
{
    if (!fault_strikes("cuda-start"))
        return __real_cuda_backend_open(device, error);
    fail(error, ERROR_UNAVAILABLE, "A test kept CUDA from starting.");
    return NULL;
}

DIVERTED(bool, engine_lost, const struct engine *engine)
{
    return fault_is_armed("lost") || __real_engine_lost(engine);
}

DIVERTED(bool, render_image, struct renderer *renderer, const struct job *job,
         struct cancel_token *cancel, struct file *file, struct error *error)
{
    fault_strikes("drawing");
    char hold[32];
    snprintf(hold, sizeof hold, "hold-%u", job->x.count);
    while (fault_is_armed(hold) && !(render_is_interruptible(job) && is_cancelled(cancel)))
        clock_sleep(2 * MILLISECOND);
    if (fault_is_armed("lost"))
        return fail(error, ERROR_UNAVAILABLE, "A test has taken the GPU away.");
    return __real_render_image(renderer, job, cancel, file, error);
}

DIVERTED(bool, request_prepare, struct request *request, const struct resources *resources,
         struct error *error)
{
    const bool is_big = request_prepare_effort(request).cost_ns > SMALL_TASK_COST;
    if (is_big)
        fault_strikes("reading");
    while (is_big && fault_is_armed("hold-upload") && !is_cancelled(resources->cancel))
        clock_sleep(2 * MILLISECOND);
    return __real_request_prepare(request, resources, error);
}

DIVERTED(bool, source_decode, const struct input *input, const struct decode_options *options,
         const struct resources *resources, struct source_data *data, struct error *error)
{
    fault_strikes("decode");
    return __real_source_decode(input, options, resources, data, error);
}

DIVERTED(bool, shape_trace, const struct drawing *drawing, enum fill fill, bool finds_corners,
         const struct placement *placement, const struct resources *resources,
         struct outline *outline, struct error *error)
{
    const bool good =
        __real_shape_trace(drawing, fill, finds_corners, placement, resources, outline, error);
    while (fault_is_armed("hold-shape") && !is_cancelled(resources->cancel))
        clock_sleep(2 * MILLISECOND);
    return good && cancel_check(resources->cancel, error);
}

DIVERTED(bool, cancel_check, const struct cancel_token *cancel, struct error *error)
{
    return fault_strikes("deadline") ? fail(error, ERROR_TIMEOUT, "A test has ended the time.")
                                     : __real_cancel_check(cancel, error);
}

DIVERTED(void, queue_supervise, struct queue *queue)
{
    if (!fault_is_armed("no-preempt"))
        __real_queue_supervise(queue);
}
