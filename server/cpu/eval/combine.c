#include "cpu/eval/combine.h"

#include "radial/combine.h"

/* One axis of a patch, as one point sees it. */
struct reached {
    uint32_t first, count; /* from the first to the last sample that the point may reach */
    double places[PATCH_COLUMNS], offsets[PATCH_COLUMNS];
};

/* `unit` is the axis: 1, 0 or 0, 1. */
HOST_DEVICE void find_reached(const struct scene *scene, struct point unit, double place,
                              double period, uint32_t count, struct reached *axis)
{
    uint32_t bits = 0;
    for (uint32_t i = 0; i < count; i++) {
        const double offset = axis->offsets[i] = wrap_offset(axis->places[i] - place, period);
        bits |= (uint32_t)is_in_reach(scene, offset * unit.x, offset * unit.y) << i;
    }
    axis->first = bits != 0 ? (uint32_t)__builtin_ctz(bits) : 0;
    axis->count = bits != 0 ? 32 - (uint32_t)__builtin_clz(bits) - axis->first : 0;
}

_Static_assert(PATCH_COLUMNS <= 32 && PATCH_ROWS <= PATCH_COLUMNS,
               "an axis has a bit for each sample");

HOST_DEVICE void fill_batch(const struct scene *scene, const struct reached *xs,
                            const struct reached *ys, uint32_t point, struct sample_batch *batch)
{
    const size_t columns = xs->count;
    batch->count = columns * ys->count;
    for (size_t row = 0; row < ys->count; row++) {
        FOR_EACH (i, columns) {
            batch->dx[row * columns + i] = xs->offsets[xs->first + i];
            batch->dy[row * columns + i] = ys->offsets[ys->first + row];
        }
        FOR_EACH (i, scene->reads & READS_PLACE ? columns : 0) {
            batch->column[row * columns + i] = xs->places[xs->first + i];
            batch->row[row * columns + i] = ys->places[ys->first + row];
        }
    }
    FOR_EACH (i, batch->count) {
        batch->index[i] = point;
        batch->sign[i] = 1;
    }
}

/* Adds one row of the batch, from its sample `from`, to `totals`. */
HOST_DEVICE void add_row(const struct scene *shared, const struct sample_batch *batch, size_t from,
                         size_t count, const double *values, double *totals, double *counts)
{
    const struct scene scene = *shared;
    for (size_t c = 0; c < scene.result_count; c++) {
        FOR_EACH (i, count) {
            const size_t at = c * BATCH + i;
            const bool reached = is_in_reach(&scene, batch->dx[from + i], batch->dy[from + i]);
            const double total =
                combine_add(scene.source.combine, totals[at], values[from + at], counts[at] == 0);
            totals[at] = reached ? total : totals[at];
            counts[at] += reached ? 1.0 : 0.0;
        }
    }
}

/* The formula is evaluated only in the part of the patch that lies in the square of a point's
 * reach. */
VECTORISED
bool combine_points(struct interpreter *interpreter, const struct scene *scene,
                    const struct patch *patch, const struct cancel_token *cancel,
                    struct sample_batch *batch, double *results)
{
    const struct source *const source = &scene->source;
    alignas(64) double values[TAPE_MAX_RESULTS * BATCH], counts[TAPE_MAX_RESULTS * BATCH];
    const double none = combine_none(source->combine);
    FOR_EACH (i, (size_t)scene->result_count * BATCH) {
        results[i] = none;
        counts[i] = 0;
    }
    struct reached xs, ys;
    patch_places(scene, patch, xs.places, ys.places);

    const uint32_t bin = bin_at(&source->bins, scene->x.first + patch->left / scene->samples,
                                scene->y.first + patch->top / scene->samples);
    for (uint32_t k = source->bins.starts[bin]; k < source->bins.starts[bin + 1]; k++) {
        const uint32_t index = source->bins.entries[k];
        const struct point point = source->sites.points[index];
        find_reached(scene, (struct point){0, 1}, point.y, source->period.y, patch->rows, &ys);
        if (ys.count > 0)
            find_reached(scene, (struct point){1, 0}, point.x, source->period.x, patch->columns,
                         &xs);
        if (ys.count == 0 || xs.count == 0)
            continue;
        fill_batch(scene, &xs, &ys, index, batch);
        interpret(interpreter, scene, batch, true, values);
        for (size_t row = 0; row < ys.count; row++) {
            const size_t at = (ys.first + row) * patch->columns + xs.first;
            add_row(scene, batch, row * xs.count, xs.count, values, results + at, counts + at);
        }
        if (is_cancelled(cancel))
            return false;
    }
    return true;
}
