/* Work that one thread hands to a worker, and the inbox through which it comes back. */
#ifndef SERVER_QUEUE_TASK_H
#define SERVER_QUEUE_TASK_H

#include <stdatomic.h>
#include <sys/queue.h>

#include "render/render.h"

/* A class of tasks. Each has workers that the other classes cannot occupy. */
enum lane {
    LANE_BIG,
    LANE_SMALL,
    LANE_READING, /* parses a big body, and gets no renderer */
    LANE_COUNT,
};

struct task {
    enum lane lane;
    struct inbox *inbox;
    void (*run)(void *context, struct renderer *renderer); /* on a worker */
    void (*finish)(void *context, bool ran);               /* on the inbox's thread, afterwards */
    void *context;

    /* The rest belongs to the queue and the inbox. */
    TAILQ_ENTRY(task) lane_link;
    struct task *next_posted;
    uint64_t sequence;
    bool waiting, ran;
};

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
