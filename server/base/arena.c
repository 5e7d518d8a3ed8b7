#include "base/arena.h"

#include <malloc.h>
#include <stdalign.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

/* An arena of up to this size may use the part of the budget that is kept for small jobs. */
enum { SMALL_ARENA_BYTES = 1 << 20 };

/* Comes just before the memory that the caller gets. */
struct allocation {
    alignas(max_align_t) LIST_ENTRY(allocation) link;
    ptrdiff_t bytes;
};

bool arena_charge(struct arena *arena, ptrdiff_t bytes, struct error *error)
{
    struct reservation *const reservation = &arena->reservation;
    const size_t total = reservation->bytes + (size_t)bytes;
    if (reservation->budget == NULL)
        return true;
    if (bytes > 0 && total + arena->related_bytes > budget_ceiling(reservation->budget))
        return fail(error, ERROR_TOO_LARGE,
                    "Reading this upload needs more memory than the server's --memory of %zu "
                    "bytes allows one job. Send a smaller one.",
                    reservation->budget->limit);
    return reservation_resize(reservation, total, total <= SMALL_ARENA_BYTES, error);
}

void advise_huge_pages(void *memory, size_t bytes)
{
    enum { HUGE_PAGE_BYTES = 2 << 20 };
    if (bytes < HUGE_PAGE_BYTES)
        return;
    /* The advice covers malloc's whole mapping, as realloc() could not move one that it split. */
    const size_t lead = (uintptr_t)memory % (size_t)sysconf(_SC_PAGESIZE);
    madvise((char *)memory - lead, lead + malloc_usable_size(memory), MADV_HUGEPAGE);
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
        LIST_REMOVE(old, link);
    struct allocation *const moved = realloc(old, (size_t)bytes);
    if (moved == NULL) {
        if (old != NULL)
            LIST_INSERT_HEAD(&arena->allocations, old, link);
        arena_charge(arena, -growth, error);
        fail_out_of_memory(error);
        return NULL;
    }
    advise_huge_pages(moved, (size_t)bytes);
    moved->bytes = bytes;
    LIST_INSERT_HEAD(&arena->allocations, moved, link);
    return moved + 1;
}

void arena_free(struct arena *arena, void *memory)
{
    if (memory == NULL)
        return;
    struct allocation *const allocation = (struct allocation *)memory - 1;
    LIST_REMOVE(allocation, link);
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
