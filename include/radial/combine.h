/* Combines a formula's values over the points that reach a sample, in the order sent. */
#ifndef RADIAL_COMBINE_H
#define RADIAL_COMBINE_H

#include "radial/maths.h"
#include "radial/sample.h"

/* Where in `bins->starts` the bin of the canvas's pixel `column`, `row` is. */
HOST_DEVICE uint32_t bin_at(const struct bins *bins, uint32_t column, uint32_t row)
{
    return ((row - bins->top) >> bins->y_shift) * bins->columns +
           ((column - bins->left) >> bins->x_shift);
}

HOST_DEVICE bool is_in_reach(const struct scene *scene, double dx, double dy)
{
    return squared_distance(scene, dx, dy) <= scene->source.reach_squared;
}

/* The value where no point is in reach. */
HOST_DEVICE double combine_none(enum combine combine)
{
    return combine == COMBINE_MIN ? INFINITY : 0;
}

/* `first` says that `total` is still combine_none(). */
HOST_DEVICE double combine_add(enum combine combine, double total, double value, bool first)
{
    const double both = combine == COMBINE_SUM   ? total + value
                        : combine == COMBINE_MAX ? greatest(total, value)
                                                 : least(total, value);
    return first ? value : both;
}

#endif
