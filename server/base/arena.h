/* Memory with one owner, such as a job or a source. It counts against the budget, and is all freed
 * at once, so code that fails halfway has nothing to clean up. Several threads may allocate. */
#ifndef SERVER_BASE_ARENA_H
#define SERVER_BASE_ARENA_H

#include <pthread.h>
#include <sys/queue.h>

#include "base/budget.h"

/* Starts as all zeros but for `reservation.budget`, which is NULL for no limit. Must not move. */
struct arena {
    struct reservation reservation;
    size_t related_bytes; /* what the same job holds outside the arena */
    /* If set, memory that was reserved ahead. Growth draws on it, and what is freed goes back. */
    struct reservation *advance;
    LIST_HEAD(, allocation) allocations;
    pthread_mutex_t lock; /* of the reservation and the list */
};

/* As reallocarray(). Fails with ERROR_TOO_LARGE for what the budget could never hold, and with
 * ERROR_OVERLOADED for what it cannot hold now; `memory` is then as it was. */
void *arena_realloc(struct arena *arena, void *memory, size_t count, size_t size,
                    struct error *error);

/* The memory is not cleared. */
static inline void *arena_alloc(struct arena *arena, size_t count, size_t size, struct error *error)
{
    return arena_realloc(arena, NULL, count, size, error);
}

/* Gives one allocation back early. Safe on NULL. */
void arena_free(struct arena *arena, void *memory);

/* Counts memory that a library allocates for itself, or with a negative number gives it back. */
bool arena_charge(struct arena *arena, ptrdiff_t bytes, struct error *error);

/* Frees everything. The arena can be used again. */
void arena_clear(struct arena *arena);

#endif
