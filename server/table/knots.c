/* Turns points into the polynomial pieces and the index that table_at() reads. */
#include <math.h>
#include <stdlib.h>

#include "radial/maths.h"
#include "table/points.h"

static int by_radius_then_line(const void *left, const void *right)
{
    const struct table_point *const a = left, *const b = right;
    if (a->radius != b->radius)
        return a->radius < b->radius ? -1 : 1;
    return (a->row > b->row) - (a->row < b->row);
}

static bool fail_on_two_values(const struct table_point *first, const struct table_point *second,
                               struct error *error)
{
    const bool whole = first->value == floor(first->value) && second->value == floor(second->value);
    return fail_at_line(error, second->row->line,
                        "radius %.15g has the value %.15g here and %.15g on line %u. Keep one of "
                        "the two rows.%s",
                        first->radius, second->value, first->value, first->row->line,
                        whole ? " If this is one column with decimal commas, say so with a first "
                                "line sep=;"
                              : "");
}

/* A row that is merely repeated is dropped. */
static bool sort_points(struct table_points *points, struct error *error)
{
    struct table_point *const items = points->items;
    qsort(items, points->count, sizeof *items, by_radius_then_line);
    uint32_t kept = 1;
    for (uint32_t i = 1; i < points->count; i++) {
        const struct table_point *const last = &items[kept - 1];
        if (items[i].radius != last->radius)
            items[kept++] = items[i];
        else if (items[i].value != last->value)
            return fail_on_two_values(last, &items[i], error);
    }
    points->count = kept;
    return true;
}

/* The stretch from a knot to the next. */
struct segment {
    double width, slope;
};

static struct segment segment_after(const struct knot *knot)
{
    const double width = knot[1].radius - knot->radius;
    return (struct segment){width, (knot[1].value - knot->value) / width};
}

/* Fritsch and Butland's weighted harmonic mean, which never overshoots. */
static double inner_slope(struct segment before, struct segment after)
{
    if (sign_of(before.slope) * sign_of(after.slope) <= 0)
        return 0;
    const double w1 = 2 * after.width + before.width, w2 = after.width + 2 * before.width;
    return 1 / ((w1 / before.slope + w2 / after.slope) / (w1 + w2));
}

/* The slope of the parabola through the three outermost points, held so as to keep the shape. */
static double end_slope(struct segment outer, struct segment inner)
{
    const double slope =
        ((2 * outer.width + inner.width) * outer.slope - outer.width * inner.slope) /
        (outer.width + inner.width);
    if (sign_of(slope) != sign_of(outer.slope))
        return 0;
    const bool turns = sign_of(outer.slope) != sign_of(inner.slope);
    return turns && fabs(slope) > 3 * fabs(outer.slope) ? 3 * outer.slope : slope;
}

/* Needs three knots or more. */
static void fit_pchip(struct knot *knots, uint32_t count)
{
    struct knot *const last = &knots[count - 1];
    knots->c1 = end_slope(segment_after(knots), segment_after(knots + 1));
    last->c1 = end_slope(segment_after(last - 1), segment_after(last - 2));
    for (struct knot *knot = knots + 1; knot < last; knot++)
        knot->c1 = inner_slope(segment_after(knot - 1), segment_after(knot));

    for (struct knot *knot = knots; knot < last; knot++) {
        const struct segment segment = segment_after(knot);
        const double bend = (knot->c1 + knot[1].c1 - 2 * segment.slope) / segment.width;
        knot->c2 = (segment.slope - knot->c1) / segment.width - bend;
        knot->c3 = bend / segment.width;
    }
}

static void fit_lines(struct knot *knots, uint32_t count)
{
    for (uint32_t i = 0; i + 1 < count; i++)
        knots[i].c1 = segment_after(&knots[i]).slope;
}

static void build_index(struct table *table)
{
    const double span = table->knots[table->count - 1].radius - table->knots[0].radius;
    const double density = table->count / span;
    table->buckets_per_unit = isfinite(density) ? density : 0;
    for (uint32_t i = 0; i < table->count; i++)
        table->knots_before[table_bucket(table, table->knots[i].radius) + 1]++;
    for (uint32_t bucket = 0; bucket < table->count; bucket++)
        table->knots_before[bucket + 1] += table->knots_before[bucket];
}

bool points_to_table(struct table_points *points, enum interpolation interpolation,
                     struct table *table, struct error *error)
{
    if (!sort_points(points, error))
        return false;
    const uint32_t count = points->count;
    struct knot *const knots = calloc(count, sizeof *knots);
    *table = (struct table){
        .count = count, .knots = knots, .knots_before = calloc(count + 1, sizeof(uint32_t))};
    if (!knots || !table->knots_before)
        return fail_out_of_memory(error);

    for (uint32_t i = 0; i < count; i++)
        knots[i] = (struct knot){points->items[i].radius, points->items[i].value};
    if (interpolation == INTERPOLATION_PCHIP && count > 2)
        fit_pchip(knots, count);
    else
        fit_lines(knots, count);

    for (uint32_t i = 0; i < count; i++)
        if (!isfinite(knots[i].c1) || !isfinite(knots[i].c2) || !isfinite(knots[i].c3) ||
            !isfinite(knots[i].radius - knots[0].radius))
            return fail_at_line(error, points->items[i].row->line,
                                "the profile is too steep or too wide here to interpolate in "
                                "doubles. Use other units for the radius or the value.");
    build_index(table);
    return true;
}
