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

/* Sets `excluded` in each task that has this key. */
void lanes_exclude(struct lanes *lanes, uint64_t key, bool excluded);

/* The oldest task that is not excluded, or NULL. `mask` has a bit for each lane to look in. */
struct task *lanes_oldest(const struct lanes *lanes, unsigned mask);
/* The cheapest task that is not excluded, or NULL. Of equally cheap ones it is the oldest. */
struct task *lanes_cheapest(const struct lanes *lanes, enum lane lane);
/* The last to have arrived, or NULL. */
struct task *lanes_newest(const struct lanes *lanes, enum lane lane);

#endif
