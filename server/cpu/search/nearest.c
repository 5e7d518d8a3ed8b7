#include "cpu/search/nearest.h"

#include <string.h>

#include "radial/inside.h"
#include "radial/nearest.h"

/* Where a patch has many sites, it is halved for as long as that leaves each part fewer. */
enum { FEW_SITES = 6, PART_COLUMNS = 8, PART_SAMPLES = 32 };

struct finder {
    const struct scene *scene;
    bool second;
    bool is_first_list; /* so the samples have no values yet */
    uint32_t columns;   /* of the patch */
    struct sample_batch *batch;
    alignas(64) double xs[PATCH_COLUMNS], ys[PATCH_ROWS]; /* where its samples lie */
    alignas(64) double distance2[BATCH];
};

/* A rectangle of the patch's samples. */
struct subpatch {
    uint32_t left, top, columns, rows;
};

/* In the loops over samples, `kind` and `second` are constants and the site is a copy, so that each
 * use is a loop with no branch. A point is an edge's `from`. */
HOST_DEVICE struct edge copy_site(const struct source *source, enum source_kind kind, uint32_t site)
{
    return kind == SOURCE_SHAPE ? source->sites.edges[site]
                                : (struct edge){source->sites.points[site]};
}

HOST_DEVICE struct point copy_offset(const struct source *source, enum source_kind kind,
                                     const struct edge *copy, double x, double y)
{
    const struct point place = {x, y};
    return kind == SOURCE_SHAPE ? edge_offset(source, copy, place)
                                : point_offset(source, copy->from, place);
}

HOST_DEVICE struct nearest get_nearest(const struct finder *finder, size_t i)
{
    const struct sample_batch *const batch = finder->batch;
    return (struct nearest){
        finder->distance2[i], batch->index[i], {batch->dx[i], batch->dy[i]}, batch->second2[i]};
}

HOST_DEVICE void set_nearest(struct finder *finder, size_t i, struct nearest best, bool second)
{
    struct sample_batch *const batch = finder->batch;
    finder->distance2[i] = best.distance2, batch->index[i] = best.index;
    batch->dx[i] = best.offset.x, batch->dy[i] = best.offset.y;
    if (second)
        batch->second2[i] = best.second2;
}

/* Offers a site to the part's samples. The constant `is_first` says that they have had none. */
HOST_DEVICE void offer_site(const struct scene *scene, enum source_kind kind, bool second,
                            bool is_first, uint32_t site, struct subpatch part,
                            struct finder *finder)
{
    const struct source *const source = &scene->source;
    const struct edge copy = copy_site(source, kind, site);
    const size_t columns = part.columns;
    const double *const xs = finder->xs + part.left;
    /* A point's offset along x is the same in every row. */
    alignas(64) double across[PATCH_COLUMNS];
    FOR_EACH (i, kind == SOURCE_POINTS ? columns : 0)
        across[i] = copy_offset(source, kind, &copy, xs[i], 0).x;

    for (size_t row = part.top; row < part.top + part.rows; row++) {
        const size_t first = row * finder->columns + part.left;
        const double y = finder->ys[row];
        FOR_EACH (i, columns) {
            const struct point found = copy_offset(source, kind, &copy, xs[i], y);
            const struct point offset = {kind == SOURCE_POINTS ? across[i] : found.x, found.y};
            const struct nearest old = is_first ? nearest_none() : get_nearest(finder, first + i);
            set_nearest(finder, first + i, nearest_offer(scene, old, site, offset, second), second);
        }
    }
}

HOST_DEVICE void offer_each(struct finder *finder, enum source_kind kind, bool second,
                            struct subpatch part, const struct site_list *list)
{
    const struct scene scene = *finder->scene;
    for (uint32_t k = 0; k < list->count; k++) {
        if (k == 0 && finder->is_first_list)
            offer_site(&scene, kind, second, true, list->sites[k], part, finder);
        else
            offer_site(&scene, kind, second, false, list->sites[k], part, finder);
    }
}

VECTORISED
static void offer_list(struct finder *finder, struct subpatch part, const struct site_list *list)
{
    if (list->count == 0 && finder->is_first_list)
        for (size_t row = part.top; row < part.top + part.rows; row++)
            for (size_t i = part.left; i < part.left + part.columns; i++)
                set_nearest(finder, row * finder->columns + i, nearest_none(), true);
    else if (finder->scene->source.kind == SOURCE_SHAPE)
        offer_each(finder, SOURCE_SHAPE, false, part, list);
    else if (finder->second)
        offer_each(finder, SOURCE_POINTS, true, part, list);
    else
        offer_each(finder, SOURCE_POINTS, false, part, list);
}

