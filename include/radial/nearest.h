/* The point or edge that is nearest to a sample: its definition, and the tests that prune a search.
 *
 * The sites, which are those points or edges, lie in a bounding volume hierarchy. A back end may
 * search it for each sample, by branch and bound. Mostly it searches once for a patch of samples,
 * for every site that can be nearest somewhere in the patch, and each sample takes the nearest of
 * those. Ties go to the lowest index, and every test leaves room for rounding. So either way the
 * result is that of trying every site, to the bit.
 *
 * A patch's search first takes a witness: a place B on a site nearby. For any other place A, the
 * difference of the squared distances to A and to B is linear in the sample. So if no part of a box
 * is as near as B to any of the patch's four corners, no part of it is to any sample. */
#ifndef RADIAL_NEAREST_H
#define RADIAL_NEAREST_H

#include <float.h>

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

/* Each site may be offered once. `in_order` says that the indices only rise, so that no tie needs a
 * test. Without `second`, that member stays as it is. */
HOST_DEVICE struct nearest nearest_offer_any(const struct scene *scene, struct nearest best,
                                             double index, struct point offset, bool second,
                                             bool in_order)
{
    const double distance2 = scaled_distance2(&scene->source, offset);
    const bool wins_tie = !in_order & (distance2 == best.distance2) & (index < best.index);
    const bool wins = (distance2 < best.distance2) | wins_tie;
    const double loser2 =
        squared_distance(scene, wins ? best.offset.x : offset.x, wins ? best.offset.y : offset.y);
    const struct nearest better = {
        MIN(distance2, best.distance2),
        wins ? index : best.index,
        {wins ? offset.x : best.offset.x, wins ? offset.y : best.offset.y},
        second ? MIN(loser2, best.second2) : best.second2};
    return better;
}

HOST_DEVICE struct nearest nearest_offer(const struct scene *scene, struct nearest best,
                                         double index, struct point offset, bool second)
{
    return nearest_offer_any(scene, best, index, offset, second, false);
}

/* Loops are compiled for each kind of site, so that they have no branch and no needless wrapping.
 */
enum site_kind { SITE_POINT, SITE_PERIODIC_POINT, SITE_EDGE };

HOST_DEVICE enum site_kind site_kind_of(const struct source *source)
{
    const bool repeats = MIN(source->period.x, source->period.y) < INFINITY;
    return source->kind == SOURCE_SHAPE ? SITE_EDGE : repeats ? SITE_PERIODIC_POINT : SITE_POINT;
}

/* A site of any kind as an edge, whose `from` is the point. */
HOST_DEVICE struct edge site_at(const struct source *source, enum site_kind kind, uint32_t site)
{
    if (kind == SITE_EDGE)
        return source->sites.edges[site];
    const struct edge point = {source->sites.points[site], {0, 0}, {0, 0}};
    return point;
}

HOST_DEVICE struct point offset_from(const struct source *source, enum site_kind kind,
                                     const struct edge *site, struct point place)
{
    const struct point plain = {place.x - site->from.x, place.y - site->from.y};
    return kind == SITE_EDGE             ? edge_offset(source, site, place)
           : kind == SITE_PERIODIC_POINT ? point_offset(source, site->from, place)
                                         : plain;
}

HOST_DEVICE struct point site_offset(const struct source *source, uint32_t site, struct point place)
{
    return source->kind == SOURCE_SHAPE ? edge_offset(source, &source->sites.edges[site], place)
                                        : point_offset(source, source->sites.points[site], place);
}

/* From `place` to the span from `low` to `high`, or to its nearest copy. */
HOST_DEVICE double span_gap(enum site_kind kind, double low, double high, double place,
                            double period)
{
    const double gap = MAX(low - place, place - high);
    const double other_way = period - (high - low) - gap;
    const double least = kind == SITE_PERIODIC_POINT ? MIN(other_way, gap) : gap;
    return MAX(least, 0.0);
}

/* Infinite for an empty box. */
HOST_DEVICE double box_distance2(const struct source *source, enum site_kind kind,
                                 const struct bounds *box, struct point place)
{
    const struct point gap = {span_gap(kind, box->min.x, box->max.x, place.x, source->period.x),
                              span_gap(kind, box->min.y, box->max.y, place.y, source->period.y)};
    return scaled_distance2(source, gap);
}

