#include "queue/render_task.h"

#include <stdlib.h>

#include "base/clock.h"

/* A small job may have to wait for a few others like it, so this bounds that wait. */
#define SMALL_JOB_COST (10.0 * MILLISECOND)

bool fail_queue_full(struct error *error)
{
    return fail(error, ERROR_OVERLOADED, "The server's queue is full. Try again shortly.");
}

static size_t retained_bytes(const struct render_task *task)
{
    const size_t result_bytes =
        task->inspection != NULL ? sizeof *task->inspection : file_memory(&task->file);
    return sizeof *task + request_memory(task->request) + result_bytes;
}

static bool reserve(struct render_task *task, size_t bytes, struct error *error)
{
    return reservation_resize(&task->memory, bytes, task->entry.lane == LANE_SMALL, error);
}

static bool execute(struct render_task *task, struct renderer *renderer, struct error *error)
{
    const struct job *const job = &task->request->job;
    if (!request_prepare(task->request, &(struct resources){&task->arena, &task->cancel}, error))
        return false;
    if (task->inspection != NULL)
        return render_inspect(renderer, job, &task->cancel, task->inspection, error);

    /* Reserved only now, so that big jobs that wait keep no memory from small ones. */
    struct file file;
    if (!reserve(task, task->peak_bytes, error) ||
        !render_image(renderer, job, &task->cancel, &file, error))
        return false;
    task->file = file;
    return true;
}

static void run(void *context, struct renderer *renderer)
{
    struct render_task *const task = context;
    const int64_t start = clock_now();
    struct error error;
    if (!execute(task, renderer, &error))
        task->error = error;
    arena_clear(&task->arena);
    reservation_set(&task->memory, retained_bytes(task));
    task->queue_ns = start - task->submitted;
    task->render_ns = clock_now() - start;
}

static void finish(void *context, bool ran)
{
    struct render_task *const task = context;
    if (!ran)
        fail_queue_full(&task->error);
    if (task->user_data != NULL)
        task->done(task->user_data);
    else
        render_task_free(task);
}

static bool admit(struct render_task *task, enum purpose purpose, struct error *error)
{
    const struct scheduler *const scheduler = task->scheduler;
    const struct job *const job = &task->request->job;
    if (purpose == PURPOSE_INSPECT) {
        task->inspection = malloc(sizeof *task->inspection);
        if (task->inspection == NULL)
            return fail_out_of_memory(error);
    }
    task->entry.lane = render_cost(job) + request_prepare_cost(task->request) <= SMALL_JOB_COST
                           ? LANE_SMALL
                           : LANE_BIG;
    task->peak_bytes = retained_bytes(task);
    if (purpose == PURPOSE_RENDER)
        task->peak_bytes += render_memory_bound(scheduler->engine, job);

    if (task->peak_bytes > budget_ceiling(&scheduler->budget))
        return fail(error, ERROR_TOO_LARGE,
                    "This job may need %zu bytes of memory, and the server's --memory of %zu "
                    "allows one job %zu. Ask for fewer pixels, or for tiles with window.",
                    task->peak_bytes, scheduler->budget.limit, budget_ceiling(&scheduler->budget));
    return reserve(task, retained_bytes(task), error);
}

struct render_task *render_task_new(struct scheduler *scheduler, struct request *request,
                                    enum purpose purpose, struct error *error)
{
    struct render_task *const task = malloc(sizeof *task);
    if (task == NULL) {
        request_free(request);
        fail_out_of_memory(error);
        return NULL;
    }
    *task = (struct render_task){
        .request = request,
        .scheduler = scheduler,
        .entry = {.run = run, .finish = finish, .context = task},
        .memory = {.budget = &scheduler->budget},
        .arena = {.reservation.budget = &scheduler->budget},
    };
    if (admit(task, purpose, error))
        return task;
    render_task_free(task);
    return NULL;
}

void render_task_submit(struct render_task *task, struct inbox *inbox,
                        void (*done)(void *user_data), void *user_data)
{
    task->entry.inbox = inbox;
    task->done = done;
    task->user_data = user_data;
    task->submitted = clock_now();
    queue_submit(task->scheduler->queue, &task->entry);
}

void render_task_abandon(struct render_task *task, enum error_code reason)
{
    task->user_data = NULL;
    cancel_job(&task->cancel, reason);
    queue_withdraw(task->scheduler->queue, &task->entry);
}

void render_task_free(struct render_task *task)
{
    file_free(&task->file);
    free(task->inspection);
    request_free(task->request);
    reservation_set(&task->memory, 0);
    free(task);
}
