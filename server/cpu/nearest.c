#include "cpu/nearest.h"

#include <string.h>

#include "radial/inside.h"
#include "radial/nearest.h"

/* Where a patch has many sites, it is halved for as long as that leaves each part fewer. */
enum { LIST_SITES = 256, FEW_SITES = 6, PART_COLUMNS = 8, PART_SAMPLES = 32 };

struct finder {
    const struct scene *scene;
    bool second;
    uint32_t columns; /* of the patch */
    struct sample_batch *batch;
    alignas(64) double distance2[BATCH];
};

/* A rectangle of the patch's samples. */
struct part {
    uint32_t left, top, columns, rows;
};

struct site_list {
    uint32_t count;
    uint32_t sites[LIST_SITES];
};

/* In the loops over samples, `kind` and `second` are constants and the site is a copy, so that each
 * use is a loop with no branch. A point is an edge's `from`. */
HOST_DEVICE struct edge copy_site(const struct source *source, enum source_kind kind, uint32_t site)
{
    return kind == SOURCE_SHAPE ? source->edges[site] : (struct edge){source->points[site]};
}

HOST_DEVICE struct point copy_offset(const struct source *source, enum source_kind kind,
                                     const struct edge *copy, double x, double y)
{
    const struct point place = {x, y};
    return kind == SOURCE_SHAPE ? edge_offset(source, copy, place)
                                : point_offset(source, copy->from, place);
}

/* Offers a site to `count` samples from `first` on. */
HOST_DEVICE void offer_site(const struct scene *scene, enum source_kind kind, bool second,
                            uint32_t site, size_t first, size_t count,
                            struct sample_batch *restrict batch, double *restrict distance2)
{
    const struct edge copy = copy_site(&scene->source, kind, site);
    for (size_t i = first; i < first + count; i++) {
        const struct point offset =
            copy_offset(&scene->source, kind, &copy, batch->column[i], batch->row[i]);
        const struct nearest old = {
            distance2[i], batch->index[i], {batch->dx[i], batch->dy[i]}, batch->second2[i]};
        const struct nearest best = nearest_offer(scene, old, site, offset, second);
        distance2[i] = best.distance2, batch->index[i] = best.index;
        batch->dx[i] = best.offset.x, batch->dy[i] = best.offset.y;
        if (second)
            batch->second2[i] = best.second2;
    }
}

VECTORISED
static void offer_list(struct finder *finder, struct part part, const struct site_list *list)
{
    const struct scene scene = *finder->scene;
    const uint32_t run_rows = part.columns == finder->columns ? part.rows : 1;
    const size_t count = (size_t)run_rows * part.columns;
    for (uint32_t k = 0; k < list->count; k++) {
        for (uint32_t row = part.top; row < part.top + part.rows; row += run_rows) {
            const size_t first = (size_t)row * finder->columns + part.left;
            const uint32_t site = list->sites[k];
            if (scene.source.kind == SOURCE_SHAPE)
                offer_site(&scene, SOURCE_SHAPE, false, site, first, count, finder->batch,
                           finder->distance2);
            else if (finder->second)
                offer_site(&scene, SOURCE_POINTS, true, site, first, count, finder->batch,
                           finder->distance2);
            else
                offer_site(&scene, SOURCE_POINTS, false, site, first, count, finder->batch,
                           finder->distance2);
        }
    }
}

static struct bounds part_bounds(const struct finder *finder, struct part part)
{
    const struct sample_batch *const batch = finder->batch;
    const size_t first = (size_t)part.top * finder->columns + part.left;
    const size_t last = first + (size_t)(part.rows - 1) * finder->columns + part.columns - 1;
    return (struct bounds){{batch->column[first], batch->row[first]},
                           {batch->column[last], batch->row[last]}};
}

/* For each site, its distance from each corner. */
HOST_DEVICE void measure_corners(const struct source *shared, enum source_kind kind,
                                 const struct bounds *bounds, const struct site_list *list,
                                 double (*restrict distance2)[4])
{
    const struct source source = *shared;
    const double x[4] = {bounds->min.x, bounds->max.x, bounds->min.x, bounds->max.x};
    const double y[4] = {bounds->min.y, bounds->min.y, bounds->max.y, bounds->max.y};
    for (uint32_t k = 0; k < list->count; k++) {
        const struct edge copy = copy_site(&source, kind, list->sites[k]);
        FOR_EACH (i, 4)
            distance2[k][i] =
                scaled_distance2(&source, copy_offset(&source, kind, &copy, x[i], y[i]));
    }
}

