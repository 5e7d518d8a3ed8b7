/* A measured profile, ready to be read at any radius. */
#ifndef RADIAL_TABLE_H
#define RADIAL_TABLE_H

#include "radial/portable.h"

enum { TABLE_MAX_ROWS = 100000, TABLE_MAX_COLUMNS = 4 };

enum interpolation { INTERPOLATION_LINEAR, INTERPOLATION_PCHIP };

/* From `radius` to the next knot, the profile is value + s * (c1 + s * (c2 + s * c3)), where s is
 * the distance past `radius`. Linear interpolation leaves c2 and c3 at 0. */
struct knot {
    double radius, value, c1, c2, c3;
};

/* The span of the radii is cut into `count` equal buckets, so that a look-up searches the knots of
 * one bucket and not all of them. */
struct table {
    uint32_t count;          /* 0 where the job has no table */
    uint32_t column_count;   /* of values, which share the radii */
    double buckets_per_unit; /* finite, and 0 or more */
    struct knot *knots;      /* `count` for each column in turn, by strictly rising radius */
    uint32_t *knots_before;  /* `count + 1` entries: how many knots lie in lower buckets */
};

/* The bucket of a radius that is not below the first knot's. */
HOST_DEVICE uint32_t table_bucket(const struct table *table, double radius)
{
    const double place = (radius - table->knots[0].radius) * table->buckets_per_unit;
    return place < table->count - 1 ? (uint32_t)place : table->count - 1;
}

/* `column` counts from 0. The end values hold beyond the ends, and NaN stays NaN. */
HOST_DEVICE double table_at(const struct table *table, uint32_t column, double radius)
{
    const struct knot *const knots = table->knots + column * table->count;
    if (!(radius > knots[0].radius))
        return radius == radius ? knots[0].value : radius;
    if (radius >= knots[table->count - 1].radius)
        return knots[table->count - 1].value;

    const uint32_t bucket = table_bucket(table, radius);
    uint32_t low = table->knots_before[bucket];
    uint32_t high = table->knots_before[bucket + 1];
    while (low < high) {
        const uint32_t middle = (low + high) / 2;
        if (knots[middle].radius <= radius)
            low = middle + 1;
        else
            high = middle;
    }
    const struct knot *const knot = &knots[low - 1];
    const double s = radius - knot->radius;
    return knot->value + s * (knot->c1 + s * (knot->c2 + s * knot->c3));
}

#endif
