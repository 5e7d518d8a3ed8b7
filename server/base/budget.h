/* Counts the memory of bodies, jobs and unsent replies against one limit. Safe from any thread. */
#ifndef SERVER_BASE_BUDGET_H
#define SERVER_BASE_BUDGET_H

#include <stdatomic.h>

#include "radial/error.h"

struct budget {
    size_t limit;
    atomic_size_t used;
    _Atomic int64_t short_until;
    /* If set, frees `bytes` of memory that is only being kept, or returns false. */
    bool (*reclaim)(void *context, size_t bytes);
    void *reclaim_context;
};

/* One owner's part of a budget, for one thread at a time. */
struct reservation {
    struct budget *budget;
    size_t bytes;
};

/* The most use that a big reservation may cause. The rest is kept for small ones. */
size_t budget_ceiling(const struct budget *budget);

/* Whether a reservation was refused just now, so that memory is worth taking back from slow
 * clients. */
bool budget_is_short(const struct budget *budget);

/* Counts memory that has no one owner, or with a negative number gives it back. */
void budget_add(struct budget *budget, ptrdiff_t bytes);

/* Makes the reservation `bytes` in all, or leaves it as it is and fails with ERROR_OVERLOADED. */
bool reservation_resize(struct reservation *reservation, size_t bytes, bool small,
                        struct error *error);

/* The same for memory that is in use already, and so cannot be refused. 0 gives all back. */
void reservation_set(struct reservation *reservation, size_t bytes);

#endif
