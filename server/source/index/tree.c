/* A k-d tree: each node's sites are split at their median, across their longer side.
 *
 * The top of the tree is built level by level, with a task for each node, which selects the median.
 * Below that, each subtree is small enough for a core's cache, and is one task. It sorts its sites
 * once along each axis. A node's sites then stay side by side and in order in both lists, so that
 * its median is at hand.
 *
 * Every step keeps the order of sites that lie in one place, and none depends on the threads. */
#include "source/index/tree.h"

#include <string.h>

#include "radial/nearest.h"

enum {
    LEAF_SITES = 4,
    SUBTREE_HEIGHT = 11,
    SUBTREE_SITES = LEAF_SITES << SUBTREE_HEIGHT,
    /* So few neighbours may stay in any order, which only lets their boxes overlap a little. */
    UNSORTED_SITES = 8,
    SAMPLED_SITES = 256,
    MEDIAN_BUCKETS = 256,
    MAX_PARTS = 16,
    MIN_PART_SITES = 16384,
};

struct tree_builder {
    const struct sites *sites;
    const struct cancel_token *cancel;
    struct thread_pool *threads;
    struct bounds *boxes;
    uint32_t *order, *spare;
    uint8_t *buckets;            /* for each place in `order` */
    uint32_t first_node, height; /* of the level that is being built */
};

/* Here sites count from the subtree's first. Of each pair, the first is for x, the second for y. */
struct subtree {
    const struct tree_builder *builder;
    uint32_t start; /* in `order` */
    uint32_t numbers[SUBTREE_SITES];
    double middles[2][SUBTREE_SITES];
    uint16_t lists[2][SUBTREE_SITES];
    uint16_t ranks[2][SUBTREE_SITES]; /* each site's place in the list as it was sorted */
    uint16_t spare[SUBTREE_SITES];
};

static inline struct segment site_ends(const struct sites *all, uint32_t site)
{
    return all->edge_count > 0 ? (struct segment){all->edges[site].from, all->edges[site].to}
                               : (struct segment){all->points[site], all->points[site]};
}

static inline double site_middle(const struct sites *all, uint32_t site, int axis)
{
    const struct segment ends = site_ends(all, site);
    return axis == 0 ? (ends.from.x + ends.to.x) / 2 : (ends.from.y + ends.to.y) / 2;
}

/* Asks the cache for a site that a loop at `place` will soon need, as they lie all over memory. */
static inline void prefetch_ahead(const struct sites *all, const uint32_t *sites, uint32_t place,
                                  uint32_t count)
{
    const uint32_t site = sites[MIN(place + 48, count - 1)];
    __builtin_prefetch(all->edge_count > 0 ? (const void *)&all->edges[site] : &all->points[site]);
}

/* Of points in one place, only the first two can be nearest or second, and they are in the first
 * child. The other child then gets an empty box, which no search enters. */
static inline void join_children(struct bounds *boxes, size_t node)
{
    struct bounds box = boxes[2 * node];
    bounds_add(&box, boxes[2 * node + 1].min);
    bounds_add(&box, boxes[2 * node + 1].max);
    if (box.min.x == box.max.x && box.min.y == box.max.y)
        boxes[2 * node + 1] = EMPTY_BOUNDS;
    boxes[node] = box;
}

/* The range of the middles of so many samples, which are spread by the golden ratio so as not to
 * fall into step with a grid. */
struct axis_range {
    double low, high;
};

static struct axis_range range_of(const struct sites *all, const uint32_t *sites, uint32_t count,
                                  uint32_t samples, int axis)
{
    struct axis_range range = {INFINITY, -INFINITY};
    for (uint32_t i = 0; i < MIN(samples, count); i++) {
        const uint32_t place =
            samples >= count ? i : (uint32_t)((uint64_t)(i * 0x9e3779b9U) * count >> 32);
        const double middle = site_middle(all, sites[place], axis);
        range = (struct axis_range){MIN(range.low, middle), MAX(range.high, middle)};
    }
    return range;
}

/* One round of a selection, whose sites are cut into parts for the threads. */
struct selection_round {
    const struct tree_builder *builder;
    uint32_t start, count, part_count;
    int axis;
    double low, scale;
    uint32_t sizes[MAX_PARTS][MEDIAN_BUCKETS];
    uint32_t chosen;               /* the bucket that holds the median */
    uint32_t places[MAX_PARTS][3]; /* of a part's sites below that bucket, in it and above it */
};

