/* What all the steps of tracing one shape share. Each step that takes it returns false on failure,
 * and has then filled `error`. */
#ifndef SERVER_SOURCE_REGION_WORKSPACE_H
#define SERVER_SOURCE_REGION_WORKSPACE_H

#include "base/array.h"
#include "radial/cancel.h"

enum { MAX_SEGMENTS = 1000000 };

struct workspace {
    struct arena *arena;
    const struct cancel_token *cancel;
    struct error *error;
    uint32_t curve; /* the number of the curve that is being traced: see struct vertex */
};

/* Fails if `count` is over `multiple` times MAX_SEGMENTS, or is not a number. */
static inline bool check_segment_count(const struct workspace *work, double count, double multiple)
{
    return count <= multiple * MAX_SEGMENTS ||
           fail(work->error, ERROR_TOO_LARGE,
                "shape has more than %d segments, counting those of curves, strokes, use and "
                "crossings. Simplify it, or draw it smaller.",
                MAX_SEGMENTS);
}

#endif
