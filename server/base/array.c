#include "base/array.h"

#include <string.h>

static bool resize(struct arena *arena, void *items, uint32_t *capacity, size_t wanted,
                   size_t item_bytes, struct error *error)
{
    void *memory;
    memcpy(&memory, items, sizeof memory);
    memory = arena_realloc(arena, memory, wanted, item_bytes, error);
    if (memory == NULL)
        return false;
    memcpy(items, &memory, sizeof memory);
    *capacity = (uint32_t)wanted;
    return true;
}

bool array_grow(struct arena *arena, void *items, uint32_t *capacity, size_t total,
                size_t item_bytes, struct error *error)
{
    if (total > INT32_MAX)
        return fail(error, ERROR_TOO_LARGE, "The upload has over 2^31 parts. Send a smaller one.");
    return resize(arena, items, capacity, MAX(total, (size_t)*capacity + *capacity / 2 + 64),
                  item_bytes, error);
}

void array_trim(struct arena *arena, void *items, uint32_t *capacity, uint32_t count,
                size_t item_bytes)
{
    /* If that fails, the array just stays as large as it was. */
    if (count < *capacity)
        resize(arena, items, capacity, count, item_bytes, &(struct error){0});
}
