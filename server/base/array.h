/* An array that grows in an arena. */
#ifndef SERVER_BASE_ARRAY_H
#define SERVER_BASE_ARRAY_H

#include "base/arena.h"

/* Starts as all zeros. The macros below evaluate the array more than once. */
#define ARRAY(type)                                                                                \
    struct {                                                                                       \
        type *items;                                                                               \
        uint32_t count, capacity;                                                                  \
    }

/* Makes room for `total` items, which may move them. On failure it is false, and the array is as it
 * was. */
#define ARRAY_RESERVE(arena, array, error, total)                                                  \
    ((total) <= (array).capacity ||                                                                \
     array_grow(arena, &(array).items, &(array).capacity, total, sizeof *(array).items, error))

/* Adds the last argument as an item, or is false. */
#define ARRAY_APPEND(arena, array, error, ...)                                                     \
    (ARRAY_RESERVE(arena, array, error, (size_t)(array).count + 1) &&                              \
     ((array).items[(array).count] = __VA_ARGS__, ++(array).count > 0))

#define ARRAY_LAST(array) ((array).items[(array).count - 1])

/* Gives back the room that no item takes, as for an array that will be kept. */
#define ARRAY_TRIM(arena, array)                                                                   \
    array_trim(arena, &(array).items, &(array).capacity, (array).count, sizeof *(array).items)

/* `items` is the address of the array's pointer. */
bool array_grow(struct arena *arena, void *items, uint32_t *capacity, size_t total,
                size_t item_bytes, struct error *error);
void array_trim(struct arena *arena, void *items, uint32_t *capacity, uint32_t count,
                size_t item_bytes);

#endif
