/* The distance transform of a mask on the CPU, a row of samples at a time. */
#ifndef SERVER_CPU_SEARCH_MASK_H
#define SERVER_CPU_SEARCH_MASK_H

#include <stdalign.h>

#include "radial/mask.h"

/* Room for the widest mask and its frame. The 80 more make each array below start on a cache line,
 * and in a different set of the cache from the array before it. */
enum { MASK_MAX_COLUMNS = MASK_MAX_SIDE + 1 + 80 };

/* One thread's scratch. A narrow mask touches little of it. */
struct mask_envelope {
    struct mask_grid grid;
    size_t count; /* of the lines */
    alignas(64) double column_dy[MASK_MAX_COLUMNS], column_sign[MASK_MAX_COLUMNS];

    /* Lines from left to right. In the end, each is nearest from its start to the next one's. */
    struct mask_lines {
        double place[MASK_MAX_COLUMNS], dy[MASK_MAX_COLUMNS];
    } lines;
    int32_t starts[MASK_MAX_COLUMNS];
    int32_t earliest[MASK_MAX_COLUMNS], latest[MASK_MAX_COLUMNS]; /* bounds on each start */
};

/* Finds the nearest lines of the first `columns` samples in row `row` of `grid`. */
void mask_envelope_build(struct mask_envelope *envelope, const struct mask_grid *grid, int32_t row,
                         int32_t columns);

/* Gives mask_nearest_at() for up to BATCH of those samples, from `first` by `stride`. */
void mask_envelope_read(const struct mask_envelope *envelope, int32_t first, int32_t stride,
                        size_t count, double *dx, double *dy, double *sign);

#endif
