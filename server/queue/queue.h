/* A bounded queue of tasks, and the workers that run them. Safe from any thread.
 *
 * Most workers take tasks in their order of arrival, so that none starves. Those that serve only
 * small tasks take the shortest job first, by its estimate, and have a time slice. So a cheap task
 * waits for one slice at most, however many costlier ones are ahead of it. */
#ifndef SERVER_QUEUE_QUEUE_H
#define SERVER_QUEUE_QUEUE_H

#include "queue/task.h"

struct queue;

/* Returns NULL if memory is short. Tasks wait until queue_start(). */
struct queue *queue_new(uint32_t capacity);

struct worker_counts {
    uint32_t any, only_small; /* the queue adds one that only reads for every four of `any` */
    uint32_t cores;           /* bounds how many idle workers keep their scratch */
};

bool queue_start(struct queue *queue, struct worker_counts counts, struct engine *engine,
                 struct error *error);

/* Every task comes back to its inbox, once. It comes back without having run to its end if it is
 * withdrawn, if the queue is full, or if a small task takes its place in a full queue. */
void queue_submit(struct queue *queue, struct task *task);

/* Takes the task out of the queue, or cancels its run with `reason`. */
void queue_withdraw(struct queue *queue, struct task *task, enum error_code reason);

/* To be called every few hundredths of a second while tasks wait. Preempts a task that is not as
 * small as its lane says, and starts a spare for a worker whose task does not stop. */
void queue_supervise(struct queue *queue);

struct queue_load {
    uint32_t waiting, running;
};
struct queue_load queue_load(struct queue *queue);

/* For a queue in which nothing waits. Returns false, and frees nothing, if a worker is still busy
 * after `timeout_ns`. */
bool queue_close(struct queue *queue, int64_t timeout_ns);

#endif
