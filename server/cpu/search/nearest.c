/* A patch gets its candidates from the tree, and is halved for as long as narrowing the list for
 * each half saves time. A block of samples then stays in registers while it tries the rest. Where a
 * list would cost more than a search for each sample, the samples are searched for instead. */
#include "cpu/search/nearest.h"

enum {
    BLOCK_COLUMNS = 8,
    BLOCK_ROWS = 4,
    BLOCK_SAMPLES = BLOCK_COLUMNS * BLOCK_ROWS,
    WITNESS_STEPS = 256, /* any site is a valid witness, and a nearer one only prunes more */
    STEPS_PER_GROUP = 6, /* a group in a patch's list costs about so many steps of a search */
    FEW_SITES = 3,
    SORTED_SITES = 12,
    MAX_ELONGATION = 20,
    SHARED_PATCHES = 6,
    SHARED_GROUPS = 24,
};

struct finder {
    const struct scene *scene;
    const struct cancel_token *cancel;
    struct candidate_scratch *scratch;
    struct sample_batch *batch;
    uint32_t columns;                                          /* of the patch */
    alignas(64) double xs[PATCH_COLUMNS], ys[TALL_PATCH_ROWS]; /* where its samples lie */
};

/* A rectangle of the patch's samples. */
struct subpatch {
    uint32_t left, top, columns, rows;
};

static struct bounds bounds_of(const struct finder *finder, struct subpatch part)
{
    return (struct bounds){
        {finder->xs[part.left], finder->ys[part.top]},
        {finder->xs[part.left + part.columns - 1], finder->ys[part.top + part.rows - 1]}};
}

HOST_DEVICE void store_nearest(struct sample_batch *batch, size_t i, struct nearest best,
                               bool second)
{
    batch->dx[i] = best.offset.x, batch->dy[i] = best.offset.y, batch->index[i] = best.index;
    if (second)
        batch->second2[i] = best.second2;
}

struct sample_block {
    alignas(64) double x[BLOCK_SAMPLES], y[BLOCK_SAMPLES];
    double distance2[BLOCK_SAMPLES], index[BLOCK_SAMPLES], dx[BLOCK_SAMPLES], dy[BLOCK_SAMPLES],
        second2[BLOCK_SAMPLES];
};

HOST_DEVICE struct nearest block_get(const struct sample_block *block, size_t i)
{
    return (struct nearest){
        block->distance2[i], block->index[i], {block->dx[i], block->dy[i]}, block->second2[i]};
}

HOST_DEVICE void block_set(struct sample_block *block, size_t i, struct nearest best)
{
    block->distance2[i] = best.distance2, block->index[i] = best.index;
    block->dx[i] = best.offset.x, block->dy[i] = best.offset.y, block->second2[i] = best.second2;
}

/* Copies the list's sites side by side. A short list is sorted by index on the way. */
HOST_DEVICE void list_sites(enum site_kind kind, struct candidates list,
                            struct candidate_scratch *scratch)
{
    struct listed_site *const listed = scratch->listed;
    size_t count = 0;
    for (size_t k = 0; k < list.count; k++) {
        const struct site_group *const group = &scratch->groups[list.entries[k].group];
        for (uint32_t lanes = list.entries[k].lanes; lanes != 0; lanes &= lanes - 1) {
            const struct listed_site next = {group->index[trailing_zeros(lanes)],
                                             group_site(group, trailing_zeros(lanes))};
            size_t at = count++;
            for (; list.site_count <= SORTED_SITES && at > 0 && listed[at - 1].index > next.index;
                 at--)
                listed[at] = listed[at - 1];
            listed[at].index = next.index, listed[at].site.from = next.site.from;
            if (kind == SITE_EDGE)
                listed[at] = next;
        }
    }
}

HOST_DEVICE struct nearest nearest_first(const struct source *source, enum site_kind kind,
                                         const struct listed_site *listed, struct point place)
{
    const struct point offset = offset_from(source, kind, &listed->site, place);
    return (struct nearest){scaled_distance2(source, offset), listed->index, offset, INFINITY};
}

