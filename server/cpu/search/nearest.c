/* A patch gets its candidates from the tree, and is halved for as long as narrowing the list for
 * each half saves time. Where a list would cost more than a search for each sample, each gets its
 * own. */
#include "cpu/search/nearest.h"

#include "cpu/search/offer.h"

enum {
    WITNESS_STEPS = 256, /* any site is a valid witness, and a nearer one only prunes more */
    STEPS_PER_GROUP = 6, /* a group in a patch's list costs about so many steps of a search */
    MAX_ELONGATION = 20,
    SHARED_PATCHES = 6,
    SHARED_GROUPS = 24,
};

static struct bounds bounds_of(const struct finder *finder, struct subpatch part)
{
    return (struct bounds){
        {finder->xs[part.left], finder->ys[part.top]},
        {finder->xs[part.left + part.columns - 1], finder->ys[part.top + part.rows - 1]}};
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
