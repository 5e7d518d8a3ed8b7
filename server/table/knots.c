#include "table/knots.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "radial/maths.h"

static int by_radius_then_line(const void *left, const void *right)
{
    const struct measurement *const a = left, *const b = right;
    if (a->radius != b->radius)
        return a->radius < b->radius ? -1 : 1;
    return (a->line > b->line) - (a->line < b->line);
}

static bool sort_rows(const struct sheet *sheet, struct measurement *rows, struct table *table,
                      struct error *error)
{
    struct measurement *last = rows, *const end = last + table->count;
    while (last + 1 < end && last->radius < last[1].radius)
        last++;
    if (last + 1 == end)
        return true;
    qsort(rows, table->count, sizeof *last, by_radius_then_line);
    last = rows;
    for (const struct measurement *row = last + 1; row < end; row++) {
        if (row->radius != last->radius)
            *++last = *row;
        for (uint32_t k = 0; k < table->column_count; k++) {
            const double value = row->values[k], other = last->values[k];
            if (value == other)
                continue;
            const bool may_be_one_column = sheet->csv.separator == ',' &&
                                           sheet->columns->width == 2 && value == floor(value) &&
                                           other == floor(other);
            return fail_on_line(
                error, &sheet->input, row->line,
                "radius %.15g has the value %.15g here and %.15g on line %u. Keep one of the two "
                "rows.%s",
                row->radius, value, other, last->line,
                may_be_one_column
                    ? " If this is one column with decimal commas, say so with a first line sep=;"
                    : "");
        }
    }
    table->count = (uint32_t)(last - rows) + 1;
    return true;
}

/* From a knot to the next. */
struct interval {
    double width, slope;
};

static struct interval interval_after(const struct knot *knot)
{
    const double width = knot[1].radius - knot->radius;
    return (struct interval){width, (knot[1].value - knot->value) / width};
}

/* Fritsch and Butland's weighted harmonic mean, which never overshoots. */
static double inner_slope(struct interval before, struct interval after)
{
    if (sign_of(before.slope) * sign_of(after.slope) <= 0)
        return 0;
    const double w1 = 2 * after.width + before.width, w2 = after.width + 2 * before.width;
    return 1 / ((w1 / before.slope + w2 / after.slope) / (w1 + w2));
}

/* The slope of the parabola through the three outermost points, held so as to keep the shape. */
static double end_slope(struct interval outer, struct interval inner)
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
    knots->c1 = end_slope(interval_after(knots), interval_after(knots + 1));
    last->c1 = end_slope(interval_after(last - 1), interval_after(last - 2));
    for (struct knot *knot = knots + 1; knot < last; knot++)
        knot->c1 = inner_slope(interval_after(knot - 1), interval_after(knot));

    for (struct knot *knot = knots; knot < last; knot++) {
        const struct interval interval = interval_after(knot);
        const double bend = (knot->c1 + knot[1].c1 - 2 * interval.slope) / interval.width;
        knot->c2 = (interval.slope - knot->c1) / interval.width - bend;
        knot->c3 = bend / interval.width;
    }
}

static void build_index(struct table *table)
{
    const double span = table->knots[table->count - 1].radius - table->knots[0].radius;
    const double density = table->count / span;
    table->buckets_per_unit = isfinite(density) ? density : 0;
    memset(table->knots_before, 0, (table->count + 1) * sizeof(uint32_t));
    for (uint32_t i = 0; i < table->count; i++)
        table->knots_before[table_bucket(table, table->knots[i].radius) + 1]++;
    for (uint32_t bucket = 0; bucket < table->count; bucket++)
        table->knots_before[bucket + 1] += table->knots_before[bucket];
}

bool knots_build(const struct sheet *sheet, struct measurement *rows,
                 enum interpolation interpolation, struct table *table, struct error *error)
{
    struct arena *const arena = sheet->resources->arena;
    if (!sort_rows(sheet, rows, table, error))
        return false;
    const uint32_t count = table->count, columns = table->column_count;
    if (!(table->knots = arena_alloc(arena, count, columns * sizeof(struct knot), error)) ||
        !(table->knots_before = arena_alloc(arena, count + 1, sizeof(uint32_t), error)))
        return false;

    for (uint32_t column = 0; column < columns; column++) {
        struct knot *const knots = table->knots + (size_t)column * count;
        for (uint32_t i = 0; i < count; i++)
            knots[i] = (struct knot){rows[i].radius, rows[i].values[column]};
        for (uint32_t i = 0; i + 1 < count; i++)
            knots[i].c1 = interval_after(&knots[i]).slope;
        if (interpolation == INTERPOLATION_PCHIP && count > 2)
            fit_pchip(knots, count);
        for (uint32_t i = 0; i < count; i++)
            if (!isfinite(knots[i].c1) || !isfinite(knots[i].c2) || !isfinite(knots[i].c3) ||
                !isfinite(knots[i].radius - knots[0].radius))
                return fail_on_line(error, &sheet->input, rows[i].line,
                                    "the profile is too steep or too wide here to interpolate in "
                                    "doubles. Use other units for the radius or the value.");
    }
    build_index(table);
    return true;
}
