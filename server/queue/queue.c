#include "queue/queue.h"

#include <pthread.h>
#include <semaphore.h>
#include <stdlib.h>

#include "base/clock.h"

struct worker {
    struct queue *queue;
    unsigned lanes; /* a bit for each that it serves */
    struct renderer *renderer;
    pthread_t thread;
    sem_t woken;
    struct task *task; /* what it is woken for; NULL tells it to end */
    LIST_ENTRY(worker) among_idle;
};

struct queue {
    pthread_mutex_t lock;
    TAILQ_HEAD(lane_of_tasks, task) lanes[LANE_COUNT];
    LIST_HEAD(, worker) idle; /* the latest first, since its caches and buffers are warm */
    struct queue_load load;
    uint32_t capacity;
    uint64_t tickets;
    uint32_t worker_count;
    struct worker *workers;
};

static bool serves(const struct worker *worker, enum lane lane)
{
    return (worker->lanes >> lane & 1) != 0;
}

static void leave_lane(struct queue *queue, struct task *task)
{
    TAILQ_REMOVE(&queue->lanes[task->lane], task, in_lane);
    task->waiting = false;
    queue->load.waiting--;
}

/* Gives the worker the task that has waited longest in its lanes, or makes it idle. */
static void find_work(struct worker *worker, bool was_running)
{
    struct queue *const queue = worker->queue;
    struct task *oldest = NULL;
    pthread_mutex_lock(&queue->lock);
    for (int lane = 0; lane < LANE_COUNT; lane++) {
        struct task *const first = serves(worker, lane) ? TAILQ_FIRST(&queue->lanes[lane]) : NULL;
        if (first != NULL && (oldest == NULL || first->ticket < oldest->ticket))
            oldest = first;
    }
    queue->load.running += (uint32_t)(oldest != NULL) - was_running;
    worker->task = oldest;
    if (oldest != NULL) {
        leave_lane(queue, oldest);
        sem_post(&worker->woken);
    } else {
        LIST_INSERT_HEAD(&queue->idle, worker, among_idle);
    }
    pthread_mutex_unlock(&queue->lock);
}

static void *work(void *argument)
{
    struct worker *const worker = argument;
    for (;;) {
        if (sem_wait(&worker->woken) != 0)
            continue;
        struct task *const task = worker->task;
        if (task == NULL)
            return NULL;
        task->run(task->context, worker->renderer);
        task->ran = true;
        /* Idle before the reply leaves, so that the client's next job finds this worker. */
        find_work(worker, true);
        inbox_post(task);
    }
}

struct queue *queue_new(uint32_t capacity)
{
    struct queue *const queue = calloc(1, sizeof *queue);
    if (queue == NULL)
        return NULL;
    pthread_mutex_init(&queue->lock, NULL);
    for (int lane = 0; lane < LANE_COUNT; lane++)
        TAILQ_INIT(&queue->lanes[lane]);
    queue->capacity = capacity;
    return queue;
}

static bool hire(struct queue *queue, unsigned lanes, struct engine *engine, struct error *error)
{
    struct worker *const worker = &queue->workers[queue->worker_count];
    *worker = (struct worker){.queue = queue, .lanes = lanes};
    if (!serves(worker, LANE_READING)) {
        worker->renderer = renderer_open(engine, error);
        if (worker->renderer == NULL)
            return false;
    }
    sem_init(&worker->woken, 0, 0);
    if (pthread_create(&worker->thread, NULL, work, worker) != 0) {
        renderer_close(worker->renderer);
        return fail(error, ERROR_INTERNAL, "Cannot start a thread. Try fewer --workers.");
    }
    pthread_setname_np(worker->thread, "worker");
    queue->worker_count++;
    find_work(worker, false);
    return true;
}

bool queue_start(struct queue *queue, uint32_t workers, struct engine *engine, struct error *error)
{
    const uint32_t count = 1 + workers + DIVIDE_UP(workers, 4);
    queue->workers = calloc(count, sizeof *queue->workers);
    if (queue->workers == NULL)
        return fail_out_of_memory(error);
    for (uint32_t i = 0; i < count; i++) {
        const unsigned lanes = i == 0         ? 1U << LANE_SMALL
                               : i <= workers ? 1U << LANE_SMALL | 1U << LANE_BIG
                                              : 1U << LANE_READING;
        if (!hire(queue, lanes, engine, error))
            return false;
    }
    return true;
}

static struct worker *take_idle_worker(struct queue *queue, enum lane lane)
{
    struct worker *worker = LIST_FIRST(&queue->idle);
    while (worker != NULL && !serves(worker, lane))
        worker = LIST_NEXT(worker, among_idle);
    if (worker != NULL) {
        LIST_REMOVE(worker, among_idle);
        queue->load.running++;
    }
    return worker;
}

/* Returns the task for which there is then no room, or NULL. */
static struct task *join_lane(struct queue *queue, struct task *task)
{
    task->ticket = queue->tickets++;
    task->waiting = true;
    TAILQ_INSERT_TAIL(&queue->lanes[task->lane], task, in_lane);
    if (++queue->load.waiting <= queue->capacity)
        return NULL;

    struct task *const last_big = TAILQ_LAST(&queue->lanes[LANE_BIG], lane_of_tasks);
    struct task *const surplus = task->lane == LANE_SMALL && last_big != NULL ? last_big : task;
    leave_lane(queue, surplus);
    return surplus;
}

void queue_submit(struct queue *queue, struct task *task)
{
    task->ran = task->waiting = false;
    pthread_mutex_lock(&queue->lock);
    struct worker *const worker = take_idle_worker(queue, task->lane);
    struct task *const surplus = worker == NULL ? join_lane(queue, task) : NULL;
    pthread_mutex_unlock(&queue->lock);

    if (worker != NULL) {
        worker->task = task;
        sem_post(&worker->woken);
    }
    if (surplus != NULL)
        inbox_post(surplus);
}

void queue_withdraw(struct queue *queue, struct task *task)
{
    pthread_mutex_lock(&queue->lock);
    const bool waiting = task->waiting;
    if (waiting)
        leave_lane(queue, task);
    pthread_mutex_unlock(&queue->lock);
    if (waiting)
        inbox_post(task);
}

struct queue_load queue_load(struct queue *queue)
{
    pthread_mutex_lock(&queue->lock);
    const struct queue_load load = queue->load;
    pthread_mutex_unlock(&queue->lock);
    return load;
}

bool queue_close(struct queue *queue, int64_t patience_ns)
{
    for (const int64_t end = clock_now() + patience_ns; queue_load(queue).running != 0;) {
        if (clock_now() > end)
            return false;
        clock_sleep(MILLISECOND);
    }
    for (uint32_t i = 0; i < queue->worker_count; i++) {
        struct worker *const worker = &queue->workers[i];
        sem_post(&worker->woken);
        pthread_join(worker->thread, NULL);
        renderer_close(worker->renderer);
        sem_destroy(&worker->woken);
    }
    pthread_mutex_destroy(&queue->lock);
    free(queue->workers);
    free(queue);
    return true;
}
