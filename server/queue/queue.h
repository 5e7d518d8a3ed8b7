/* A bounded queue of tasks, and the workers that run them. Safe from any thread. */
#ifndef SERVER_QUEUE_QUEUE_H
#define SERVER_QUEUE_QUEUE_H

#include "queue/task.h"

struct queue;

/* Returns NULL if memory is short. Tasks wait until queue_start(). */
struct queue *queue_new(uint32_t capacity);

/* `workers` run jobs of any size. One more takes only small jobs, and a few only read bodies. */
bool queue_start(struct queue *queue, uint32_t workers, struct engine *engine, struct error *error);

/* Every task comes back to its inbox, once. It comes back without having run if the queue is full,
 * if it is withdrawn, or if it is the last big job in a full queue when a small one arrives. */
void queue_submit(struct queue *queue, struct task *task);

/* Does nothing to a task that a worker has taken. */
void queue_withdraw(struct queue *queue, struct task *task);

struct queue_load {
    uint32_t waiting, running;
};
struct queue_load queue_load(struct queue *queue);

/* For a queue in which nothing waits. Returns false, and frees nothing, if a worker is still busy
 * after `timeout_ns`. */
bool queue_close(struct queue *queue, int64_t timeout_ns);

#endif