/* Tries at the middle of `bounds` the two sites that its opposite corners show to be near it. */
HOST_DEVICE struct near_sites near_in_list(const struct finder *finder, const struct bounds *bounds,
                                           const struct site_list *list, double (*distance2)[4])
{
    double least = INFINITY, next_least = INFINITY;
    uint32_t best = 0, next = 0;
    for (uint32_t k = 0; k < list->count; k++) {
        const double sum = distance2[k][0] + distance2[k][3];
        next = sum < least ? best : sum < next_least ? k : next;
        next_least = MIN(MAX(sum, least), next_least);
        best = sum < least ? k : best;
        least = MIN(sum, least);
    }
    const struct source *const source = &finder->scene->source;
    struct near_sites near = near_sites_none();
    near_sites_try(&near, source, list->sites[best], middle_of(bounds), finder->second);
    if (next != best)
        near_sites_try(&near, source, list->sites[next], middle_of(bounds), finder->second);
    return near;
}

/* Keeps those of `list` that can be its nearest, or its second, somewhere in the part. */
VECTORISED
static void filter_list(const struct finder *finder, struct part part, const struct site_list *list,
                        struct site_list *restrict kept)
{
    const struct source *const source = &finder->scene->source;
    const struct bounds bounds = part_bounds(finder, part);
    double distance2[LIST_SITES][4];
    if (source->kind == SOURCE_SHAPE)
        measure_corners(source, SOURCE_SHAPE, &bounds, list, distance2);
    else
        measure_corners(source, SOURCE_POINTS, &bounds, list, distance2);

    const struct near_sites near = near_in_list(finder, &bounds, list, distance2);
    const struct site_filter filter = site_filter_of(source, bounds, &near);
    uint32_t count = 0;
    for (uint32_t k = 0; k < list->count; k++) {
        bool counts = false;
        for (int i = 0; i < 4; i++)
            counts |= distance2[k][i] <= filter.limits[i];
        kept->sites[count] = list->sites[k];
        count += counts;
    }
    kept->count = count;
}

static void offer_by_halves(struct finder *finder, struct part part, /* NOLINT(misc-no-recursion) */
                            const struct site_list *list)
{
    if (list->count <= FEW_SITES || part.columns * part.rows <= PART_SAMPLES) {
        offer_list(finder, part, list);
        return;
    }
    struct part halves[2] = {part, part};
    if (part.columns > MAX(part.rows, PART_COLUMNS)) {
        halves[0].columns = ROUND_UP(part.columns / 2, PART_COLUMNS);
        halves[1].left += halves[0].columns, halves[1].columns -= halves[0].columns;
    } else {
        halves[0].rows = part.rows / 2;
        halves[1].top += halves[0].rows, halves[1].rows -= halves[0].rows;
    }
    for (int i = 0; i < 2; i++) {
        struct site_list kept;
        filter_list(finder, halves[i], list, &kept);
        offer_by_halves(finder, halves[i], &kept);
    }
}

VECTORISED
bool find_nearest(const struct scene *scene, const struct patch *patch,
                  const struct cancel_token *cancel, struct sample_batch *batch)
{
    struct finder finder;
    finder.scene = scene, finder.second = (scene->reads & READS_SECOND) != 0;
    finder.columns = patch->columns, finder.batch = batch;
    const struct nearest none = nearest_none();
    const size_t count = batch->count;
    FOR_EACH (i, count) {
        finder.distance2[i] = none.distance2, batch->index[i] = none.index;
        batch->dx[i] = none.offset.x, batch->dy[i] = none.offset.y;
        batch->second2[i] = none.second2, batch->sign[i] = 1;
    }

    const struct part all = {0, 0, patch->columns, patch->rows};
    struct search search = search_begin(&scene->source, part_bounds(&finder, all), finder.second);
    while (!search_is_done(&search) && !is_cancelled(cancel)) {
        struct site_list list;
        for (list.count = 0; list.count < LIST_SITES && !search_is_done(&search);)
            list.count += search_step(&search, &scene->source, &list.sites[list.count]);
        offer_by_halves(&finder, all, &list);
    }
    return search_is_done(&search);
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
