#include "source/region/sort.h"

#include <string.h>

enum { MOST_BUCKETS = 256, MOST_INSERTED = 16 };

static void insertion_sort(struct keyed_item *entries, uint32_t count)
{
    for (uint32_t i = 1; i < count; i++) {
        const struct keyed_item entry = entries[i];
        uint32_t at = i;
        for (; at > 0 && entries[at - 1].key > entry.key; at--)
            entries[at] = entries[at - 1];
        entries[at] = entry;
    }
}

/* The buckets divide the range of the keys evenly, and each is sorted in the same way. */
static void bucket_sort(struct keyed_item *entries, uint32_t count, struct keyed_item *scratch)
{
    if (count <= MOST_INSERTED) {
        insertion_sort(entries, count);
        return;
    }
    double least = entries[0].key, most = least;
    for (uint32_t i = 1; i < count; i++) {
        least = MIN(least, entries[i].key);
        most = MAX(most, entries[i].key);
    }
    if (least == most)
        return;
    const uint32_t buckets = MIN(count, MOST_BUCKETS);
    uint32_t ends[MOST_BUCKETS + 1] = {0};
    for (uint32_t i = 0; i < count; i++)
        ends[1 + (uint32_t)((entries[i].key - least) / (most - least) * (buckets - 1))]++;
    for (uint32_t bucket = 1; bucket < buckets; bucket++)
        ends[bucket] += ends[bucket - 1];
    for (uint32_t i = 0; i < count; i++)
        scratch[ends[(uint32_t)((entries[i].key - least) / (most - least) * (buckets - 1))]++] =
            entries[i];
    memcpy(entries, scratch, count * sizeof *entries);
    for (uint32_t bucket = 0, start = 0; bucket < buckets; start = ends[bucket++])
        bucket_sort(entries + start, ends[bucket] - start, scratch);
}

bool keyed_items_sort(struct arena *arena, struct keyed_items *list, struct error *error)
{
    const uint32_t count = list->entries.count;
    if (count <= MOST_INSERTED)
        insertion_sort(list->entries.items, count);
    else if (keyed_items_reserve(arena, list, count, error))
        bucket_sort(list->entries.items, count, list->entries.items + count);
    else
        return false;
    return true;
}
