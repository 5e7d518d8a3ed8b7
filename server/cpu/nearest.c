#include "cpu/nearest.h"

#include <string.h>

#include "radial/inside.h"
#include "radial/nearest.h"

/* `kind` and `second` are constants, so that each use is a loop with no branch. */
HOST_DEVICE void offer_to_all(const struct scene *shared, enum source_kind kind, bool second,
                              uint32_t site, struct sample_batch *restrict batch,
                              double *restrict distance2)
{
    const struct scene scene = *shared;
    const struct edge edge =
        kind == SOURCE_SHAPE ? scene.source.edges[site] : (struct edge){scene.source.points[site]};
    const size_t count = batch->count;
    for (size_t i = 0; i < count; i++) {
        const struct point place = {batch->column[i], batch->row[i]};
        const struct point offset = kind == SOURCE_SHAPE
                                        ? edge_offset(&scene.source, &edge, place)
                                        : point_offset(&scene.source, edge.from, place);
        const struct nearest old = {
            distance2[i], batch->index[i], {batch->dx[i], batch->dy[i]}, batch->second2[i]};
        const struct nearest best = nearest_offer(&scene, old, site, offset, second);
        distance2[i] = best.distance2, batch->index[i] = best.index;
        batch->dx[i] = best.offset.x, batch->dy[i] = best.offset.y;
        if (second)
            batch->second2[i] = best.second2;
    }
}

VECTORISED
bool find_nearest(const struct scene *scene, const struct cancel_token *cancel,
                  struct sample_batch *batch)
{
    const size_t count = batch->count;
    const bool second = (scene->reads & READS_SECOND) != 0;
    const struct nearest none = nearest_none();
    alignas(64) double distance2[BATCH];
    FOR_EACH (i, count) {
        distance2[i] = none.distance2, batch->index[i] = none.index;
        batch->dx[i] = none.offset.x, batch->dy[i] = none.offset.y;
        batch->second2[i] = none.second2, batch->sign[i] = 1;
    }

    const struct bounds patch = {{batch->column[0], batch->row[0]},
                                 {batch->column[count - 1], batch->row[count - 1]}};
    for (struct search search = search_begin(&scene->source, patch, second);
         !search_is_done(&search);) {
        uint32_t site = 0;
        if (!search_step(&search, &scene->source, &site))
            continue;
        if (scene->source.kind == SOURCE_SHAPE)
            offer_to_all(scene, SOURCE_SHAPE, false, site, batch, distance2);
        else if (second)
            offer_to_all(scene, SOURCE_POINTS, true, site, batch, distance2);
        else
            offer_to_all(scene, SOURCE_POINTS, false, site, batch, distance2);
        if (is_cancelled(cancel))
            return false;
    }
    return true;
}

static struct sample_axis window_columns(const struct scene *scene)
{
    return (struct sample_axis){scene->x.first, scene->x.count, scene->samples};
}

void find_inside(const struct scene *scene, const struct patch *strip, uint32_t *bits)
{
    const struct source *const source = &scene->source;
    const struct box_tree *const tree = &source->tree;
    const struct sample_axis columns = window_columns(scene);
    const size_t words = inside_words(&columns);
    memset(bits, 0, strip->rows * words * sizeof *bits);
    double ys[PATCH_ROWS] = {0};
    for (uint32_t row = 0; row < strip->rows; row++)
        ys[row] = patch_y(scene, strip, row);

    for (uint32_t node = source->ring_edge_count > 0; node != 0;) {
        const struct bounds *const box = &tree->boxes[node];
        const bool enter = box->min.y <= ys[strip->rows - 1] && box->max.y > ys[0];
        const uint32_t end = enter && is_leaf(tree, node) ? leaf_start(tree, node + 1) : 0;
        for (uint32_t i = leaf_start(tree, node); i < end; i++) {
            const uint32_t site = tree->sites[i];
            for (uint32_t row = 0; row < strip->rows && site < source->ring_edge_count; row++) {
                const uint32_t sample = flipped_sample(&columns, &source->edges[site], ys[row]);
                if (sample < sample_count(&columns))
                    bits[row * words + sample / 32] ^= 1U << sample % 32;
            }
        }
        node = next_node(tree, node, enter);
    }
    for (uint32_t row = 0; row < strip->rows; row++)
        accumulate_flips(bits + row * words, (uint32_t)words);
}

VECTORISED
void read_inside(const struct scene *scene, const uint32_t *bits, const struct patch *patch,
                 struct sample_batch *batch)
{
    const struct sample_axis columns = window_columns(scene);
    for (size_t row = 0; row < patch->rows; row++) {
        const uint32_t *const words = bits + row * inside_words(&columns);
        double *const sign = batch->sign + row * patch->columns;
        /* With one sample to a pixel, a patch's row is one word, which is mostly all outside. */
        if (columns.samples == 1 && words[patch->left / 32] == 0)
            continue;
        for (uint32_t i = 0; i < patch->columns; i++)
            sign[i] =
                is_inside(words, (patch->left + i) * columns.samples + patch->across) ? -1 : 1;
    }
}

_Static_assert(PATCH_COLUMNS == 32, "read_inside() takes a patch's row for one word");
