#include "queue/render_task.h"

#include <stdlib.h>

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

/* Chooses the lane for drawing, and refuses a job that the budget could never hold. */
static bool plan_drawing(struct render_task *task, struct error *error)
{
    const struct scheduler *const scheduler = task->scheduler;
    const struct job *const job = &task->request->job;
    task_set_cost(&task->entry, render_cost(job), LANE_BIG);
    task->entry.exclusion_key = 0;
    task->peak_bytes = retained_bytes(task);
    if (task->inspection == NULL)
        task->peak_bytes += render_memory_bound(scheduler->engine, job);

    const size_t needed =
        task->peak_bytes + task->arena.reservation.bytes + uploads_memory(&task->request->uploads);
    return needed <= budget_ceiling(&scheduler->budget) ||
           fail(error, ERROR_TOO_LARGE,
                "This job may need %zu bytes of memory, and the server's --memory of %zu "
                "allows one job %zu. Ask for fewer pixels, or for tiles with window.",
                needed, scheduler->budget.limit, budget_ceiling(&scheduler->budget));
}

/* A big read reserves all that it expects to need, and what the drawing will, before it starts. So
 * when memory is short it is refused at once, and not after most of its work. */
static bool reserve_for_reading(struct render_task *task, struct error *error)
{
    if (task->entry.lane == LANE_SMALL)
        return true;
    const size_t ceiling = budget_ceiling(&task->scheduler->budget);
    const size_t held = task->arena.related_bytes - task->memory.bytes;
    const size_t wanted = task->peak_bytes + request_prepare_effort(task->request).bytes;
    task->arena.advance = &task->memory;
    /* The estimate may be too high, and a job that would fit alone must get its chance. */
    return reserve(
        task, MAX(task->memory.bytes, MIN(wanted, (ceiling - MIN(held, ceiling)) / 4 * 3)), error);
}

static bool prepare(struct render_task *task, struct error *error)
{
    const struct resources resources = {&task->arena, &task->entry.cancel,
                                        task->scheduler->engine->threads};
    const struct arguments *const arguments = task->request->arguments;
    task->arena.related_bytes =
        task->memory.bytes + arguments->body_memory.bytes + arguments->arena.reservation.bytes;
    if (!task->has_uploads)
        return task->is_prepared = request_prepare(task->request, &resources, error);
    task->is_prepared =
        reserve_for_reading(task, error) && request_prepare(task->request, &resources, error);
    task->arena.advance = NULL;
    if (!task->is_prepared || !plan_drawing(task, error))
        return false;
    reservation_set(&task->memory,
                    MAX(MIN(task->memory.bytes, task->peak_bytes), retained_bytes(task)));
    return true;
}

/* Memory that saves searching again for each pass is taken only where it leaves as much for others.
 */
static bool reserve_for_reuse(struct render_task *task)
{
    const struct budget *const budget = &task->scheduler->budget;
    const size_t bytes = render_reuse_bytes(task->scheduler->engine, &task->request->job);
    return bytes == 0 || (budget->used + 2 * bytes <= budget_ceiling(budget) &&
                          reserve(task, task->memory.bytes + bytes, &(struct error){0}));
}

static bool draw(struct render_task *task, struct renderer *renderer, struct error *error)
{
    struct job *const job = &task->request->job;
    struct cancel_token *const cancel = &task->entry.cancel;
    /* Reserved only now, so that big jobs that wait keep no memory from small ones. */
    if (task->inspection == NULL && !reserve(task, task->peak_bytes, error))
        return false;
    job->reuses_distances = reserve_for_reuse(task);
    if (task->inspection != NULL)
        return render_inspect(renderer, job, cancel, task->inspection, error);

    struct file file;
    if (!render_image(renderer, job, cancel, &file, error))
        return false;
    task->file = file;
    return true;
}

/* Adds the time since the last call to `*total_ns`. */
static void lap(struct render_task *task, int64_t *total_ns)
{
    const int64_t now = clock_now();
    *total_ns += now - task->lap_start;
    task->lap_start = now;
}

static bool run(void *context, struct renderer *renderer)
{
    struct render_task *const task = context;
    struct error error;
    bool good = true;
    lap(task, &task->queue_ns);
    if (!task->is_prepared) {
        good = prepare(task, &error);
        lap(task, &task->read_ns);
        if (good && task->has_uploads)
            return false; /* to wait in the lane for drawing */
    }
    good = good && draw(task, renderer, &error);
    reservation_set(&task->memory, retained_bytes(task));
    lap(task, &task->render_ns);

    /* Preempted, or else abandoned, in which case the queue does not run it again. */
    const bool stopped = !good && is_cancelled(&task->entry.cancel);
    if (stopped)
        task->entry.lane = task->is_prepared ? LANE_BIG : LANE_READING;
    else if (!good)
        task->error = error;
    if (!stopped || !task->is_prepared) {
        arena_clear(&task->arena);
        uploads_release(&task->request->uploads);
    }
    return !stopped;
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
    if (purpose == PURPOSE_INSPECT) {
        task->inspection = malloc(sizeof *task->inspection);
        if (task->inspection == NULL)
            return fail_out_of_memory(error);
    }
    if (!plan_drawing(task, error))
        return false;
    const struct effort reading = request_prepare_effort(task->request);
    task->has_uploads = reading.cost_ns > 0;
    if (task->has_uploads)
        task_set_cost(&task->entry, reading.cost_ns, LANE_READING);
    /* Those who ask for the same wait for the first, and then find its result in the cache. */
    task->entry.exclusion_key = reading.key;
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
        .entry = {.run = run, .finish = finish, .context = task, .preemptible = true},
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
    task->lap_start = clock_now();
    queue_submit(task->scheduler->queue, &task->entry);
}

void render_task_abandon(struct render_task *task, enum error_code reason)
{
    task->user_data = NULL;
    queue_withdraw(task->scheduler->queue, &task->entry, reason);
}

void render_task_free(struct render_task *task)
{
    file_free(&task->file);
    free(task->inspection);
    request_free(task->request);
    arena_clear(&task->arena);
    reservation_set(&task->memory, 0);
    free(task);
}