static uint32_t part_start(const struct selection_round *round, uint32_t part)
{
    return round->start + (uint32_t)((uint64_t)round->count * part / round->part_count);
}

static bool fill_buckets(void *context, uint32_t part, void *scratch)
{
    (void)scratch;
    struct selection_round *const round = context;
    const struct sites all = *round->builder->sites;
    const uint32_t start = part_start(round, part), count = part_start(round, part + 1) - start;
    const uint32_t *const sites = round->builder->order + start;
    uint8_t *const buckets = round->builder->buckets + start;
    const double low = round->low, scale = round->scale;
    const int axis = round->axis;
    for (uint32_t i = 0; i < count; i++) {
        prefetch_ahead(&all, sites, i, count);
        const double bucket = (site_middle(&all, sites[i], axis) - low) * scale;
        buckets[i] = (uint8_t)MIN(MAX(bucket, 0.0), MEDIAN_BUCKETS - 1.0);
    }
    uint32_t *const sizes = memset(round->sizes[part], 0, sizeof round->sizes[part]);
    for (uint32_t i = 0; i < count; i++)
        sizes[buckets[i]]++;
    memcpy(round->builder->spare + start, sites, count * sizeof *sites);
    return true;
}

static bool move_sites(void *context, uint32_t part, void *scratch)
{
    (void)scratch;
    const struct selection_round *const round = context;
    const struct tree_builder builder = *round->builder;
    const uint32_t end = part_start(round, part + 1), chosen = round->chosen;
    uint32_t low = round->places[part][0], middle = round->places[part][1],
             high = round->places[part][2];
    for (uint32_t i = part_start(round, part); i < end; i++) {
        const uint32_t is_low = builder.buckets[i]<chosen, is_high = builder.buckets[i]> chosen;
        /* Written as a sum, it has no branch to mispredict. */
        builder.order[middle + (-is_low & (low - middle)) + (-is_high & (high - middle))] =
            builder.spare[i];
        low += is_low, high += is_high, middle += 1 - is_low - is_high;
    }
    return true;
}

/* Sets `chosen` and `places`. */
static void choose_bucket(struct selection_round *round, uint32_t median)
{
    uint32_t place = round->start;
    for (round->chosen = 0;; round->chosen++) {
        for (uint32_t part = 0; part < round->part_count; part++)
            place += round->sizes[part][round->chosen];
        if (place > median)
            break;
    }
    const uint32_t firsts[] = {0, round->chosen, round->chosen + 1, MEDIAN_BUCKETS};
    place = round->start;
    for (int side = 0; side < 3; side++) {
        for (uint32_t part = 0; part < round->part_count; part++) {
            round->places[part][side] = place;
            for (uint32_t bucket = firsts[side]; bucket < firsts[side + 1]; bucket++)
                place += round->sizes[part][bucket];
        }
    }
}

/* Moves the lowest sites of those from `start` to `end` before the place `median`. This is a radix
 * selection: each round goes on with the one bucket that holds that place. */
static void select_median(const struct tree_builder *builder, uint32_t start, uint32_t end,
                          uint32_t median, int axis)
{
    struct selection_round round = {builder, start, end - start, .axis = axis};
    while (round.count > 1 && !is_cancelled(builder->cancel)) {
        const uint32_t *const sites = builder->order + round.start;
        struct axis_range range = range_of(builder->sites, sites, round.count, SAMPLED_SITES, axis);
        if (!(MEDIAN_BUCKETS / (range.high - range.low) < INFINITY))
            range = range_of(builder->sites, sites, round.count, round.count, axis);
        round.low = range.low;
        round.scale = (MEDIAN_BUCKETS - 1) / (range.high - range.low);
        if (!(round.scale < INFINITY))
            return;
        /* The more nodes a level has, the less need there is to share one between threads. */
        round.part_count =
            MAX(MIN(round.count / MIN_PART_SITES, MAX_PARTS / builder->first_node), 1);
        thread_pool_run(builder->threads, fill_buckets, &round, round.part_count, NULL);
        choose_bucket(&round, median);
        thread_pool_run(builder->threads, move_sites, &round, round.part_count, NULL);
        round.start = round.places[0][1];
        round.count = round.places[0][2] - round.start;
    }
}