/* Where the sites of a leaf start. They end where those of `leaf + 1` start. */
HOST_DEVICE uint32_t leaf_start(const struct box_tree *tree, uint32_t leaf)
{
    return (uint32_t)((uint64_t)tree->site_count * (leaf - (1U << tree->depth)) >> tree->depth);
}

/* The range of `order` that holds the sites of a node, which is `height` levels above the leaves.
 */
struct site_range {
    uint32_t first, end;
};

HOST_DEVICE struct site_range sites_of_node(const struct box_tree *tree, uint32_t node,
                                            uint32_t height)
{
    const struct site_range range = {leaf_start(tree, node << height),
                                     leaf_start(tree, (node + 1) << height)};
    return range;
}

HOST_DEVICE uint32_t trailing_zeros(uint32_t bits)
{
#ifdef __CUDA_ARCH__
    return (uint32_t)__ffs((int)bits) - 1;
#else
    return (uint32_t)__builtin_ctz(bits);
#endif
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

/* More than rounding can change a squared distance by, up to `spread` beyond `offset`'s length. */
HOST_DEVICE double rounding_slack(const struct source *source, struct point offset, double spread)
{
    const struct sites *const sites = &source->sites;
    const double length = fabs(offset.x * sites->scale.x) + fabs(offset.y * sites->scale.y);
    return 4 * (2 * (length + spread) + sites->tree.rounding_error) * sites->tree.rounding_error;
}

/* The state of a search for one place. Without `second`, both witnesses are the nearest site. */
struct place_search {
    struct nearest best;
    double witness2[2];        /* to the nearest two of the sites tried */
    struct point witnesses[2]; /* the place's offsets from them */
    double limit;              /* no site beyond this squared distance changes the result */
};

HOST_DEVICE struct place_search place_search_begin(void)
{
    /* The limit is finite, so that it excludes empty boxes. */
    const struct place_search search = {
        nearest_none(), {INFINITY, INFINITY}, {{INFINITY, 0}, {INFINITY, 0}}, DBL_MAX};
    return search;
}

HOST_DEVICE void place_search_offer(struct place_search *search, const struct scene *scene,
                                    uint32_t site, struct point offset, bool second)
{
    const double distance2 = scaled_distance2(&scene->source, offset);
    search->best = nearest_offer(scene, search->best, site, offset, second);
    if (distance2 < search->witness2[0]) {
        search->witness2[1] = second ? search->witness2[0] : distance2;
        search->witnesses[1] = second ? search->witnesses[0] : offset;
        search->witness2[0] = distance2, search->witnesses[0] = offset;
    } else if (distance2 < search->witness2[1]) {
        search->witness2[1] = distance2, search->witnesses[1] = offset;
    }
    const double limit =
        search->witness2[1] + rounding_slack(&scene->source, search->witnesses[1], 0);
    search->limit = MIN(limit, DBL_MAX);
}

/* A site can be nearest in a patch only if, for some corner, it lies within that corner's limit. */
struct site_filter {
    struct bounds patch;
    double limits[4];
};

/* `place` lies in the patch, at these offsets from two sites, or from one that is given twice. */
HOST_DEVICE struct site_filter site_filter_of(const struct source *source, struct bounds patch,
                                              struct point place, const struct point witnesses[2])
{
    const double spread = (patch.max.x - patch.min.x) + (patch.max.y - patch.min.y);
    struct site_filter filter = {patch, {0, 0, 0, 0}};
    for (int k = 0; k < 2; k++) {
        const double slack = rounding_slack(source, witnesses[k], spread);
        for (int i = 0; i < 4; i++) {
            const struct point corner = corner_of(&patch, i);
            const struct point offset = {corner.x - place.x + witnesses[k].x,
                                         corner.y - place.y + witnesses[k].y};
            const double limit = MIN(scaled_distance2(source, offset) + slack, DBL_MAX);
            filter.limits[i] = MAX(filter.limits[i], limit);
        }
    }
    return filter;
}

HOST_DEVICE bool box_has_candidates(const struct site_filter *filter, const struct source *source,
                                    enum site_kind kind, const struct bounds *box)
{
    bool passes = false;
    for (int i = 0; i < 4; i++)
        passes |=
            box_distance2(source, kind, box, corner_of(&filter->patch, i)) <= filter->limits[i];
    return passes;
}

#endif
