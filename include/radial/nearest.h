/* Finds the point or edge that is nearest to each sample of a patch.
 *
 * The sites, which are those points or edges, lie in a bounding volume hierarchy. One traversal
 * yields every site that can be nearest somewhere in the patch, and each sample takes the nearest
 * of those, with ties to the lowest index. So the result is that of trying every site, to the bit.
 *
 * The search first takes a place B on a site near the patch's middle. For any other place A, the
 * difference of the squared distances to A and to B is linear in the sample. So if no part of a box
 * is as near as B to any of the patch's four corners, no part of it is to any sample. */
#ifndef RADIAL_NEAREST_H
#define RADIAL_NEAREST_H

#include "radial/lanes.h"
#include "radial/sample.h"

/* The best site so far for one sample. */
struct nearest {
    double distance2; /* by scaled_distance2() */
    double index;     /* NaN while there is none */
    struct point offset;
    double second2; /* as in a sample */
};

HOST_DEVICE struct nearest nearest_none(void)
{
    const struct nearest none = {INFINITY, NAN, {INFINITY, 0}, INFINITY};
    return none;
}

HOST_DEVICE double scaled_distance2(const struct source *source, struct point offset)
{
    const double x = offset.x * source->sites.scale.x, y = offset.y * source->sites.scale.y;
    return x * x + y * y;
}

/* Each site may be offered once. Without `second`, that member stays as it is. */
HOST_DEVICE struct nearest nearest_offer(const struct scene *scene, struct nearest best,
                                         double index, struct point offset, bool second)
{
    const double distance2 = scaled_distance2(&scene->source, offset);
    const bool wins =
        (distance2 < best.distance2) | ((distance2 == best.distance2) & (index < best.index));
    const double loser2 =
        squared_distance(scene, wins ? best.offset.x : offset.x, wins ? best.offset.y : offset.y);
    const struct nearest better = {
        wins ? distance2 : best.distance2,
        wins ? index : best.index,
        {wins ? offset.x : best.offset.x, wins ? offset.y : best.offset.y},
        second ? MIN(loser2, best.second2) : best.second2};
    return better;
}

HOST_DEVICE struct point site_offset(const struct source *source, uint32_t site, struct point place)
{
    return source->kind == SOURCE_SHAPE ? edge_offset(source, &source->sites.edges[site], place)
                                        : point_offset(source, source->sites.points[site], place);
}

/* From `place` to the nearest copy of the span from `low` to `high`. */
HOST_DEVICE double span_gap(double low, double high, double place, double period)
{
    const double gap = MAX(low - place, place - high);
    const double other_way = period - (high - low) - gap;
    const double least = MIN(other_way, gap);
    return MAX(least, 0.0);
}

HOST_DEVICE double box_distance2(const struct source *source, const struct bounds *box,
                                 struct point place)
{
    const struct point gap = {span_gap(box->min.x, box->max.x, place.x, source->period.x),
                              span_gap(box->min.y, box->max.y, place.y, source->period.y)};
    return scaled_distance2(source, gap);
}

HOST_DEVICE bool is_leaf(const struct box_tree *tree, uint32_t node)
{
    return node >> tree->depth != 0;
}

/* Where the sites of a leaf start. They end where those of `leaf + 1` start. */
HOST_DEVICE uint32_t leaf_start(const struct box_tree *tree, uint32_t leaf)
{
    return (uint32_t)((uint64_t)tree->site_count * (leaf - (1U << tree->depth)) >> tree->depth);
}

HOST_DEVICE uint32_t trailing_zeros(uint32_t bits)
{
#ifdef __CUDA_ARCH__
    return (uint32_t)__ffs((int)bits) - 1;
#else
    return (uint32_t)__builtin_ctz(bits);
#endif
}

/* Depth first: the node after `node`, whose children come next only if `enter`. 0 at the end. */
HOST_DEVICE uint32_t next_node(const struct box_tree *tree, uint32_t node, bool enter)
{
    if (enter && !is_leaf(tree, node))
        return 2 * node;
    const uint32_t next = (node + 1) >> trailing_zeros(node + 1);
    return next == 1 ? 0 : next;
}

/* The offsets to a place from the two nearest of the sites tried, or with no `second` from the
 * nearest, twice. */
struct near_sites {
    double distance2[2];
    struct point offsets[2];
};

HOST_DEVICE struct near_sites near_sites_none(void)
{
    const struct near_sites none = {{INFINITY, INFINITY}, {{INFINITY, 0}, {INFINITY, 0}}};
    return none;
}

HOST_DEVICE void near_sites_try(struct near_sites *near, const struct source *source, uint32_t site,
                                struct point place, bool second)
{
    const struct point offset = site_offset(source, site, place);
    const double distance2 = scaled_distance2(source, offset);
    if (distance2 < near->distance2[0]) {
        near->distance2[1] = second ? near->distance2[0] : distance2;
        near->offsets[1] = second ? near->offsets[0] : offset;
        near->distance2[0] = distance2, near->offsets[0] = offset;
    } else if (distance2 < near->distance2[1]) {
        near->distance2[1] = distance2, near->offsets[1] = offset;
    }
}