static bool split_node(void *context, uint32_t index, void *scratch)
{
    (void)scratch;
    const struct tree_builder *const builder = context;
    const struct sites *const all = builder->sites;
    const uint32_t node = builder->first_node + index;
    const uint32_t start = leaf_start(&all->tree, node << builder->height);
    const uint32_t end = leaf_start(&all->tree, (node + 1) << builder->height);
    const struct axis_range x =
        range_of(all, builder->order + start, end - start, SAMPLED_SITES, 0);
    const struct axis_range y =
        range_of(all, builder->order + start, end - start, SAMPLED_SITES, 1);
    select_median(builder, start, end,
                  leaf_start(&all->tree, (2 * node + 1) << (builder->height - 1)),
                  (y.high - y.low) * all->scale.y > (x.high - x.low) * all->scale.x);
    return !is_cancelled(builder->cancel);
}

static inline uint32_t bucket_of(double middle, double low, double scale)
{
    return (uint32_t)((middle - low) * scale);
}

/* A stable bucket sort, with a bucket for each site. The ranks serve as its counters. */
static void sort_sites(struct subtree *subtree, int axis, uint16_t *sites, uint32_t count)
{
    const double *const middles = subtree->middles[axis];
    double low = INFINITY, high = -INFINITY;
    for (uint32_t i = 0; i < count; i++) {
        low = MIN(low, middles[sites[i]]);
        high = MAX(high, middles[sites[i]]);
    }
    const double scale = (count - 1) / (high - low);
    if (!(scale < INFINITY))
        return;

    uint16_t *const starts = memset(subtree->ranks[axis], 0, count * sizeof *starts);
    for (uint32_t i = 0; i < count; i++)
        starts[bucket_of(middles[sites[i]], low, scale)]++;
    uint32_t total = 0, fullest = 0;
    for (uint32_t bucket = 0; bucket < count; bucket++) {
        fullest = MAX(fullest, starts[bucket]);
        starts[bucket] = (uint16_t)(total += starts[bucket]);
    }
    for (uint32_t i = count; i-- > 0;)
        subtree->spare[--starts[bucket_of(middles[sites[i]], low, scale)]] = sites[i];
    memcpy(sites, subtree->spare, count * sizeof *sites);

    for (uint32_t start = 0, end = 1; fullest > UNSORTED_SITES && start + UNSORTED_SITES < count;
         start = end++) {
        const uint32_t bucket = bucket_of(middles[sites[start]], low, scale);
        if (bucket_of(middles[sites[start + UNSORTED_SITES]], low, scale) != bucket)
            continue;
        while (end < count && bucket_of(middles[sites[end]], low, scale) == bucket)
            end++;
        sort_sites(subtree, axis, sites + start, end - start);
    }
}

/* NOLINTBEGIN(clang-analyzer-core.uninitialized.*): it cannot see that every node has sites. */

/* Moves the sites that rank below `limit` to the front, and keeps the order on both sides. It has
 * no branch to mispredict. */
static inline void partition(uint16_t *sites, uint32_t count, const uint16_t *ranks, uint32_t limit,
                             uint16_t *spare)
{
    size_t front = 0;
    for (size_t i = 0; i < count; i++) {
        const uint16_t site = sites[i];
        sites[front] = spare[i - front] = site;
        front += ranks[site] < limit;
    }
    memcpy(sites + front, spare, (count - front) * sizeof *sites);
}

static inline double extent(const struct subtree *subtree, int axis, uint32_t start, uint32_t end)
{
    const uint16_t *const list = subtree->lists[axis];
    return fabs(subtree->middles[axis][list[end - 1]] - subtree->middles[axis][list[start]]);
}

static void build_node(struct subtree *subtree, uint32_t node, uint32_t height, uint32_t start,
                       uint32_t end)
{
    const struct tree_builder *const builder = subtree->builder;
    const struct sites *const all = builder->sites;
    if (height == 0) {
        struct bounds box = EMPTY_BOUNDS;
        for (uint32_t i = start; i < end; i++) {
            const uint32_t site = subtree->numbers[subtree->lists[0][i]];
            const struct segment ends = site_ends(all, site);
            builder->order[subtree->start + i] = site;
            bounds_add(&box, ends.from);
            bounds_add(&box, ends.to);
        }
        builder->boxes[node] = box;
        return;
    }
    const int axis = extent(subtree, 1, start, end) * all->scale.y >
                     extent(subtree, 0, start, end) * all->scale.x;
    const uint32_t median = leaf_start(&all->tree, (2 * node + 1) << (height - 1)) - subtree->start;
    partition(subtree->lists[!axis] + start, end - start, subtree->ranks[axis],
              subtree->ranks[axis][subtree->lists[axis][median]], subtree->spare);
    build_node(subtree, 2 * node, height - 1, start, median);
    build_node(subtree, 2 * node + 1, height - 1, median, end);
    join_children(builder->boxes, node);
}