/* `count` is at least 1. */
HOST_DEVICE void offer_to_block(const struct scene *scene, enum site_kind kind, bool second,
                                bool in_order, const struct listed_site *listed, size_t count,
                                struct sample_block *block)
{
    FOR_EACH (i, BLOCK_SAMPLES)
        block_set(
            block, i,
            nearest_first(&scene->source, kind, listed, (struct point){block->x[i], block->y[i]}));
    for (size_t k = 1; k < count; k++) {
        FOR_EACH (i, BLOCK_SAMPLES) {
            const struct point offset = offset_from(&scene->source, kind, &listed[k].site,
                                                    (struct point){block->x[i], block->y[i]});
            block_set(block, i,
                      nearest_offer_any(scene, block_get(block, i), listed[k].index, offset, second,
                                        in_order));
        }
    }
}

/* For a part that is at least a block wide and high. The last blocks may overlap those before. */
HOST_DEVICE void offer_in_blocks(const struct finder *finder, enum site_kind kind, bool second,
                                 bool in_order, struct subpatch part, size_t count)
{
    const struct scene scene = *finder->scene; /* a copy, which no store can change */
    struct sample_batch *const batch = finder->batch;
    const struct listed_site *const listed = finder->scratch->listed;
    const size_t stride = finder->columns;
    for (size_t down = 0; down < part.rows; down += BLOCK_ROWS) {
        for (size_t across = 0; across < part.columns; across += BLOCK_COLUMNS) {
            const size_t left = part.left + MIN(across, part.columns - BLOCK_COLUMNS);
            const size_t top = part.top + MIN(down, part.rows - BLOCK_ROWS);
            struct sample_block block;
            for (size_t row = 0; row < BLOCK_ROWS; row++)
                FOR_EACH (i, BLOCK_COLUMNS) {
                    block.x[row * BLOCK_COLUMNS + i] = finder->xs[left + i];
                    block.y[row * BLOCK_COLUMNS + i] = finder->ys[top + row];
                }
            offer_to_block(&scene, kind, second, in_order, listed, count, &block);
            for (size_t row = 0; row < BLOCK_ROWS; row++)
                FOR_EACH (i, BLOCK_COLUMNS)
                    store_nearest(batch, (top + row) * stride + left + i,
                                  block_get(&block, row * BLOCK_COLUMNS + i), second);
        }
    }
}

/* For a thinner part, whose samples are gathered into blocks one by one. */
HOST_DEVICE void offer_gathered(const struct finder *finder, enum site_kind kind, bool second,
                                struct subpatch part, size_t count)
{
    const struct scene scene = *finder->scene;
    uint32_t column = part.left, row = part.top;
    for (uint32_t rest = part.columns * part.rows; rest > 0; rest -= MIN(rest, BLOCK_SAMPLES)) {
        struct sample_block block;
        uint32_t places[BLOCK_SAMPLES];
        for (uint32_t i = 0; i < BLOCK_SAMPLES; i++) {
            block.x[i] = finder->xs[column], block.y[i] = finder->ys[row];
            places[i] = row * finder->columns + column;
            if (i + 1 < rest && ++column == part.left + part.columns)
                column = part.left, row++;
        }
        offer_to_block(&scene, kind, second, false, finder->scratch->listed, count, &block);
        for (uint32_t i = 0; i < BLOCK_SAMPLES; i++)
            store_nearest(finder->batch, places[i], block_get(&block, i), second);
    }
}

/* Most patches of a sparse source have so few candidates that one loop takes a sample through them
 * all. `count` is a constant, at most FEW_SITES. */
HOST_DEVICE void offer_few(const struct finder *finder, enum site_kind kind, bool second,
                           struct subpatch part, size_t count)
{
    const struct scene scene = *finder->scene;
    struct listed_site few[FEW_SITES];
    for (size_t k = 0; k < count; k++)
        few[k] = finder->scratch->listed[k];
    struct sample_batch *const batch = finder->batch;
    const size_t columns = part.columns;
    for (size_t row = part.top; row < part.top + part.rows; row++) {
        const size_t first = row * finder->columns + part.left;
        const double *const xs = finder->xs + part.left, y = finder->ys[row];
        FOR_EACH (i, columns) {
            const struct point place = {xs[i], y};
            struct nearest best = nearest_first(&scene.source, kind, &few[0], place);
#pragma GCC unroll 4
            for (size_t k = 1; k < count; k++)
                best = nearest_offer_any(&scene, best, few[k].index,
                                         offset_from(&scene.source, kind, &few[k].site, place),
                                         second, true);
            store_nearest(batch, first + i, best, second);
        }
    }
}