/* Branch and bound, with a limit on its steps: any sites are correct, and near ones prune more. */
HOST_DEVICE struct near_sites find_near_sites(const struct source *source, struct point place,
                                              bool second)
{
    const struct box_tree *const tree = &source->sites.tree;
    struct near_sites near = near_sites_none();
    /* The nearer child comes first. `waiting` has a bit for each level with a sibling to visit. */
    uint32_t node = 1, waiting = 0;
    for (int effort = 0; effort < 2048; effort++) {
        const bool enter = box_distance2(source, &tree->boxes[node], place) < near.distance2[1];
        if (enter && !is_leaf(tree, node)) {
            node *= 2;
            node += box_distance2(source, &tree->boxes[node + 1], place) <
                    box_distance2(source, &tree->boxes[node], place);
            waiting = 2 * waiting + 1;
            continue;
        }
        for (uint32_t i = leaf_start(tree, node); enter && i < leaf_start(tree, node + 1); i++)
            near_sites_try(&near, source, tree->order[i], place, second);
        if (waiting == 0)
            break;
        const uint32_t levels = trailing_zeros(waiting);
        node = node >> levels ^ 1;
        waiting = waiting >> levels ^ 1;
    }
    return near;
}

HOST_DEVICE struct point corner_of(const struct bounds *box, int corner)
{
    const struct point point = {corner % 2 ? box->max.x : box->min.x,
                                corner / 2 ? box->max.y : box->min.y};
    return point;
}

HOST_DEVICE struct point middle_of(const struct bounds *box)
{
    const struct point point = {(box->min.x + box->max.x) / 2, (box->min.y + box->max.y) / 2};
    return point;
}

/* The lanes of a warp search as one, and each tests one corner. */
enum { LANE_CORNERS = LANES == 1 ? 4 : 1 };

/* A site can be nearest in a patch only if, for some corner, it lies within that corner's limit. */
struct site_filter {
    struct point corners[LANE_CORNERS];
    double limits[LANE_CORNERS];
};

/* `near` is for the patch's middle. */
HOST_DEVICE struct site_filter site_filter_of(const struct source *source, struct bounds patch,
                                              const struct near_sites *near)
{
    const struct point middle = middle_of(&patch);
    const struct point half = {patch.max.x - middle.x, patch.max.y - middle.y};
    const double error = source->sites.tree.rounding_error;
    const double farthest = sqrt(near->distance2[1]) + half.x + half.y;
    struct site_filter filter;
    for (int i = 0; i < LANE_CORNERS; i++) {
        const struct point corner = corner_of(&patch, (int)(lane_index() + i) % 4);
        double limit = 0;
        for (int k = 0; k < 2; k++) {
            const struct point offset = {corner.x - middle.x + near->offsets[k].x,
                                         corner.y - middle.y + near->offsets[k].y};
            limit = MAX(limit, scaled_distance2(source, offset));
        }
        filter.corners[i] = corner;
        filter.limits[i] = limit + 4 * (2 * farthest + error) * error;
    }
    return filter;
}

HOST_DEVICE bool site_is_candidate(const struct site_filter *filter, const struct source *source,
                                   uint32_t site)
{
    bool passes = false;
    for (int i = 0; i < LANE_CORNERS; i++)
        passes |= scaled_distance2(source, site_offset(source, site, filter->corners[i])) <=
                  filter->limits[i];
    return lanes_any(passes);
}

HOST_DEVICE bool box_has_candidates(const struct site_filter *filter, const struct source *source,
                                    struct bounds box)
{
    bool passes = false;
    for (int i = 0; i < LANE_CORNERS; i++)
        passes |= box_distance2(source, &box, filter->corners[i]) <= filter->limits[i];
    return lanes_any(passes);
}

struct search {
    struct site_filter filter;
    uint32_t node;      /* the next to be tested, or 0 */
    uint32_t next, end; /* the sites that are left in the current leaf */
};

/* `patch` holds the samples. With `second`, the search also yields their second-nearest sites. */
HOST_DEVICE struct search search_begin(const struct source *source, struct bounds patch,
                                       bool second)
{
    struct search search = {{{{0, 0}}, {0}}, source->sites.tree.site_count > 0, 0, 0};
    if (search.node == 0)
        return search;
    const struct near_sites near = find_near_sites(source, middle_of(&patch), second);
    search.filter = site_filter_of(source, patch, &near);
    return search;
}

HOST_DEVICE bool search_is_done(const struct search *search)
{
    return search->node == 0 && search->next == search->end;
}

/* Tests one box or site. Returns true, and sets `site`, for a site that is a candidate. */
HOST_DEVICE bool search_step(struct search *search, const struct source *source, uint32_t *site)
{
    const struct box_tree *const tree = &source->sites.tree;
    if (search->next < search->end) {
        *site = tree->order[search->next++];
        return site_is_candidate(&search->filter, source, *site);
    }
    const uint32_t node = search->node;
    const bool passes = box_has_candidates(&search->filter, source, tree->boxes[node]);
    if (passes && is_leaf(tree, node)) {
        search->next = leaf_start(tree, node);
        search->end = leaf_start(tree, node + 1);
    }
    search->node = next_node(tree, node, passes);
    return false;
}

#endif
