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
    struct sample_batch *batch; /* has the pairs */
    double *totals;
    const struct parallel *parallels;
    alignas(64) double cosines[PATCH_COLUMNS + BATCH_STEP],
        sines[PATCH_COLUMNS + BATCH_STEP]; /* of the meridians */
    uint32_t samples[BATCH];               /* for each pair, which of the patch's samples it has */
    bool has_total[BATCH];                 /* for each of those */
};

static void evaluate_pairs(struct pair_batch *pairs)
{
    const struct scene scene = *pairs->scene;
    struct sample_batch *const batch = pairs->batch;
    for (size_t i = 0; (scene.reads & READS_PLACE) != 0 && i < batch->count; i++) {
        batch->column[i] = patch_x(&scene, pairs->patch, pairs->samples[i] % pairs->patch->columns);
        batch->row[i] = patch_y(&scene, pairs->patch, pairs->samples[i] / pairs->patch->columns);
    }
    alignas(64) double values[TAPE_MAX_RESULTS * BATCH];
    interpret(pairs->interpreter, pairs->scene, batch, true, values);
    for (size_t i = 0; i < batch->count; i++) {
        if (!is_in_reach(&scene, batch->dx[i], batch->dy[i]))
            continue;
        const size_t at = pairs->samples[i];
        for (size_t c = 0; c < scene.result_count; c++)
            pairs->totals[c * BATCH + at] =
                combine_add(scene.source.combine, pairs->totals[c * BATCH + at],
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
    const struct parallel parallel = pairs->parallels[row];
    const double radius = parallel.radius, z = parallel.z - place.z;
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
    if (pairs->batch->count + count + BATCH_STEP > BATCH)
        evaluate_pairs(pairs);
    struct sample_batch *const batch = pairs->batch;
    const size_t at = batch->count;
    const uint32_t sample = (uint32_t)(row * pairs->patch->columns + first);
    const double index = point->index;
    /* Whole vectors are quicker than a scalar tail, and the next pairs overwrite the excess. */
    FOR_EACH (i, ROUND_UP(count, BATCH_STEP)) {
        const double cosine = pairs->cosines[first + i], sine = pairs->sines[first + i];
        const struct point offset =
            surface_offset((struct meridian){0, cosine, sine}, parallel,
                           (struct xyz){radius * cosine - place.x, radius * sine - place.y, z});
        batch->dx[at + i] = offset.x, batch->dy[at + i] = offset.y;
        batch->sign[at + i] = 1, batch->index[at + i] = index;
        pairs->samples[at + i] = sample + (uint32_t)i;
    }
    batch->count += count;
}

_Static_assert(PATCH_COLUMNS <= 32, "a row has a bit for each sample");

VECTORISED
bool combine_points_on_earth(struct interpreter *interpreter, const struct scene *scene,
                             const struct patch *patch, const struct cancel_token *cancel,
                             struct sample_batch *batch, double *results)
{
    const struct source *const source = &scene->source;
    const struct patch_grid grid = patch_grid_of(scene, patch);
    struct pair_batch pairs = {scene, patch, interpreter, batch, results, grid.parallels};
    for (size_t i = 0; i < patch->columns; i++) {
        pairs.cosines[i] = grid.meridians[i].cosine;
        pairs.sines[i] = grid.meridians[i].sine;
    }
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
