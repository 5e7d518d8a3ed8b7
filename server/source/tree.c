#include "source/tree.h"

#include "radial/nearest.h"

enum { LEAF_SITES = 4, CANCEL_CHECK_SITES = 4096 };

struct item {
    double middle[2]; /* x and y */
    uint32_t site;
};

struct builder {
    const struct source *source;
    const struct cancel_token *cancel;
    struct item *items;
    struct bounds *boxes;
    uint64_t random;
};

static struct segment site_ends(const struct source *source, uint32_t site)
{
    return source->kind == SOURCE_SHAPE
               ? (struct segment){source->edges[site].from, source->edges[site].to}
               : (struct segment){source->points[site], source->points[site]};
}

/* Moves the items that are below `pivot`, or also those that equal it, to the front. Returns their
 * number. It has no branch to mispredict. */
static uint32_t partition(struct item *items, uint32_t count, int axis, double pivot, bool equal)
{
    uint32_t front = 0;
    for (uint32_t i = 0; i < count; i++) {
        const struct item item = items[i];
        items[i] = items[front];
        items[front] = item;
        front += equal ? item.middle[axis] <= pivot : item.middle[axis] < pivot;
    }
    return front;
}

/* Quickselect: no item before `split` ends up above one from there on. */
static void select_split(struct builder *builder, struct item *items, uint32_t count,
                         uint32_t split, int axis)
{
    while (split > 0 && split < count) {
        builder->random = builder->random * 6364136223846793005U + 1442695040888963407U;
        const double pivot = items[(builder->random >> 32) * count >> 32].middle[axis];
        uint32_t front = partition(items, count, axis, pivot, false);
        if (front == 0)
            front = MIN(partition(items, count, axis, pivot, true), split);
        if (front > split) {
            count = front;
        } else {
            items += front;
            count -= front;
            split -= front;
        }
    }
}

static bool are_all_points(const struct source *source, const struct item *items, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        const struct segment ends = site_ends(source, items[i].site);
        if (ends.from.x != ends.to.x || ends.from.y != ends.to.y)
            return false;
    }
    return true;
}

/* Of points in one place only the first two can be nearest or second. They go to the front. */
static void bring_first_two_forward(struct item *items, uint32_t count)
{
    for (uint32_t k = 0; k < 2; k++) {
        for (uint32_t i = k + 1; i < count; i++) {
            const uint32_t lower = MIN(items[k].site, items[i].site);
            items[i].site = MAX(items[k].site, items[i].site);
            items[k].site = lower;
        }
    }
}

/* Splits the node's sites at the median, across their longer side. */
static void build_node(struct builder *builder, uint32_t node,
                       uint32_t height) /* NOLINT(misc-no-recursion) */
{
    const struct source *const source = builder->source;
    const uint32_t start = leaf_start(&source->tree, node << height);
    const uint32_t count = leaf_start(&source->tree, (node + 1) << height) - start;
    struct item *const items = builder->items + start;
    struct bounds *const box = &builder->boxes[node];
    if (height == 0) {
        for (uint32_t i = 0; i < count; i++) {
            bounds_add(box, site_ends(source, items[i].site).from);
            bounds_add(box, site_ends(source, items[i].site).to);
        }
        return;
    }
    if (count > CANCEL_CHECK_SITES && is_cancelled(builder->cancel))
        return;

    struct bounds middles = EMPTY_BOUNDS;
    for (uint32_t i = 0; i < count; i++)
        bounds_add(&middles, (struct point){items[i].middle[0], items[i].middle[1]});
    const double width = middles.max.x - middles.min.x, tall = middles.max.y - middles.min.y;
    const bool coincide = width == 0 && tall == 0 && are_all_points(source, items, count);
    if (coincide)
        bring_first_two_forward(items, count);
    else
        select_split(builder, items, count,
                     leaf_start(&source->tree, (2 * node + 1) << (height - 1)) - start,
                     tall * source->scale.y > width * source->scale.x);

    /* A child that is left out keeps its empty box, which no search enters. */
    for (uint32_t child = 2 * node; child < 2 * node + (coincide ? 1 : 2); child++) {
        build_node(builder, child, height - 1);
        bounds_add(box, builder->boxes[child].min);
        bounds_add(box, builder->boxes[child].max);
    }
}

bool tree_build(struct job *job, const struct resources *resources, struct error *error)
{
    struct source *const source = &job->source;
    struct box_tree *const tree = &source->tree;
    const uint32_t count = source->point_count + source->edge_count;
    if (count == 0)
        return true;
    *tree = (struct box_tree){.site_count = count};
    while ((uint32_t)LEAF_SITES << tree->depth < count)
        tree->depth++;

    struct arena *const arena = resources->arena;
    struct builder builder = {source, resources->cancel};
    uint32_t *const sites = arena_alloc(arena, count, sizeof *sites, error);
    builder.boxes =
        sites ? arena_alloc(arena, 2U << tree->depth, sizeof *builder.boxes, error) : NULL;
    builder.items = builder.boxes ? arena_alloc(arena, count, sizeof *builder.items, error) : NULL;
    if (builder.items == NULL)
        return false;

    for (uint32_t node = 0; node < 2U << tree->depth; node++)
        builder.boxes[node] = EMPTY_BOUNDS;
    for (uint32_t i = 0; i < count; i++) {
        const struct segment ends = site_ends(source, i);
        builder.items[i] =
            (struct item){{(ends.from.x + ends.to.x) / 2, (ends.from.y + ends.to.y) / 2}, i};
    }
    build_node(&builder, 1, tree->depth);
    for (uint32_t i = 0; i < count; i++)
        sites[i] = builder.items[i].site;
    arena_free(arena, builder.items);

    const struct bounds all = builder.boxes[1];
    const double extent = fmax(fmax(-all.min.x, all.max.x), fmax(-all.min.y, all.max.y));
    tree->rounding_error = 0x1p-48 * (extent + job->x.canvas + job->y.canvas);
    tree->boxes = builder.boxes;
    tree->sites = sites;
    return cancel_check(resources->cancel, error);
}
