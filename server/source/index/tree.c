/* The sites are sorted once along each axis. A node's sites then stay side by side and in order in
 * both lists, so that its median is at hand. */
#include "source/index/tree.h"

#include <string.h>

#include "radial/nearest.h"

enum { LEAF_SITES = 4, CANCEL_CHECK_SITES = 4096, UNSORTED_SITES = 8 };

/* Of each pair, the first is for x and the second for y. */
struct builder {
    const struct sites *sites;
    const struct cancel_token *cancel;
    struct bounds *boxes;
    double *middles[2]; /* of each site */
    uint32_t *lists[2];
    uint32_t *ranks[2]; /* each site's place in the list as it was sorted */
    uint32_t *spare;
};

static struct segment site_ends(const struct sites *all, uint32_t site)
{
    return all->edge_count > 0 ? (struct segment){all->edges[site].from, all->edges[site].to}
                               : (struct segment){all->points[site], all->points[site]};
}

static uint32_t bucket_of(double middle, double low, double scale)
{
    return (uint32_t)((middle - low) * scale);
}

/* A stable bucket sort, with a bucket for each site. A few sites in one bucket stay as they are,
 * which only lets their boxes overlap a little. The ranks serve as its counters. */
static void sort_sites(struct builder *builder, int axis, uint32_t *sites,
                       uint32_t count) /* NOLINT(misc-no-recursion) */
{
    const double *const middles = builder->middles[axis];
    double low = INFINITY, high = -INFINITY;
    for (uint32_t i = 0; i < count; i++) {
        low = MIN(low, middles[sites[i]]);
        high = MAX(high, middles[sites[i]]);
    }
    const double scale = (count - 1) / (high - low);
    if (!(scale < INFINITY) || is_cancelled(builder->cancel))
        return;

    uint32_t *const starts = memset(builder->ranks[axis], 0, count * sizeof *starts);
    for (uint32_t i = 0; i < count; i++)
        starts[bucket_of(middles[sites[i]], low, scale)]++;
    for (uint32_t bucket = 1; bucket < count; bucket++)
        starts[bucket] += starts[bucket - 1];
    for (uint32_t i = count; i-- > 0;)
        builder->spare[--starts[bucket_of(middles[sites[i]], low, scale)]] = sites[i];
    memcpy(sites, builder->spare, count * sizeof *sites);

    for (uint32_t start = 0, end = 1; start + UNSORTED_SITES < count; start = end++) {
        const uint32_t bucket = bucket_of(middles[sites[start]], low, scale);
        if (bucket_of(middles[sites[start + UNSORTED_SITES]], low, scale) != bucket)
            continue;
        while (end < count && bucket_of(middles[sites[end]], low, scale) == bucket)
            end++;
        sort_sites(builder, axis, sites + start, end - start);
    }
}

/* Moves the sites that rank below `limit` to the front, and keeps the order on both sides. It has
 * no branch to mispredict. */
static void partition(uint32_t *sites, uint32_t count, const uint32_t *ranks, uint32_t limit,
                      uint32_t *spare)
{
    size_t front = 0;
    for (size_t i = 0; i < count; i++) {
        const uint32_t site = sites[i];
        const bool is_low = ranks[site] < limit;
        sites[front] = spare[i - front] = site;
        front += is_low;
    }
    memcpy(sites + front, spare, (count - front) * sizeof *sites);
}

static bool are_one_point(const struct sites *all, const uint32_t *sites, uint32_t count)
{
    const struct point first = site_ends(all, sites[0]).from;
    for (uint32_t i = 0; i < count; i++) {
        const struct segment ends = site_ends(all, sites[i]);
        if (ends.from.x != first.x || ends.from.y != first.y || ends.to.x != first.x ||
            ends.to.y != first.y)
            return false;
    }
    return true;
}

static double extent(const struct builder *builder, int axis, uint32_t start, uint32_t end)
{
    const uint32_t *const list = builder->lists[axis];
    return fabs(builder->middles[axis][list[end - 1]] - builder->middles[axis][list[start]]);
}

