/* One job on its way through the queue, with its memory and its result. A worker reads its uploads
 * first, and it then waits in the lane that the cost of drawing calls for. Apart from those two
 * steps, everything here happens on the thread of the task's inbox. */
#ifndef SERVER_QUEUE_RENDER_TASK_H
#define SERVER_QUEUE_RENDER_TASK_H

#include "base/budget.h"
#include "queue/queue.h"
#include "request/request.h"

/* What all the tasks of a process share. */
struct scheduler {
    struct engine *engine;
    struct queue *queue;
    struct budget budget;
    struct library library;
};

struct render_task {
    struct request *request;
    struct error error;            /* ERROR_NONE after a success */
    struct file file;              /* the result of PURPOSE_RENDER */
    struct inspection *inspection; /* the result of PURPOSE_INSPECT */
    bool has_uploads;
    int64_t queue_ns, read_ns, render_ns;
    struct task entry; /* its place in the queue */

    /* The rest is private. */
    struct scheduler *scheduler;
    struct reservation memory;
    struct arena arena; /* what the uploads are read into */
    bool is_prepared;
    size_t peak_bytes;
    int64_t lap_start;
    void (*done)(void *user_data);
    void *user_data;
};

/* Takes over `request`, on failure too. Fails with ERROR_TOO_LARGE for a job that could never fit
 * the budget, and with ERROR_OVERLOADED where there is no memory for it to wait in. */
struct render_task *render_task_new(struct scheduler *scheduler, struct request *request,
                                    enum purpose purpose, struct error *error);

/* Calls `done` from the inbox when the task has its result or its error. */
void render_task_submit(struct render_task *task, struct inbox *inbox,
                        void (*done)(void *user_data), void *user_data);

/* For a task that is submitted and not done. `done` is never called, and the task frees itself as
 * soon as its job can be stopped. */
void render_task_abandon(struct render_task *task, enum error_code reason);

/* For a task that is done. Its memory counts until this call. */
void render_task_free(struct render_task *task);

/* The error of a task that found the queue full. Returns false. */
bool fail_queue_full(struct error *error);

#endif
