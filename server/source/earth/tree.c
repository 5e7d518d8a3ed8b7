/* From the root down, each node finds the direction in which its sites spread most, splits them at
 * their median along it, and then measures them along its axes. */
#include "source/earth/tree.h"

#include <string.h>

#include "base/simd.h"
#include "radial/earth/search.h"
#include "source/earth/degrees.h"

enum {
    LEAF_SITES = 8,
    AXIS_SAMPLES = 32,     /* how many sites choose a box's axes */
    PARALLEL_SITES = 8192, /* in a subtree that one thread builds to the end */
};

/* In metres. It is far more than any chord is off by rounding. */
#define BOX_PADDING 1e-5

/* A site while it is being sorted. */
struct sortable {
    struct xyz middle;
    uint64_t key; /* its place along the node's first axis, and in the low half its index */
};

struct earth_builder {
    const struct earth_tree *tree;
    const struct cancel_token *cancel;
    const double *longitudes, *latitudes; /* of the points as they were given, or else */
    const struct earth_arc *unsorted;     /* the arcs */
    struct sortable *sites;
    struct oriented_box *boxes;
    struct earth_point *points;
    struct earth_arc *arcs;
    uint32_t level; /* of the nodes that the threads are working on; the root's is 0 */
};

struct site_run {
    uint32_t first, count;
};

static struct site_run sites_below(const struct earth_tree *tree, uint32_t node, uint32_t height)
{
    const uint32_t first = first_site(tree, node << height);
    return (struct site_run){first, first_site(tree, (node + 1) << height) - first};
}

static struct xyz unit_or(struct xyz vector, struct xyz fallback)
{
    const double length = sqrt(xyz_dot(vector, vector));
    return length > 1e-9 ? xyz_add_scaled((struct xyz){0}, 1 / length, vector) : fallback;
}

