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
    sem_t wake;
    struct task *task; /* what it is woken for; NULL tells it to end */
    LIST_ENTRY(worker) idle_link;
};

struct queue {
    pthread_mutex_t lock;
    TAILQ_HEAD(task_list, task) lanes[LANE_COUNT];
    LIST_HEAD(, worker) idle; /* the latest first, since its caches and buffers are warm */
    struct queue_load load;
    uint32_t capacity;
    uint64_t next_sequence;
    uint32_t worker_count;
    struct worker *workers;
};

static bool serves(const struct worker *worker, enum lane lane)
{
    return (worker->lanes >> lane & 1) != 0;
}

static void dequeue(struct queue *queue, struct task *task)
{
    TAILQ_REMOVE(&queue->lanes[task->lane], task, lane_link);
    task->waiting = false;
    queue->load.waiting--;
}

/* Gives the worker the task that has waited longest in its lanes, or makes it idle. */
static void assign_next_task(struct worker *worker, bool was_running)
{
    struct queue *const queue = worker->queue;
    struct task *oldest = NULL;
    pthread_mutex_lock(&queue->lock);
    for (int lane = 0; lane < LANE_COUNT; lane++) {
        struct task *const first = serves(worker, lane) ? TAILQ_FIRST(&queue->lanes[lane]) : NULL;
        if (first != NULL && (oldest == NULL || first->sequence < oldest->sequence))
            oldest = first;
    }
    queue->load.running += (uint32_t)(oldest != NULL) - was_running;
    worker->task = oldest;
    if (oldest != NULL) {
        dequeue(queue, oldest);
        sem_post(&worker->wake);
    } else {
        LIST_INSERT_HEAD(&queue->idle, worker, idle_link);
    }
    pthread_mutex_unlock(&queue->lock);
}

static void *worker_main(void *argument)
{
    struct worker *const worker = argument;
    for (;;) {
        if (sem_wait(&worker->wake) != 0)
            continue;
        struct task *const task = worker->task;
        if (task == NULL)
            return NULL;
        task->run(task->context, worker->renderer);
        task->ran = true;
        /* Idle before the reply leaves, so that the client's next job finds this worker. */
        assign_next_task(worker, true);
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

static bool start_worker(struct queue *queue, unsigned lanes, struct engine *engine,
                         struct error *error)
{
    struct worker *const worker = &queue->workers[queue->worker_count];
    *worker = (struct worker){.queue = queue, .lanes = lanes};
    if (!serves(worker, LANE_READING)) {
        worker->renderer = renderer_open(engine, error);
        if (worker->renderer == NULL)
            return false;
    }
    sem_init(&worker->wake, 0, 0);
    if (pthread_create(&worker->thread, NULL, worker_main, worker) != 0) {
        renderer_close(worker->renderer);
        return fail(error, ERROR_INTERNAL, "Cannot start a thread. Try fewer --workers.");
    }
    pthread_setname_np(worker->thread, "worker");
    queue->worker_count++;
    assign_next_task(worker, false);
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
        if (!start_worker(queue, lanes, engine, error))
            return false;
    }
    return true;
}

static struct worker *take_idle_worker(struct queue *queue, enum lane lane)
{
    struct worker *worker = LIST_FIRST(&queue->idle);
    while (worker != NULL && !serves(worker, lane))
        worker = LIST_NEXT(worker, idle_link);
    if (worker != NULL) {
        LIST_REMOVE(worker, idle_link);
        queue->load.running++;
    }
    return worker;
}

/* Returns the task that the full queue rejects, or NULL. */
static struct task *jolane_link(struct queue *queue, struct task *task)
{
    task->sequence = queue->next_sequence++;
    task->waiting = true;
    TAILQ_INSERT_TAIL(&queue->lanes[task->lane], task, lane_link);
    if (++queue->load.waiting <= queue->capacity)
        return NULL;

    struct task *const last_big = TAILQ_LAST(&queue->lanes[LANE_BIG], task_list);
    struct task *const rejected = task->lane == LANE_SMALL && last_big != NULL ? last_big : task;
    dequeue(queue, rejected);
    return rejected;
}

void queue_submit(struct queue *queue, struct task *task)
{
    task->ran = task->waiting = false;
    pthread_mutex_lock(&queue->lock);
    struct worker *const worker = take_idle_worker(queue, task->lane);
    struct task *const rejected = worker == NULL ? jolane_link(queue, task) : NULL;
    pthread_mutex_unlock(&queue->lock);

    if (worker != NULL) {
        worker->task = task;
        sem_post(&worker->wake);
    }
    if (rejected != NULL)
        inbox_post(rejected);
}

void queue_withdraw(struct queue *queue, struct task *task)
{
    pthread_mutex_lock(&queue->lock);
    const bool waiting = task->waiting;
    if (waiting)
        dequeue(queue, task);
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
