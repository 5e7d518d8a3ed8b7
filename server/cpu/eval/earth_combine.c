/* The pairs of a sample and a point whose chord is within reach are gathered, and the formula is
 * evaluated for a full batch of them at a time. So the work follows the pairs that count, whether a
 * point reaches one pixel or all of them. */
#include "cpu/eval/earth_combine.h"

#include "cpu/search/earth.h"
#include "radial/combine.h"
#include "radial/earth/search.h"

struct pair_batch {
    const struct scene *scene;
    const struct patch *patch;
    struct interpreter *interpreter;
    struct sample_batch *batch; /* counts the pairs, and has each point's index */
    double *totals;

    /* The meridians of the patch's columns, side by side. */
    alignas(64) double cosines[PATCH_COLUMNS], sines[PATCH_COLUMNS];
    struct parallel parallels[PATCH_ROWS];
    /* Each pair's sample, and its chord from the point. */
    alignas(64) int32_t columns[BATCH], rows[BATCH];
    alignas(64) double x[BATCH], y[BATCH], z[BATCH];
    bool has_total[BATCH]; /* for each of the patch's samples */
};

VECTORISED
static void evaluate_pairs(struct pair_batch *pairs)
{
    const struct scene *const scene = pairs->scene;
    struct sample_batch *const batch = pairs->batch;
    const size_t count = batch->count;
    FOR_EACH (i, count) {
        const struct parallel *const parallel = &pairs->parallels[pairs->rows[i]];
        const struct point offset = surface_offset(
            (struct meridian){0, pairs->cosines[pairs->columns[i]],
                              pairs->sines[pairs->columns[i]]},
            (struct parallel){0, parallel->cosine, parallel->sine, parallel->radius, parallel->z},
            (struct xyz){pairs->x[i], pairs->y[i], pairs->z[i]});
        batch->dx[i] = offset.x, batch->dy[i] = offset.y, batch->sign[i] = 1;
    }
    for (size_t i = 0; (scene->reads & READS_PLACE) != 0 && i < count; i++) {
        batch->column[i] = patch_x(scene, pairs->patch, (uint32_t)pairs->columns[i]);
        batch->row[i] = patch_y(scene, pairs->patch, (uint32_t)pairs->rows[i]);
    }

    alignas(64) double values[TAPE_MAX_RESULTS * BATCH];
    interpret(pairs->interpreter, scene, batch, true, values);
    for (size_t i = 0; i < count; i++) {
        if (!is_in_reach(scene, batch->dx[i], batch->dy[i]))
            continue;
        const size_t at =
            (size_t)pairs->rows[i] * pairs->patch->columns + (size_t)pairs->columns[i];
        for (size_t c = 0; c < scene->result_count; c++)
            pairs->totals[c * BATCH + at] =
                combine_add(scene->source.combine, pairs->totals[c * BATCH + at],
                            values[c * BATCH + i], !pairs->has_total[at]);
        pairs->has_total[at] = true;
    }
    batch->count = 0;
}

/* Adds the samples of one row from the first to the last that the point may reach. */
HOST_DEVICE void add_row_pairs(struct pair_batch *pairs, const struct earth_point *point,
                               size_t row, double limit2)
{
    const struct xyz place = point->place;
    const double radius = pairs->parallels[row].radius, z = pairs->parallels[row].z - place.z;
    if (z * z > limit2)
        return;
    uint32_t reached = 0;
    for (uint32_t i = 0; i < PATCH_COLUMNS; i++) {
        const double x = radius * pairs->cosines[i] - place.x,
                     y = radius * pairs->sines[i] - place.y;
        reached |= (uint32_t)(x * x + y * y + z * z <= limit2) << i;
    }
    reached &= UINT32_MAX >> (32 - pairs->patch->columns);
    if (reached == 0)
        return;

    const size_t first = trailing_zeros(reached), count = 32 - __builtin_clz(reached) - first;
    if (pairs->batch->count + count > BATCH)
        evaluate_pairs(pairs);
    const size_t at = pairs->batch->count;
    FOR_EACH (i, count) {
        pairs->columns[at + i] = (int32_t)(first + i), pairs->rows[at + i] = (int32_t)row;
        pairs->x[at + i] = radius * pairs->cosines[first + i] - place.x;
        pairs->y[at + i] = radius * pairs->sines[first + i] - place.y;
        pairs->z[at + i] = z;
        pairs->batch->index[at + i] = point->index;
    }
    pairs->batch->count += count;
}

_Static_assert(PATCH_COLUMNS <= 32, "a row has a bit for each sample");

VECTORISED
bool combine_points_on_earth(struct interpreter *interpreter, const struct scene *scene,
                             const struct patch *patch, const struct cancel_token *cancel,
                             struct sample_batch *batch, double *results)
{
    const struct source *const source = &scene->source;
    const struct patch_grid grid = patch_grid_of(scene, patch);
    struct pair_batch pairs = {scene, patch, interpreter, batch, results};
    for (size_t i = 0; i < patch->columns; i++) {
        pairs.cosines[i] = grid.meridians[i].cosine;
        pairs.sines[i] = grid.meridians[i].sine;
    }
    for (size_t row = 0; row < patch->rows; row++)
        pairs.parallels[row] = grid.parallels[row];
    FOR_EACH (i, (size_t)scene->result_count * BATCH)
        results[i] = combine_none(source->combine);

    const struct ball ball =
        ball_round(grid.meridians, patch->columns, grid.parallels, patch->rows);
    const struct earth_tree *const tree = &source->sites.earth.tree;
    struct reach_walk walk = reach_walk_begin(tree, ball.centre, ball.radius + source->reach);
    const double limit2 = chord2_within(source->reach);
    batch->count = 0;
    for (const struct earth_point *point; (point = reach_walk_next(&walk, tree)) != NULL;) {
        if (is_cancelled(cancel))
            return false;
        for (size_t row = 0; row < patch->rows; row++)
            add_row_pairs(&pairs, point, row, limit2);
    }
    if (batch->count > 0)
        evaluate_pairs(&pairs);
    blank_beyond_poles(scene, patch, results);
    return true;
}
