/* One job on its way through the queue, with its memory and its result. Apart from the run itself,
 * everything here happens on the thread of the order's inbox. */
#ifndef SERVER_QUEUE_ORDER_H
#define SERVER_QUEUE_ORDER_H

#include "base/budget.h"
#include "queue/queue.h"
#include "request/request.h"

/* What all the orders of a process share. */
struct workshop {
    struct engine *engine;
    struct queue *queue;
    struct budget budget;
};

struct order {
    struct request *request;
    struct error error;            /* ERROR_NONE after a success */
    struct file file;              /* the result of PURPOSE_RENDER */
    struct inspection *inspection; /* the result of PURPOSE_INSPECT */
    int64_t queue_ns, render_ns;

    /* The rest is private. */
    struct workshop *workshop;
    struct task task;
    struct cancel_token cancel;
    struct reservation memory;
    size_t peak_bytes;
    int64_t placed;
    void (*done)(void *customer);
    void *customer;
};

/* Takes over `request`, on failure too. Fails with ERROR_TOO_LARGE for a job that could never fit
 * the budget, and with ERROR_OVERLOADED where there is no memory for it to wait in. */
struct order *order_new(struct workshop *workshop, struct request *request, enum purpose purpose,
                        struct error *error);

/* Calls `done` from the inbox when the order has its result or its error. */
void order_place(struct order *order, struct inbox *inbox, void (*done)(void *customer),
                 void *customer);

/* For an order that is placed and not done. `done` is never called, and the order frees itself as
 * soon as its job can be stopped. */
void order_abandon(struct order *order, enum error_code reason);

/* For an order that is done. Its memory counts until this call. */
void order_free(struct order *order);

/* The error of a task that found no room. Returns false. */
bool fail_queue_full(struct error *error);

#endif
