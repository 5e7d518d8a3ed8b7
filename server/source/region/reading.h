/* What every step of reading one shape shares: its memory, its text, and the first failure. After
 * a failure the steps do nothing, so only long loops need to look at `failed`. */
#ifndef SERVER_SOURCE_REGION_READING_H
#define SERVER_SOURCE_REGION_READING_H

#include "base/resources.h"
#include "source/region/workspace.h"

enum { MAX_NESTING = 64 };

struct reading {
    const struct resources *resources;
    struct error *error;
    bool failed;
    const char *text; /* all of the shape, ended by a NUL */
    const char *at;   /* the place in it that a refusal names, or NULL */
    struct workspace work;
};

/* These keep an earlier failure, and return false. */
bool reading_fail(struct reading *reading, enum error_code code, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
bool refuse_segment_count(struct reading *reading);

/* False once the reading has failed, or its job has been cancelled. */
bool may_go_on(struct reading *reading);

/* Makes room for `total` items, which may move them. False on failure. */
#define RESERVE(reading, array, total)                                                             \
    ((total) <= (array).capacity ||                                                                \
     ((array).items =                                                                              \
          reading_grow(reading, (array).items, &(array).capacity, total, sizeof *(array).items),   \
      (total) <= (array).capacity))

#define APPEND(reading, array, ...)                                                                \
    do {                                                                                           \
        if (RESERVE(reading, array, (array).count + 1)) {                                          \
            (array).items[(array).count] = __VA_ARGS__;                                            \
            (array).count++;                                                                       \
        }                                                                                          \
    } while (0)

#define LAST(array) ((array).items[(array).count - 1])

#define RELEASE(reading, array) arena_free((reading)->resources->arena, (array).items)

/* On failure returns `items`, and leaves `capacity` as it is. */
void *reading_grow(struct reading *reading, void *items, uint32_t *capacity, size_t total,
                   size_t item_bytes);

#endif