/* NOLINTEND(clang-analyzer-core.uninitialized.*) */

static bool build_subtree(void *context, uint32_t index, void *scratch)
{
    (void)scratch;
    const struct tree_builder *const builder = context;
    const struct sites *const all = builder->sites;
    const uint32_t node = builder->first_node + index;
    struct subtree subtree;
    subtree.builder = builder;
    subtree.start = leaf_start(&all->tree, node << builder->height);
    const uint32_t count = leaf_start(&all->tree, (node + 1) << builder->height) - subtree.start;
    for (uint32_t i = 0; i < count; i++) {
        prefetch_ahead(all, builder->order + subtree.start, i, count);
        subtree.numbers[i] = builder->order[subtree.start + i];
        subtree.middles[0][i] = site_middle(all, subtree.numbers[i], 0);
        subtree.middles[1][i] = site_middle(all, subtree.numbers[i], 1);
        subtree.lists[0][i] = subtree.lists[1][i] = (uint16_t)i;
    }
    for (int axis = 0; axis < 2; axis++) {
        sort_sites(&subtree, axis, subtree.lists[axis], count);
        for (uint32_t i = 0; i < count; i++)
            subtree.ranks[axis][subtree.lists[axis][i]] = (uint16_t)i;
    }
    build_node(&subtree, node, builder->height, 0, count);
    return !is_cancelled(builder->cancel);
}

bool tree_build(struct sites *all, const struct placement *placement,
                const struct resources *resources, struct error *error)
{
    const uint32_t count = all->point_count + all->edge_count;
    if (count == 0)
        return true;
    uint32_t *const order = arena_alloc(resources->arena, count, sizeof *order, error);
    for (uint32_t site = 0; order != NULL && site < count; site++)
        order[site] = site;
    return order != NULL && tree_build_of(all, order, count, placement, resources, error);
}

bool tree_build_of(struct sites *all, uint32_t *order, uint32_t count,
                   const struct placement *placement, const struct resources *resources,
                   struct error *error)
{
    struct box_tree *const tree = &all->tree;
    *tree = (struct box_tree){.site_count = count};
    if (count == 0)
        return true;
    while ((uint64_t)LEAF_SITES << tree->depth < count)
        tree->depth++;

    /* The boxes are not written until the top of the tree is split, so that uses them as scratch.
     */
    struct arena *const arena = resources->arena;
    struct tree_builder builder = {all, resources->cancel, resources->threads, .first_node = 1,
                                   .height = tree->depth};
    builder.order = order;
    if (!(builder.boxes = arena_alloc(arena, 2U << tree->depth, sizeof *builder.boxes, error)))
        return false;
    builder.spare = (uint32_t *)builder.boxes;
    builder.buckets = (uint8_t *)(builder.spare + count);
    /* A few thousand sites are worth four tasks, though they would fit in one subtree. */
    const uint32_t subtree_height = MIN(SUBTREE_HEIGHT, MAX(tree->depth, 11) - 2);
    for (; builder.height > subtree_height; builder.height--, builder.first_node *= 2)
        thread_pool_run(resources->threads, split_node, &builder, builder.first_node, NULL);
    if (!thread_pool_run(resources->threads, build_subtree, &builder, builder.first_node, NULL))
        return cancel_check(resources->cancel, error);
    for (uint32_t node = builder.first_node - 1; node > 0; node--)
        join_children(builder.boxes, node);
    builder.boxes[0] = EMPTY_BOUNDS;

    const struct bounds root = builder.boxes[1];
    const double farthest = fmax(fmax(-root.min.x, root.max.x), fmax(-root.min.y, root.max.y));
    tree->rounding_error = 0x1p-48 * (farthest + placement->width + placement->height);
    tree->boxes = builder.boxes;
    tree->order = builder.order;
    return true;
}
