#include "queue/queue.h"

#include <pthread.h>
#include <semaphore.h>
#include <stdlib.h>

#include "queue/lanes.h"

/* How long a worker for small tasks may spend on one while others wait. */
#define TIME_SLICE (200 * MILLISECOND)
/* How long a cancelled task may take to stop, before a spare thread takes its worker's place. */
#define STOP_TIMEOUT (50 * MILLISECOND)

enum {
    ONLY_SMALL = 1 << LANE_SMALL,
    ONLY_READING = 1 << LANE_READING,
    ALL_LANES = (1 << LANE_COUNT) - 1,
    EXTRA_SPARES = 4, /* beyond one for each of --workers */
};

struct worker {
    struct queue *queue;
    unsigned lanes; /* a bit for each that it serves; none for a spare */
    struct renderer *renderer;
    pthread_t thread;
    sem_t wake;
    struct task *task;      /* NULL while idle; a wake-up with none tells it to end */
    int64_t started;        /* of that task */
    uint64_t exclusion_key; /* a copy, since the task may change its own while it runs */
    int64_t overdue_since;  /* when that task should have stopped, or 0 */
    bool warm;              /* while idle: whether its renderer keeps its scratch */
    TAILQ_ENTRY(worker) idle_link;
};

struct queue {
    pthread_mutex_t lock;
    struct engine *engine;
    struct lanes waiting;
    uint32_t capacity, running;
    uint64_t last_sequence;

    struct worker *workers;
    uint32_t worker_count, worker_limit;
    TAILQ_HEAD(, worker) idle; /* the latest first, since its caches and buffers are warm */
    uint32_t warm_count, warm_limit;
    bool spare_is_starting;
};

/* These functions are called with the lock held, down to worker_main(). */

static void assign(struct worker *worker, struct task *task)
{
    worker->task = task;
    worker->started = clock_now();
    worker->exclusion_key = task->exclusion_key;
    worker->overdue_since = 0;
    worker->queue->running++;
    lanes_exclude(&worker->queue->waiting, task->exclusion_key, true);
}

static bool key_is_running(const struct queue *queue, uint64_t key)
{
    for (uint32_t i = 0; key != 0 && i < queue->worker_count; i++)
        if (queue->workers[i].task != NULL && queue->workers[i].exclusion_key == key)
            return true;
    return false;
}

static void make_idle(struct worker *worker, bool warm)
{
    struct queue *const queue = worker->queue;
    worker->warm = warm;
    queue->warm_count += warm;
    if (warm)
        TAILQ_INSERT_HEAD(&queue->idle, worker, idle_link);
    else
        TAILQ_INSERT_TAIL(&queue->idle, worker, idle_link);
}

/* Takes an idle worker that serves any lane of `mask`, or a spare if `mask` is 0. May return NULL.
 */
static struct worker *take_idle(struct queue *queue, unsigned mask)
{
    struct worker *worker = TAILQ_FIRST(&queue->idle);
    while (worker != NULL && (worker->lanes & mask) == 0 && worker->lanes != mask)
        worker = TAILQ_NEXT(worker, idle_link);
    if (worker != NULL) {
        TAILQ_REMOVE(&queue->idle, worker, idle_link);
        queue->warm_count -= worker->warm;
    }
    return worker;
}

/* Wakes the worker with a waiting task, and returns whether there was one for it. */
static bool take_next_task(struct worker *worker)
{
    struct queue *const queue = worker->queue;
    struct task *const task = worker->lanes == ONLY_SMALL
                                  ? lanes_cheapest(&queue->waiting, LANE_SMALL)
                                  : lanes_oldest(&queue->waiting, worker->lanes);
    if (task == NULL)
        return false;
    lanes_remove(&queue->waiting, task);
    assign(worker, task);
    sem_post(&worker->wake);
    return true;
}

static void reschedule(struct worker *worker)
{
    const struct queue *const queue = worker->queue;
    if (!take_next_task(worker))
        make_idle(worker, worker->lanes != 0 && queue->warm_count < queue->warm_limit);
}

/* Hands waiting tasks to idle workers, for as long as any pair suits. */
static void wake_idle_workers(struct queue *queue)
{
    for (int lane = 0; lane < LANE_COUNT; lane++) {
        struct worker *worker;
        while (lanes_oldest(&queue->waiting, 1U << lane) != NULL &&
               (worker = take_idle(queue, 1U << lane)) != NULL)
            reschedule(worker);
    }
}