static struct xyz xyz_cross(struct xyz a, struct xyz b)
{
    return (struct xyz){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

/* The third axis points up at the sites' mean, and the first is their principal component across
 * it. Returns the mean. */
static struct xyz choose_axes(const struct sortable *sites, uint32_t count, struct xyz axes[3])
{
    const uint32_t stride = DIVIDE_UP(count, AXIS_SAMPLES), taken = DIVIDE_UP(count, stride);
    struct xyz mean = {0};
    for (uint32_t i = 0; i < count; i += stride)
        mean = xyz_add_scaled(mean, 1.0 / taken, sites[i].middle);
    const struct xyz up = unit_or(mean, (struct xyz){0, 0, 1});
    const struct xyz aside = fabs(up.z) < 0.5 ? (struct xyz){0, 0, 1} : (struct xyz){1, 0, 0};
    const struct xyz u = unit_or(xyz_cross(aside, up), aside), v = xyz_cross(up, u);

    double difference = 0, twice_product = 0;
    for (uint32_t i = 0; i < count; i += stride) {
        const struct xyz offset = xyz_minus(sites[i].middle, mean);
        const double a = xyz_dot(offset, u), b = xyz_dot(offset, v);
        difference += a * a - b * b;
        twice_product += 2 * a * b;
    }
    /* Those two sums point at twice the component's angle from u. */
    const double larger =
        sqrt(difference * difference + twice_product * twice_product) + fabs(difference);
    const struct xyz along_u =
        xyz_add_scaled((struct xyz){0}, difference >= 0 ? larger : twice_product, u);
    axes[0] = unit_or(xyz_add_scaled(along_u, difference >= 0 ? twice_product : larger, v), u);
    axes[1] = xyz_cross(up, axes[0]);
    axes[2] = up;
    return mean;
}

/* An integer that sorts as the number does, to a float's precision. */
static uint32_t sort_order(double number)
{
    const float rounded = (float)number;
    uint32_t bits;
    memcpy(&bits, &rounded, sizeof bits);
    return bits ^ (bits >> 31 != 0 ? UINT32_MAX : 1U << 31);
}

static void swap_sites(struct sortable *a, struct sortable *b)
{
    const struct sortable first = *a;
    *a = *b;
    *b = first;
}

/* Quickselect: moves the `wanted` sites with the lowest keys to the front. No two keys are equal.
 * Its partition has no branch to mispredict. */
static void select_lowest(struct sortable *sites, size_t count, size_t wanted,
                          const struct cancel_token *cancel)
{
    for (uint32_t random = 1; wanted > 0 && wanted < count;) {
        if (count > PARALLEL_SITES && is_cancelled(cancel))
            return;
        random = random * 1664525 + 1013904223;
        swap_sites(&sites[(uint64_t)random * count >> 32], &sites[count - 1]);
        const uint64_t pivot = sites[count - 1].key;
        size_t lower = 0;
        for (size_t i = 0; i < count - 1; i++) {
            const bool is_lower = sites[i].key < pivot;
            swap_sites(&sites[i], &sites[lower]);
            lower += is_lower;
        }
        swap_sites(&sites[lower], &sites[count - 1]);
        if (wanted <= lower) {
            count = lower;
        } else {
            sites += lower + 1;
            count -= lower + 1;
            wanted -= lower + 1;
        }
    }
}

/* Splits an inner node's sites between its children. Puts those of a leaf in their final place. */
static void split_node(const struct earth_builder *builder, uint32_t node, uint32_t height)
{
    const struct site_run range = sites_below(builder->tree, node, height);
    struct sortable *const sites = builder->sites + range.first;
    struct oriented_box *const box = &builder->boxes[node];
    const struct xyz mean = choose_axes(sites, range.count, box->axes);
    for (uint32_t i = 0; i < range.count; i++) {
        const uint32_t index = (uint32_t)sites[i].key;
        const double along = xyz_dot(xyz_minus(sites[i].middle, mean), box->axes[0]);
        if (height > 0)
            sites[i].key = (uint64_t)sort_order(along) << 32 | index;
        else if (builder->arcs != NULL)
            builder->arcs[range.first + i] = builder->unsorted[index];
        else
            builder->points[range.first + i] = (struct earth_point){sites[i].middle, index};
    }
    if (height > 0)
        select_lowest(sites, range.count, sites_below(builder->tree, 2 * node, height - 1).count,
                      builder->cancel);
}

struct extents {
    double lows[3], highs[3];
};

HOST_DEVICE void extend(struct extents *extents, const struct xyz axes[3], struct xyz place)
{
    for (int k = 0; k < 3; k++) {
        const double along = xyz_dot(place, axes[k]);
        extents->lows[k] = MIN(extents->lows[k], along);
        extents->highs[k] = MAX(extents->highs[k], along);
    }
}

static bool is_same_xyz(struct xyz a, struct xyz b)
{
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

static bool are_copies(const struct earth_tree *tree, struct site_run range)
{
    for (uint32_t i = range.first + 1; i < range.first + range.count; i++)
        if (tree->arcs != NULL ? !is_same_xyz(tree->arcs[i].from, tree->arcs[i - 1].from) ||
                                     !is_same_xyz(tree->arcs[i].chord, tree->arcs[i - 1].chord)
                               : !is_same_xyz(tree->points[i].place, tree->points[i - 1].place))
            return false;
    return true;
}

/* The sites below the node must be in their final places. An arc lies in the triangle of its ends
 * and its Bezier control point. */
VECTORISED
static void measure_node(const struct earth_builder *builder, uint32_t node, uint32_t height)
{
    const struct site_run range = sites_below(builder->tree, node, height);
    struct oriented_box *const box = &builder->boxes[node];
    const struct xyz axes[3] = {box->axes[0], box->axes[1], box->axes[2]};
    struct extents extents = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
    for (uint32_t i = range.first; i < range.first + range.count; i++) {
        if (builder->arcs == NULL) {
            extend(&extents, axes, builder->points[i].place);
            continue;
        }
        const struct earth_arc *const arc = &builder->arcs[i];
        extend(&extents, axes, arc->from);
        extend(&extents, axes, xyz_add_scaled(arc->from, 1, arc->chord));
        extend(&extents, axes,
               xyz_add_scaled(xyz_add_scaled(arc->from, 0.5, arc->chord), 2, arc->bulge));
    }
    for (int k = 0; k < 3; k++) {
        box->middles[k] = (extents.lows[k] + extents.highs[k]) / 2;
        box->halves[k] = (extents.highs[k] - extents.lows[k]) / 2 + BOX_PADDING;
    }
    if (height > 0)
        builder->boxes[2 * node + 1].repeats_sibling = are_copies(builder->tree, range);
}

static void build_subtree(const struct earth_builder *builder, uint32_t node, uint32_t height)
{
    split_node(builder, node, height);
    for (uint32_t child = 0; height > 0 && child < 2; child++)
        build_subtree(builder, 2 * node + child, height - 1);
    measure_node(builder, node, height);
}

/* The tasks below each take one node of the builder's level. */
static bool run_on_node(const struct earth_builder *builder, uint32_t index,
                        void (*work)(const struct earth_builder *, uint32_t node, uint32_t height))
{
    work(builder, (1U << builder->level) + index, builder->tree->depth - builder->level);
    return !is_cancelled(builder->cancel);
}

static bool split_task(void *builder, uint32_t index, void *scratch)
{
    (void)scratch;
    return run_on_node(builder, index, split_node);
}

static bool subtree_task(void *builder, uint32_t index, void *scratch)
{
    (void)scratch;
    return run_on_node(builder, index, build_subtree);
}

static bool measure_task(void *builder, uint32_t index, void *scratch)
{
    (void)scratch;
    return run_on_node(builder, index, measure_node);
}

static bool locate_task(void *context, uint32_t index, void *scratch)
{
    (void)scratch;
    const struct earth_builder *const builder = context;
    const struct site_run range = sites_below(builder->tree, (1U << builder->level) + index,
                                              builder->tree->depth - builder->level);
    for (uint32_t i = range.first; i < range.first + range.count; i++)
        builder->sites[i] = (struct sortable){
            builder->arcs != NULL
                ? xyz_add_scaled(builder->unsorted[i].from, 0.5, builder->unsorted[i].chord)
                : place_of((struct point){builder->longitudes[i], builder->latitudes[i]}),
            i};
    return !is_cancelled(builder->cancel);
}

static bool run_level(struct earth_builder *builder, struct thread_pool *threads, uint32_t level,
                      parallel_task *task)
{
    builder->level = level;
    return thread_pool_run(threads, task, builder, 1U << level, NULL);
}

static bool build(struct earth_builder *builder, struct earth_tree *tree,
                  const struct resources *resources, struct error *error)
{
    const uint32_t count = earth_site_count(tree);
    if (count == 0)
        return true;
    uint32_t top_levels = 0;
    for (; (uint64_t)LEAF_SITES << tree->depth < count; tree->depth++)
        top_levels += count >> tree->depth > PARALLEL_SITES;
    const size_t nodes = (size_t)2 << tree->depth;
    tree->boxes = builder->boxes = arena_alloc(resources->arena, nodes, sizeof *tree->boxes, error);
    if (tree->boxes == NULL)
        return false;
    builder->sites = arena_alloc(resources->arena, count, sizeof *builder->sites, error);
    if (builder->sites == NULL)
        return false;
    memset(builder->boxes, 0, nodes * sizeof *tree->boxes);

    struct thread_pool *const threads = resources->threads;
    bool running = run_level(builder, threads, top_levels, locate_task);
    for (uint32_t level = 0; running && level <= top_levels; level++)
        running =
            run_level(builder, threads, level, level < top_levels ? split_task : subtree_task);
    for (uint32_t level = 0; running && level < top_levels; level++)
        running = run_level(builder, threads, level, measure_task);
    arena_free(resources->arena, builder->sites);
    return cancel_check(resources->cancel, error);
}

bool earth_tree_of_points(const double *longitudes, const double *latitudes, uint32_t count,
                          const struct resources *resources, struct earth_tree *tree,
                          struct error *error)
{
    struct earth_builder builder = {tree, resources->cancel, longitudes, latitudes};
    builder.points = arena_alloc(resources->arena, count, sizeof *builder.points, error);
    *tree = (struct earth_tree){.point_count = count, .points = builder.points};
    return builder.points != NULL && build(&builder, tree, resources, error);
}

bool earth_tree_of_arcs(const struct earth_arc *arcs, uint32_t count,
                        const struct resources *resources, struct earth_tree *tree,
                        struct error *error)
{
    struct earth_builder builder = {tree, resources->cancel, .unsorted = arcs};
    builder.arcs = arena_alloc(resources->arena, count, sizeof *builder.arcs, error);
    *tree = (struct earth_tree){.arc_count = count, .arcs = builder.arcs};
    return builder.arcs != NULL && build(&builder, tree, resources, error);
}