VECTORISED
static void offer_list(const struct finder *finder, struct subpatch part, struct candidates list)
{
    const size_t count = list.site_count;
    WITH_SITE_KIND(finder->scene, list_sites(kind, list, finder->scratch))
    if (count == 0) /* then the source has no sites, and the part is the whole patch */
        for (size_t i = 0; i < finder->batch->count; i++)
            store_nearest(finder->batch, i, nearest_none(), true);
    else if (count == 1)
        WITH_SITE_KIND(finder->scene, offer_few(finder, kind, second, part, 1))
    else if (count == 2)
        WITH_SITE_KIND(finder->scene, offer_few(finder, kind, second, part, 2))
    else if (count == FEW_SITES)
        WITH_SITE_KIND(finder->scene, offer_few(finder, kind, second, part, FEW_SITES))
    else if (part.columns < BLOCK_COLUMNS || part.rows < BLOCK_ROWS)
        WITH_SITE_KIND(finder->scene, offer_gathered(finder, kind, second, part, count))
    else if (count <= SORTED_SITES)
        WITH_SITE_KIND(finder->scene, offer_in_blocks(finder, kind, second, true, part, count))
    else
        WITH_SITE_KIND(finder->scene, offer_in_blocks(finder, kind, second, false, part, count))
}

/* Cuts a side in two. Halves keep to whole blocks where they can, and may overlap for that. */
static void halve_side(uint32_t block, uint32_t *first_count, uint32_t *second_start,
                       uint32_t *second_count)
{
    const uint32_t count = *first_count, unit = count > block ? block : 1;
    *first_count = ROUND_UP(count / 2, unit);
    *second_count = MAX(count - *first_count, unit);
    *second_start += count - *second_count;
}

/* Across the side that is the longer by the pitch. */
static void halve(const struct finder *finder, struct subpatch part, struct subpatch halves[2])
{
    const struct point scale = finder->scene->source.sites.scale;
    halves[0] = halves[1] = part;
    if (part.rows == 1 || (part.columns > 1 && part.columns * scale.x > part.rows * scale.y))
        halve_side(BLOCK_COLUMNS, &halves[0].columns, &halves[1].left, &halves[1].columns);
    else
        halve_side(BLOCK_ROWS, &halves[0].rows, &halves[1].top, &halves[1].rows);
}

/* Costs are in the time that it takes to offer one point to one sample. */
static bool narrowing_pays(const struct finder *finder, uint32_t samples, struct candidates list)
{
    enum { EDGE_WEIGHT = 3, CALL_COST = 900, GROUP_COST = 100 };
    const uint32_t weight = finder->scene->source.kind == SOURCE_SHAPE ? EDGE_WEIGHT : 1;
    return list.site_count > 1 &&
           (list.site_count - 1) * samples * weight >= CALL_COST + GROUP_COST * list.count * weight;
}

static void offer_by_halves(const struct finder *finder, struct subpatch part,
                            struct candidates list)
{
    const uint32_t samples = part.columns * part.rows;
    if (narrowing_pays(finder, samples, list))
        list = narrow_candidates(finder->scene, bounds_of(finder, part), list, finder->scratch);
    if (samples <= BLOCK_SAMPLES || !narrowing_pays(finder, samples / 2, list)) {
        offer_list(finder, part, list);
        return;
    }
    struct subpatch halves[2];
    halve(finder, part, halves);
    offer_by_halves(finder, halves[0], list);
    offer_by_halves(finder, halves[1], list);
}

static void search_each_sample(const struct finder *finder, struct subpatch part)
{
    for (uint32_t row = part.top; row < part.top + part.rows; row++) {
        for (uint32_t i = part.left; i < part.left + part.columns && !is_cancelled(finder->cancel);
             i++) {
            struct place_search search;
            search_place(finder->scene, (struct point){finder->xs[i], finder->ys[row]}, UINT32_MAX,
                         &search);
            store_nearest(finder->batch, row * finder->columns + i, search.best, true);
        }
    }
}

