/* A binary heap of pointers, least key first. */
#ifndef SERVER_SOURCE_REGION_HEAP_H
#define SERVER_SOURCE_REGION_HEAP_H

#include <math.h>

#include "base/array.h"

struct heap_entry {
    double key;
    void *item;
};

/* Starts as all zeros. */
struct heap {
    ARRAY(struct heap_entry) entries;
};

static inline double heap_least(const struct heap *heap)
{
    return heap->entries.count > 0 ? heap->entries.items[0].key : INFINITY;
}

/* Puts `entry` in the hole at `at`, or as far above it as it belongs. */
static inline void heap_sift_up(struct heap *heap, size_t at, struct heap_entry entry)
{
    struct heap_entry *const entries = heap->entries.items;
    for (; at > 0 && entries[(at - 1) / 2].key > entry.key; at = (at - 1) / 2)
        entries[at] = entries[(at - 1) / 2];
    entries[at] = entry;
}

static inline bool heap_reserve(struct arena *arena, struct heap *heap, size_t more,
                                struct error *error)
{
    return ARRAY_RESERVE(arena, heap->entries, error, heap->entries.count + more);
}

/* Room must have been reserved. */
static inline void heap_push(struct heap *heap, double key, void *item)
{
    heap_sift_up(heap, heap->entries.count++, (struct heap_entry){key, item});
}

/* The heap must not be empty. The hole sinks to the bottom first, which needs no branch. */
static inline void *heap_pop(struct heap *heap)
{
    struct heap_entry *const entries = heap->entries.items;
    void *const least = entries[0].item;
    const size_t count = --heap->entries.count;
    size_t at = 0;
    for (size_t child = 1; child < count; at = child, child = 2 * at + 1) {
        child += entries[child + 1].key < entries[child].key;
        if (child == count)
            break;
        entries[at] = entries[child];
    }
    heap_sift_up(heap, at, entries[count]);
    return least;
}

#endif