static struct bounds part_bounds(const struct finder *finder, struct subpatch part)
{
    return (struct bounds){
        {finder->xs[part.left], finder->ys[part.top]},
        {finder->xs[part.left + part.columns - 1], finder->ys[part.top + part.rows - 1]}};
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
static void filter_list(const struct finder *finder, struct subpatch part,
                        const struct site_list *list, struct site_list *restrict kept)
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

static void offer_by_halves(struct finder *finder,
                            struct subpatch part, /* NOLINT(misc-no-recursion) */
                            const struct site_list *list)
{
    if (list->count <= FEW_SITES || part.columns * part.rows <= PART_SAMPLES) {
        offer_list(finder, part, list);
        return;
    }
    struct subpatch halves[2] = {part, part};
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

/* Lists the search's next sites, up to `most`. */
HOST_DEVICE void list_sites(struct search *search, const struct source *source, uint32_t most,
                            struct site_list *list)
{
    uint32_t count = 0;
    while (count < most && !search_is_done(search))
        count += search_step(search, source, &list->sites[count]);
    list->count = count;
}

/* Where sites are sparse, one search of the tree serves several patches in a row. Once it finds too
 * many, `shared` stays empty for the rest of the strip. */
HOST_DEVICE void update_shared(const struct finder *finder, const struct patch *patch,
                               struct site_list *shared)
{
    enum { SHARED_COLUMNS = 4 * PATCH_COLUMNS, SHARED_SITES = 64 };
    if (patch->across > 0 || patch->left % SHARED_COLUMNS != 0 ||
        (patch->left > 0 && shared->count == 0))
        return;
    const struct scene *const scene = finder->scene;
    const struct patch last = {MIN(patch->left + SHARED_COLUMNS, scene->x.count) - 1,
                               .across = scene->samples - 1};
    const struct bounds bounds = {{finder->xs[0], finder->ys[0]},
                                  {patch_x(scene, &last, 0), finder->ys[patch->rows - 1]}};
    struct search search = search_begin(&scene->source, bounds, finder->second);
    list_sites(&search, &scene->source, SHARED_SITES, shared);
    if (!search_is_done(&search))
        shared->count = 0;
}

VECTORISED
bool find_nearest(const struct scene *scene, const struct patch *patch, struct site_list *shared,
                  const struct cancel_token *cancel, struct sample_batch *batch)
{
    struct finder finder;
    finder.scene = scene, finder.second = (scene->reads & READS_SECOND) != 0;
    finder.columns = patch->columns, finder.batch = batch;
    finder.is_first_list = true;
    for (uint32_t i = 0; i < PATCH_COLUMNS; i++)
        finder.xs[i] = patch_x(scene, patch, i);
    for (uint32_t i = 0; i < PATCH_ROWS; i++)
        finder.ys[i] = patch_y(scene, patch, i);
    const size_t count = batch->count;
    FOR_EACH (i, count)
        batch->sign[i] = 1;

    const struct subpatch all = {0, 0, patch->columns, patch->rows};
    struct site_list list;
    update_shared(&finder, patch, shared);
    if (shared->count > 0) {
        filter_list(&finder, all, shared, &list);
        offer_by_halves(&finder, all, &list);
        return true;
    }
    struct search search = search_begin(&scene->source, part_bounds(&finder, all), finder.second);
    do {
        list_sites(&search, &scene->source, LIST_SITES, &list);
        offer_by_halves(&finder, all, &list);
        finder.is_first_list = false;
    } while (!search_is_done(&search) && !is_cancelled(cancel));
    return search_is_done(&search);
}

static struct sample_axis window_columns(const struct scene *scene)
{
    return (struct sample_axis){scene->x.first, scene->x.count, scene->samples};
}

void find_inside(const struct scene *scene, const struct patch *strip, uint32_t *bits)
{
    const struct source *const source = &scene->source;
    const struct box_tree *const tree = &source->sites.tree;
    const struct sample_axis columns = window_columns(scene);
    const size_t words = inside_words(&columns);
    memset(bits, 0, strip->rows * words * sizeof *bits);
    double ys[PATCH_ROWS] = {0};
    for (uint32_t row = 0; row < strip->rows; row++)
        ys[row] = patch_y(scene, strip, row);

    for (uint32_t node = source->sites.ring_edge_count > 0; node != 0;) {
        const struct bounds *const box = &tree->boxes[node];
        const bool enter = box->min.y <= ys[strip->rows - 1] && box->max.y > ys[0];
        const uint32_t end = enter && is_leaf(tree, node) ? leaf_start(tree, node + 1) : 0;
        for (uint32_t i = leaf_start(tree, node); i < end; i++) {
            const uint32_t site = tree->order[i];
            for (uint32_t row = 0; row < strip->rows && site < source->sites.ring_edge_count;
                 row++) {
                const uint32_t sample =
                    flipped_sample(&columns, &source->sites.edges[site], ys[row]);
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