/* If a task that joined `lane` has overfilled the queue, removes and returns the one to reject. */
static struct task *reject_excess(struct queue *queue, enum lane lane)
{
    if (queue->waiting.count <= queue->capacity)
        return NULL;
    struct task *rejected = NULL;
    if (lane == LANE_SMALL)
        rejected = lanes_newest(&queue->waiting, LANE_BIG);
    if (lane == LANE_SMALL && rejected == NULL)
        rejected = lanes_newest(&queue->waiting, LANE_READING);
    if (rejected == NULL)
        rejected = lanes_newest(&queue->waiting, lane);
    if (rejected != NULL)
        lanes_remove(&queue->waiting, rejected);
    return rejected;
}

/* Reschedules the worker, and queues its task again if that needs another run. Returns the task
 * that is to go back to its inbox, or NULL. */
static struct task *end_run(struct worker *worker)
{
    struct queue *const queue = worker->queue;
    struct task *const task = worker->task;
    queue->running--;
    worker->task = NULL;
    lanes_exclude(&queue->waiting, worker->exclusion_key, false);
    const bool runs_again = !task->ran && !task->withdrawn;
    if (runs_again) {
        task->cancel = (struct cancel_token){0};
        task->excluded = key_is_running(queue, task->exclusion_key);
        lanes_add(&queue->waiting, task);
    }
    /* Once a worker has the task, it may change the lane without the lock. */
    const enum lane lane = task->lane;
    reschedule(worker);
    wake_idle_workers(queue);
    return runs_again ? reject_excess(queue, lane) : task;
}

static void *worker_main(void *argument)
{
    struct worker *const worker = argument;
    struct queue *const queue = worker->queue;
    for (;;) {
        if (sem_wait(&worker->wake) != 0)
            continue;
        struct task *const task = worker->task;
        if (task == NULL)
            return NULL;
        task->ran = task->run(task->context, worker->renderer);

        /* Idle before the reply leaves, so that the client's next job finds this worker. */
        pthread_mutex_lock(&queue->lock);
        struct task *const finished = end_run(worker);
        const bool cold = worker->task == NULL && !worker->warm;
        pthread_mutex_unlock(&queue->lock);
        if (finished != NULL)
            inbox_post(finished);
        if (cold)
            renderer_trim(worker->renderer);
    }
}

/* A spare opens its own renderer, since the thread that starts it must not wait for a GPU. */
static void *spare_main(void *argument)
{
    struct worker *const worker = argument;
    struct queue *const queue = worker->queue;
    struct error error;
    worker->renderer = renderer_open(queue->engine, &error);
    pthread_mutex_lock(&queue->lock);
    queue->spare_is_starting = false;
    if (worker->renderer != NULL)
        make_idle(worker, false);
    pthread_mutex_unlock(&queue->lock);
    return worker_main(worker);
}

/* With the lock held. NULL if threads are short. */
static struct worker *add_worker(struct queue *queue, unsigned lanes, struct renderer *renderer)
{
    struct worker *const worker = &queue->workers[queue->worker_count];
    *worker = (struct worker){.queue = queue, .lanes = lanes, .renderer = renderer};
    sem_init(&worker->wake, 0, 0);
    if (pthread_create(&worker->thread, NULL, lanes != 0 ? worker_main : spare_main, worker) != 0)
        return NULL;
    pthread_setname_np(worker->thread, "worker");
    queue->worker_count++;
    return worker;
}

static bool start_worker(struct queue *queue, unsigned lanes, struct error *error)
{
    struct renderer *const renderer = renderer_open(queue->engine, error);
    if (renderer == NULL)
        return false;
    pthread_mutex_lock(&queue->lock);
    struct worker *const worker = add_worker(queue, lanes, renderer);
    if (worker != NULL)
        reschedule(worker);
    pthread_mutex_unlock(&queue->lock);
    if (worker != NULL)
        return true;
    renderer_close(renderer);
    return fail(error, ERROR_INTERNAL, "Cannot start a thread. Try fewer --workers.");
}

struct queue *queue_new(uint32_t capacity)
{
    struct queue *const queue = calloc(1, sizeof *queue);
    if (queue == NULL)
        return NULL;
    pthread_mutex_init(&queue->lock, NULL);
    lanes_init(&queue->waiting);
    TAILQ_INIT(&queue->idle);
    queue->capacity = capacity;
    return queue;
}

static bool start_workers(struct queue *queue, uint32_t count, unsigned lanes, struct error *error)
{
    for (uint32_t i = 0; i < count; i++)
        if (!start_worker(queue, lanes, error))
            return false;
    return true;
}

