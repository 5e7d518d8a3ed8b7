#include "base/arena.h"

#include <stdalign.h>
#include <stdlib.h>

#include "base/pages.h"

/* An arena of up to this size may use the part of the budget that is kept for small jobs. */
enum { SMALL_ARENA_BYTES = 1 << 20 };

/* Comes just before the memory that the caller gets. */
struct allocation {
    alignas(max_align_t) LIST_ENTRY(allocation) link;
    ptrdiff_t bytes;
};

/* With the lock held. */
static bool charge(struct arena *arena, ptrdiff_t bytes, struct error *error)
{
    struct reservation *const reservation = &arena->reservation;
    const size_t total = reservation->bytes + (size_t)bytes;
    if (bytes > 0 && total + arena->related_bytes > budget_ceiling(reservation->budget))
        return fail(error, ERROR_TOO_LARGE,
                    "Reading this upload needs more memory than the server's --memory of %zu "
                    "bytes allows one job. Send a smaller one.",
                    reservation->budget->limit);
    const ptrdiff_t drawn =
        arena->advance != NULL ? MIN(bytes, (ptrdiff_t)arena->advance->bytes) : 0;
    if (!reservation_resize(reservation, total - (size_t)drawn, total <= SMALL_ARENA_BYTES, error))
        return false;
    reservation->bytes = total;
    if (arena->advance != NULL)
        arena->advance->bytes -= (size_t)drawn;
    return true;
}

bool arena_charge(struct arena *arena, ptrdiff_t bytes, struct error *error)
{
    if (arena->reservation.budget == NULL)
        return true;
    pthread_mutex_lock(&arena->lock);
    const bool charged = charge(arena, bytes, error);
    pthread_mutex_unlock(&arena->lock);
    return charged;
}

static void link_allocation(struct arena *arena, struct allocation *allocation)
{
    pthread_mutex_lock(&arena->lock);
    LIST_INSERT_HEAD(&arena->allocations, allocation, link);
    pthread_mutex_unlock(&arena->lock);
}

static void unlink_allocation(struct arena *arena, struct allocation *allocation)
{
    pthread_mutex_lock(&arena->lock);
    LIST_REMOVE(allocation, link);
    pthread_mutex_unlock(&arena->lock);
}

void *arena_realloc(struct arena *arena, void *memory, size_t count, size_t size,
                    struct error *error)
{
    struct allocation *const old = memory != NULL ? (struct allocation *)memory - 1 : NULL;
    const ptrdiff_t bytes = (ptrdiff_t)(sizeof *old + count * size);
    const ptrdiff_t growth = bytes - (old != NULL ? old->bytes : 0);
    if (!arena_charge(arena, growth, error))
        return NULL;

    if (old != NULL)
        unlink_allocation(arena, old);
    struct allocation *const moved = realloc(old, (size_t)bytes);
    if (moved == NULL) {
        if (old != NULL)
            link_allocation(arena, old);
        arena_charge(arena, -growth, error);
        fail_out_of_memory(error);
        return NULL;
    }
    advise_huge_pages(moved, (size_t)bytes);
    moved->bytes = bytes;
    link_allocation(arena, moved);
    return moved + 1;
}

void arena_free(struct arena *arena, void *memory)
{
    if (memory == NULL)
        return;
    struct allocation *const allocation = (struct allocation *)memory - 1;
    unlink_allocation(arena, allocation);
    arena_charge(arena, -allocation->bytes, NULL);
    free(allocation);
}

void arena_clear(struct arena *arena)
{
    for (struct allocation *next = LIST_FIRST(&arena->allocations); next != NULL;) {
        struct allocation *const allocation = next;
        next = LIST_NEXT(allocation, link);
        free(allocation);
    }
    LIST_INIT(&arena->allocations);
    reservation_set(&arena->reservation, 0);
}
