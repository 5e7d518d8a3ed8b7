/* What `normalize`, `range=auto` and inspection need to know about a frame's values.
 *
 * A sum depends on its order, so every back end keeps to this one. The channels of a pixel are
 * items in turn. Item i of a row goes to lane i mod STATS_LANES, in order; then the upper half of
 * the lanes is merged into the lower half until one is left. The stats of the rows are then merged
 * in the same way. */
#ifndef RADIAL_STATS_H
#define RADIAL_STATS_H

#include "radial/maths.h"
#include "radial/scene.h"

enum { STATS_LANES = 32 };

struct stats {
    double min, max, sum; /* of the finite values; min > max if there is none */
    uint64_t nan, clipped;
};

HOST_DEVICE struct stats stats_empty(void)
{
    const struct stats empty = {HUGE_VAL, -HUGE_VAL, 0, 0, 0};
    return empty;
}

HOST_DEVICE struct stats stats_of(const struct shading *shading, double value)
{
    const bool finite = is_finite(value);
    const bool clips = shading->tone == TONE_RANGE && shading->depth < 32;
    const double low = clips ? MIN(shading->low, shading->high) : -HUGE_VAL;
    const double high = clips ? MAX(shading->low, shading->high) : HUGE_VAL;
    const struct stats stats = {finite ? value : HUGE_VAL, finite ? value : -HUGE_VAL,
                                finite ? value : 0, value != value,
                                (uint64_t)(value < low) + (uint64_t)(value > high)};
    return stats;
}

HOST_DEVICE struct stats stats_merge(struct stats a, struct stats b)
{
    const struct stats both = {MIN(a.min, b.min), MAX(a.max, b.max), a.sum + b.sum, a.nan + b.nan,
                               a.clipped + b.clipped};
    return both;
}

#endif