/* Splits the node's sites at the median, across their longer side. Returns its box. */
static struct bounds build_node(struct builder *builder, uint32_t node,
                                uint32_t height) /* NOLINT(misc-no-recursion) */
{
    const struct sites *const all = builder->sites;
    const uint32_t start = leaf_start(&all->tree, node << height);
    const uint32_t end = leaf_start(&all->tree, (node + 1) << height);
    struct bounds box = EMPTY_BOUNDS;
    if (height == 0) {
        for (uint32_t i = start; i < end; i++) {
            const struct segment ends = site_ends(all, builder->lists[0][i]);
            bounds_add(&box, ends.from);
            bounds_add(&box, ends.to);
        }
        return builder->boxes[node] = box;
    }
    if (end - start > CANCEL_CHECK_SITES && is_cancelled(builder->cancel))
        return box;

    const double width = extent(builder, 0, start, end), tall = extent(builder, 1, start, end);
    /* Of points in one place only the first two can be nearest or second, and they are in front.
     * The other child keeps its empty box, which no search enters. */
    if (width + tall == 0 && are_one_point(all, builder->lists[0] + start, end - start))
        return builder->boxes[node] = build_node(builder, 2 * node, height - 1);

    const int axis = tall * all->scale.y > width * all->scale.x;
    const uint32_t median =
        builder->lists[axis][leaf_start(&all->tree, (2 * node + 1) << (height - 1))];
    partition(builder->lists[!axis] + start, end - start, builder->ranks[axis],
              builder->ranks[axis][median], builder->spare);
    box = build_node(builder, 2 * node, height - 1);
    const struct bounds other = build_node(builder, 2 * node + 1, height - 1);
    bounds_add(&box, other.min);
    bounds_add(&box, other.max);
    return builder->boxes[node] = box;
}

static void make_lists(struct builder *builder, uint32_t count)
{
    for (uint32_t site = 0; site < count; site++) {
        const struct segment ends = site_ends(builder->sites, site);
        builder->middles[0][site] = (ends.from.x + ends.to.x) / 2;
        builder->middles[1][site] = (ends.from.y + ends.to.y) / 2;
        builder->lists[0][site] = builder->lists[1][site] = site;
    }
    for (int axis = 0; axis < 2; axis++) {
        sort_sites(builder, axis, builder->lists[axis], count);
        for (uint32_t i = 0; i < count; i++)
            builder->ranks[axis][builder->lists[axis][i]] = i;
    }
}

bool tree_build(struct sites *all, const struct placement *placement,
                const struct resources *resources, struct error *error)
{
    struct box_tree *const tree = &all->tree;
    const size_t count = all->point_count + all->edge_count;
    if (count == 0)
        return true;
    *tree = (struct box_tree){.site_count = (uint32_t)count};
    while ((uint32_t)LEAF_SITES << tree->depth < count)
        tree->depth++;

    struct arena *const arena = resources->arena;
    uint32_t *const sites = arena_alloc(arena, count, sizeof *sites, error);
    struct bounds *const boxes =
        sites ? arena_alloc(arena, 2U << tree->depth, sizeof *boxes, error) : NULL;
    double *const middles = boxes ? arena_alloc(arena, 2 * count, sizeof *middles, error) : NULL;
    uint32_t *const scratch = middles ? arena_alloc(arena, 4 * count, sizeof *sites, error) : NULL;
    if (scratch == NULL)
        return false;

    struct builder builder = {.sites = all,
                              .cancel = resources->cancel,
                              .boxes = boxes,
                              .middles = {middles, middles + count},
                              .lists = {sites, scratch},
                              .ranks = {scratch + count, scratch + 2 * count},
                              .spare = scratch + 3 * count};
    for (uint32_t node = 0; node < 2U << tree->depth; node++)
        boxes[node] = EMPTY_BOUNDS;
    make_lists(&builder, tree->site_count);
    const struct bounds root = build_node(&builder, 1, tree->depth);
    arena_free(arena, scratch);
    arena_free(arena, middles);

    const double farthest = fmax(fmax(-root.min.x, root.max.x), fmax(-root.min.y, root.max.y));
    tree->rounding_error = 0x1p-48 * (farthest + placement->width + placement->height);
    tree->boxes = boxes;
    tree->order = sites;
    return cancel_check(resources->cancel, error);
}
