/* Sorts pointers by a number. */
#ifndef SERVER_SOURCE_REGION_SORT_H
#define SERVER_SOURCE_REGION_SORT_H

#include "base/array.h"

struct keyed_item {
    double key;
    void *item;
};

/* Starts as all zeros. */
struct keyed_items {
    ARRAY(struct keyed_item) entries;
};

static inline bool keyed_items_reserve(struct arena *arena, struct keyed_items *list, size_t more,
                                       struct error *error)
{
    return ARRAY_RESERVE(arena, list->entries, error, list->entries.count + more);
}

/* Room must have been reserved. */
static inline void keyed_items_add(struct keyed_items *list, double key, void *item)
{
    list->entries.items[list->entries.count++] = (struct keyed_item){key, item};
}

/* A stable bucket sort, least key first. The keys must be finite. */
bool keyed_items_sort(struct arena *arena, struct keyed_items *list, struct error *error);

#endif
