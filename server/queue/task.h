/* Work that one thread hands to a worker, and the inbox through which it comes back. */
#ifndef SERVER_QUEUE_TASK_H
#define SERVER_QUEUE_TASK_H

#include <stdatomic.h>
#include <sys/queue.h>

#include "base/clock.h"
#include "render/render.h"

/* A class of tasks. Each has a worker that the other classes cannot occupy. */
enum lane {
    LANE_BIG,
    LANE_SMALL,
    LANE_READING, /* parses a big body or reads a big upload */
    LANE_COUNT,
};

/* The most that a task of LANE_SMALL should cost, in nanoseconds of one core. A small task may have
 * to wait for a few others like it, so this bounds that wait. */
#define SMALL_TASK_COST (10.0 * MILLISECOND)

struct task {
    enum lane lane;
    double cost_ns; /* the estimate that chose the lane */
    /* Tasks with the same key, unless it is 0, never run at the same time. One that is held back
     * waits in its lane, where it takes no worker and others pass it. */
    uint64_t exclusion_key;
    /* Called on a worker. Returns false to be queued and run again, and may first change the
     * task's lane, cost and key. */
    bool (*run)(void *context, struct renderer *renderer);
    struct inbox *inbox;
    void (*finish)(void *context, bool ran); /* called afterwards, on the inbox's thread */
    void *context;
    struct cancel_token cancel; /* for `run` to heed */
    /* Lets the queue cancel a run that holds up small tasks. The token is cleared for the next. */
    bool preemptible;
    uint64_t sequence; /* its place in the order of arrival; 0 takes the next */

    /* The rest belongs to the queue and the inbox. */
    TAILQ_ENTRY(task) lane_link;
    struct task *next_posted;
    bool waiting, withdrawn, ran;
    bool excluded; /* whether it waits while a task with its key runs */
};

/* Gives the task LANE_SMALL if it is cheap enough, and else `big_lane`. */
void task_set_cost(struct task *task, double cost_ns, enum lane big_lane);

struct inbox {
    int event_fd; /* readable while tasks are in the inbox */
    struct task *_Atomic newest;
};

bool inbox_open(struct inbox *inbox);

/* Safe from any thread. */
void inbox_post(struct task *task);

/* Calls `finish` of each task that was posted. */
void inbox_finish_all(struct inbox *inbox);

/* Finishes what is left. */
void inbox_close(struct inbox *inbox);

#endif
