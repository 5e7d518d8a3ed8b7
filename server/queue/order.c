#include "queue/order.h"

#include <stdlib.h>

#include "base/clock.h"

/* A small job may have to wait for a few others like it, so this bounds that wait. */
#define SMALL_JOB_COST (10.0 * MILLISECOND)

bool fail_queue_full(struct error *error)
{
    return fail(error, ERROR_OVERLOADED, "The server's queue is full. Try again shortly.");
}

static size_t memory_at_rest(const struct order *order)
{
    const size_t result_bytes =
        order->inspection != NULL ? sizeof *order->inspection : file_memory(&order->file);
    return sizeof *order + request_memory(order->request) + result_bytes;
}

static bool reserve(struct order *order, size_t bytes, struct error *error)
{
    return reservation_resize(&order->memory, bytes, order->task.lane == LANE_SMALL, error);
}

static bool make(struct order *order, struct renderer *renderer, struct error *error)
{
    const struct job *const job = &order->request->job;
    if (order->inspection != NULL)
        return render_inspect(renderer, job, &order->cancel, order->inspection, error);

    /* Reserved only now, so that big jobs that wait keep no memory from small ones. */
    struct file file;
    if (!reserve(order, order->peak_bytes, error) ||
        !render_image(renderer, job, &order->cancel, &file, error))
        return false;
    order->file = file;
    return true;
}

static void run(void *context, struct renderer *renderer)
{
    struct order *const order = context;
    const int64_t start = clock_now();
    struct error error;
    if (!make(order, renderer, &error))
        order->error = error;
    reservation_set(&order->memory, memory_at_rest(order));
    order->queue_ns = start - order->placed;
    order->render_ns = clock_now() - start;
}

static void finish(void *context, bool ran)
{
    struct order *const order = context;
    if (!ran)
        fail_queue_full(&order->error);
    if (order->customer != NULL)
        order->done(order->customer);
    else
        order_free(order);
}

static bool admit(struct order *order, enum purpose purpose, struct error *error)
{
    const struct workshop *const workshop = order->workshop;
    const struct job *const job = &order->request->job;
    if (purpose == PURPOSE_INSPECT) {
        order->inspection = malloc(sizeof *order->inspection);
        if (order->inspection == NULL)
            return fail_out_of_memory(error);
    }
    order->task.lane = render_cost(job) <= SMALL_JOB_COST ? LANE_SMALL : LANE_BIG;
    order->peak_bytes = memory_at_rest(order);
    if (purpose == PURPOSE_RENDER)
        order->peak_bytes += render_memory_bound(workshop->engine, job);

    if (order->peak_bytes > budget_ceiling(&workshop->budget))
        return fail(error, ERROR_TOO_LARGE,
                    "This job may need %zu bytes of memory, and the server's --memory of %zu "
                    "allows one job %zu. Ask for fewer pixels, or for tiles with window.",
                    order->peak_bytes, workshop->budget.limit, budget_ceiling(&workshop->budget));
    return reserve(order, memory_at_rest(order), error);
}

struct order *order_new(struct workshop *workshop, struct request *request, enum purpose purpose,
                        struct error *error)
{
    struct order *const order = malloc(sizeof *order);
    if (order == NULL) {
        request_free(request);
        fail_out_of_memory(error);
        return NULL;
    }
    *order = (struct order){
        .request = request,
        .workshop = workshop,
        .task = {.run = run, .finish = finish, .context = order},
        .memory = {.budget = &workshop->budget},
    };
    if (admit(order, purpose, error))
        return order;
    order_free(order);
    return NULL;
}

void order_place(struct order *order, struct inbox *inbox, void (*done)(void *customer),
                 void *customer)
{
    order->task.inbox = inbox;
    order->done = done;
    order->customer = customer;
    order->placed = clock_now();
    queue_submit(order->workshop->queue, &order->task);
}

void order_abandon(struct order *order, enum error_code reason)
{
    order->customer = NULL;
    cancel_job(&order->cancel, reason);
    queue_withdraw(order->workshop->queue, &order->task);
}

void order_free(struct order *order)
{
    file_free(&order->file);
    free(order->inspection);
    request_free(order->request);
    reservation_set(&order->memory, 0);
    free(order);
}