/* Whether the part is far longer, by the pitch, than it is wide and than its middle is from a site.
 * The four corners then let many sites pass that are nearest nowhere. */
static bool is_too_long(const struct finder *finder, struct subpatch part, double distance2)
{
    const struct point scale = finder->scene->source.sites.scale;
    const double width = part.columns * scale.x, height = part.rows * scale.y;
    const double length = MAX(width, height) / MAX_ELONGATION;
    return part.columns * part.rows > BLOCK_SAMPLES && length > MIN(width, height) &&
           length * length > distance2;
}

/* `distance2` is that of a sample nearby from its nearest site, or infinite if none is known. */
static void search_tree(const struct finder *finder, struct subpatch part, double distance2)
{
    const struct bounds bounds = bounds_of(finder, part);
    struct place_search middle;
    uint32_t steps = 0;
    if (!is_too_long(finder, part, distance2)) {
        steps = search_place(finder->scene, middle_of(&bounds), WITNESS_STEPS, &middle);
        distance2 = middle.witness2[1];
    }
    if (!is_too_long(finder, part, distance2)) {
        const struct site_filter filter =
            site_filter_of(&finder->scene->source, bounds, middle_of(&bounds), middle.witnesses);
        const uint32_t affordable = part.columns * part.rows * steps / STEPS_PER_GROUP;
        struct candidates list;
        if (collect_candidates(finder->scene, &filter, MIN(affordable, MAX_GROUPS), finder->scratch,
                               &list)) {
            offer_by_halves(finder, part, list);
            return;
        }
        if (affordable <= MAX_GROUPS) {
            search_each_sample(finder, part);
            return;
        }
    }
    struct subpatch halves[2];
    halve(finder, part, halves);
    search_tree(finder, halves[0], distance2);
    search_tree(finder, halves[1], distance2);
}

/* Once a shared list would be too long, the rest of the row does without. */
static void update_shared(const struct finder *finder, const struct patch *patch,
                          struct nearest_scratch *scratch)
{
    if (patch->left > 0 && (!scratch->is_sparse || patch->left < scratch->shared_end))
        return;
    const struct scene *const scene = finder->scene;
    const uint32_t columns =
        MIN(SHARED_PATCHES * patch->columns, scene->x.count * scene->samples - patch->left);
    const struct bounds bounds = {
        {finder->xs[0], finder->ys[0]},
        {patch_x(scene, patch, columns - 1), finder->ys[patch->rows - 1]}};
    struct place_search middle;
    search_place(scene, middle_of(&bounds), WITNESS_STEPS, &middle);
    const struct site_filter filter =
        site_filter_of(&scene->source, bounds, middle_of(&bounds), middle.witnesses);
    scratch->shared_end = patch->left + columns;
    scratch->is_sparse =
        collect_candidates(scene, &filter, SHARED_GROUPS, &scratch->candidates, &scratch->shared);
    if (scratch->is_sparse && scratch->shared.site_count > 1)
        scratch->shared = narrow_candidates(scene, bounds, scratch->shared, &scratch->candidates);
}

VECTORISED
bool find_nearest(const struct scene *scene, const struct patch *patch,
                  struct nearest_scratch *scratch, const struct cancel_token *cancel,
                  struct sample_batch *batch)
{
    struct finder finder = {scene, cancel, &scratch->candidates, batch, patch->columns};
    patch_places(scene, patch, finder.xs, finder.ys);
    /* Nothing else changes the sign of points, so it lasts from the row's first patch, the largest.
     */
    const size_t count = scene->source.kind != SOURCE_POINTS || patch->left == 0 ? batch->count : 0;
    FOR_EACH (i, count)
        batch->sign[i] = 1;

    const struct subpatch all = {0, 0, patch->columns, patch->rows};
    update_shared(&finder, patch, scratch);
    if (scratch->is_sparse)
        offer_by_halves(&finder, all, scratch->shared);
    else
        search_tree(&finder, all, INFINITY);
    return !is_cancelled(cancel);
}