bool queue_start(struct queue *queue, struct worker_counts counts, struct engine *engine,
                 struct error *error)
{
    const uint32_t only_reading = DIVIDE_UP(counts.any, 4), spares = counts.any + EXTRA_SPARES;
    const uint32_t limit = counts.only_small + counts.any + only_reading + spares;
    queue->engine = engine;
    queue->warm_limit = 2 * counts.cores + 1;
    queue->workers = calloc(limit, sizeof *queue->workers);
    if (queue->workers == NULL)
        return fail_out_of_memory(error);
    if (!start_workers(queue, counts.only_small, ONLY_SMALL, error) ||
        !start_workers(queue, counts.any, ALL_LANES, error) ||
        !start_workers(queue, only_reading, ONLY_READING, error))
        return false;
    /* Only now, so that no spare takes the place of one of these. */
    pthread_mutex_lock(&queue->lock);
    queue->worker_limit = limit;
    pthread_mutex_unlock(&queue->lock);
    return true;
}

void queue_submit(struct queue *queue, struct task *task)
{
    pthread_mutex_lock(&queue->lock);
    if (task->sequence == 0)
        task->sequence = ++queue->last_sequence;
    task->excluded = key_is_running(queue, task->exclusion_key);
    struct worker *const worker = task->excluded ? NULL : take_idle(queue, 1U << task->lane);
    if (worker != NULL)
        assign(worker, task);
    else
        lanes_add(&queue->waiting, task);
    struct task *const rejected = reject_excess(queue, task->lane);
    pthread_mutex_unlock(&queue->lock);

    if (worker != NULL)
        sem_post(&worker->wake);
    if (rejected != NULL)
        inbox_post(rejected);
}

void queue_withdraw(struct queue *queue, struct task *task, enum error_code reason)
{
    pthread_mutex_lock(&queue->lock);
    task->withdrawn = true;
    cancel_job(&task->cancel, reason);
    const bool waiting = task->waiting;
    if (waiting)
        lanes_remove(&queue->waiting, task);
    pthread_mutex_unlock(&queue->lock);
    if (waiting)
        inbox_post(task);
}

/* The worker itself becomes a spare when its task returns. */
static void replace_with_spare(struct queue *queue, struct worker *worker)
{
    struct worker *const spare = take_idle(queue, 0);
    if (spare != NULL) {
        spare->lanes = worker->lanes;
        worker->lanes = 0;
        reschedule(spare);
    } else if (!queue->spare_is_starting && queue->worker_count < queue->worker_limit) {
        queue->spare_is_starting = add_worker(queue, 0, NULL) != NULL;
    }
}

static void supervise(struct queue *queue, struct worker *worker, int64_t now)
{
    struct task *const task = worker->task;
    if (task == NULL || lanes_oldest(&queue->waiting, worker->lanes) == NULL)
        return;
    const bool overran = worker->lanes == ONLY_SMALL && now - worker->started > TIME_SLICE;
    if (overran && task->preemptible)
        cancel_job(&task->cancel, ERROR_OVERLOADED);
    if (worker->overdue_since == 0 && (overran || task->withdrawn))
        worker->overdue_since = now;
    if (worker->overdue_since != 0 && now - worker->overdue_since >= STOP_TIMEOUT)
        replace_with_spare(queue, worker);
}

void queue_supervise(struct queue *queue)
{
    const int64_t now = clock_now();
    pthread_mutex_lock(&queue->lock);
    for (uint32_t i = 0; i < queue->worker_count && queue->waiting.count != 0; i++)
        supervise(queue, &queue->workers[i], now);
    pthread_mutex_unlock(&queue->lock);
}

struct queue_load queue_load(struct queue *queue)
{
    pthread_mutex_lock(&queue->lock);
    const struct queue_load load = {queue->waiting.count,
                                    queue->running + queue->spare_is_starting};
    pthread_mutex_unlock(&queue->lock);
    return load;
}

bool queue_close(struct queue *queue, int64_t timeout_ns)
{
    for (const int64_t end = clock_now() + timeout_ns; queue_load(queue).running != 0;) {
        if (clock_now() > end)
            return false;
        clock_sleep(MILLISECOND);
    }
    for (uint32_t i = 0; i < queue->worker_count; i++) {
        struct worker *const worker = &queue->workers[i];
        sem_post(&worker->wake);
        pthread_join(worker->thread, NULL);
        renderer_close(worker->renderer);
        sem_destroy(&worker->wake);
    }
    pthread_mutex_destroy(&queue->lock);
    free(queue->workers);
    free(queue);
    return true;
}
