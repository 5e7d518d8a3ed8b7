/* The tasks that wait for a worker, in order of arrival. Under the queue's lock. */
#ifndef SERVER_QUEUE_LANES_H
#define SERVER_QUEUE_LANES_H

#include "queue/task.h"

struct lanes {
    TAILQ_HEAD(task_list, task) lists[LANE_COUNT];
    uint32_t count;
};

void lanes_init(struct lanes *lanes);

/* A task that has run before gets back its place ahead of later ones. */
void lanes_add(struct lanes *lanes, struct task *task);
void lanes_remove(struct lanes *lanes, struct task *task);

/* NULL if none waits. `mask` has a bit for each lane to look in. */
struct task *lanes_oldest(const struct lanes *lanes, unsigned mask);
struct task *lanes_newest(const struct lanes *lanes, enum lane lane);
/* The newest that costs less than `cost_ns`, or failing that the newest. */
struct task *lanes_newest_cheaper(const struct lanes *lanes, enum lane lane, double cost_ns);

#endif
