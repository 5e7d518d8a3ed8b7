#include "source/region/reading.h"

#include <stdarg.h>
#include <stdio.h>

/* No array of a shape within its limits is larger. */
enum { MAX_ARRAY_BYTES = 256 << 20 };

bool reading_fail(struct reading *reading, enum error_code code, const char *format, ...)
{
    if (!may_go_on(reading))
        return false;
    reading->failed = true;

    struct error *const error = reading->error;
    char cause[sizeof error->detail];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    if (reading->at == NULL)
        return fail(error, code, "%s", cause);

    uint32_t line = 1, column = 1;
    for (const char *at = reading->text; at < reading->at; at++) {
        const bool line_break = *at == '\n' || (*at == '\r' && at[1] != '\n');
        line += line_break;
        column = line_break ? 1 : column + ((*at & 0xc0) != 0x80);
    }
    fail(error, code, "shape, line %u, column %u: %s", line, column, cause);
    error->line = line;
    error->column = column;
    return false;
}

bool refuse_segment_count(struct reading *reading)
{
    reading->failed = reading->failed ||
                      !fail(reading->error, ERROR_TOO_LARGE,
                            "shape has more than %d segments, counting those of curves, strokes, "
                            "use and crossings. Simplify it, or draw it smaller.",
                            MAX_SEGMENTS);
    return false;
}

bool may_go_on(struct reading *reading)
{
    reading->failed = reading->failed || reading->error->code != ERROR_NONE ||
                      !cancel_check(reading->resources->cancel, reading->error);
    return !reading->failed;
}

void *reading_grow(struct reading *reading, void *items, uint32_t *capacity, size_t total,
                   size_t item_bytes)
{
    if (total * item_bytes > MAX_ARRAY_BYTES)
        reading_fail(reading, ERROR_TOO_LARGE, "shape has too many parts. Simplify it.");
    if (!may_go_on(reading))
        return items;
    const size_t wanted = MAX(total, *capacity + *capacity / 2 + 64);
    void *const grown =
        arena_realloc(reading->resources->arena, items, wanted, item_bytes, reading->error);
    reading->failed = grown == NULL;
    if (grown == NULL)
        return items;
    *capacity = (uint32_t)wanted;
    return grown;
}
