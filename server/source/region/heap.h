/* Keeps keyed items as an indexed binary heap, least key first. The first member of each item is a
 * uint32_t, in which the heap keeps the item's place, so that its key can be changed. */
#ifndef SERVER_SOURCE_REGION_HEAP_H
#define SERVER_SOURCE_REGION_HEAP_H

#include <math.h>

#include "source/region/sort.h"

static inline double heap_least(const struct keyed_items *heap)
{
    return heap->entries.count > 0 ? heap->entries.items[0].key : INFINITY;
}

static inline void heap_store(struct keyed_items *heap, uint32_t at, struct keyed_item entry)
{
    heap->entries.items[at] = entry;
    *(uint32_t *)entry.item = at;
}

/* Puts `entry` in the hole at `at`, or as far above or below it as it belongs. */
static inline void heap_sift(struct keyed_items *heap, uint32_t at, struct keyed_item entry)
{
    const struct keyed_item *const entries = heap->entries.items;
    const uint32_t count = heap->entries.count;
    for (; at > 0 && entries[(at - 1) / 2].key > entry.key; at = (at - 1) / 2)
        heap_store(heap, at, entries[(at - 1) / 2]);
    for (uint32_t child = 2 * at + 1; child < count; at = child, child = 2 * at + 1) {
        child += entries[child + (child + 1 < count)].key < entries[child].key;
        if (entries[child].key >= entry.key)
            break;
        heap_store(heap, at, entries[child]);
    }
    heap_store(heap, at, entry);
}

/* Room must have been reserved. */
static inline void heap_push(struct keyed_items *heap, double key, void *item)
{
    heap_sift(heap, heap->entries.count++, (struct keyed_item){key, item});
}

static inline void heap_set_key(struct keyed_items *heap, double key, void *item)
{
    const uint32_t at = *(uint32_t *)item;
    if (heap->entries.items[at].key != key)
        heap_sift(heap, at, (struct keyed_item){key, item});
}

static inline void heap_remove_least(struct keyed_items *heap)
{
    if (--heap->entries.count > 0)
        heap_sift(heap, 0, heap->entries.items[heap->entries.count]);
}

#endif
