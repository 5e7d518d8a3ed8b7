/* One texel of a multi-channel signed distance field, by Viktor Chlumský's method ("Shape
 * Decomposition for Multi-channel Distance Fields", 2015).
 *
 * Each channel measures to the nearest edge whose colour has that channel. Past a corner it
 * measures to the tangent there, so the channels cross where the corner is, and their median keeps
 * it sharp. Distances are in pixels, and negative inside. */
#ifndef RADIAL_MSDF_TEXEL_H
#define RADIAL_MSDF_TEXEL_H

#include "radial/nearest.h"

enum { MSDF_CHANNELS = 3, ANY_CHANNEL = -1 };

#define NO_EDGE UINT32_MAX

/* A texel this far from the outline has none of it in the four cells round it. */
#define MSDF_NEAR 1.5

/* What error correction has decided: see correction.h. */
enum verdict { VERDICT_KEEP, VERDICT_DOUBT, VERDICT_EQUALISE };

struct texel {
    double channels[MSDF_CHANNELS];
    double distance; /* the true one */
    uint8_t order;   /* bit c: channel c is above the next one; bit 3 + c: it is below */
    uint8_t verdict;
};

HOST_DEVICE double median_of(double a, double b, double c)
{
    const double low = MIN(a, b), high = MAX(a, b), capped = MIN(high, c);
    return MAX(low, capped);
}

HOST_DEVICE double texel_median(const struct texel *texel)
{
    return median_of(texel->channels[0], texel->channels[1], texel->channels[2]);
}

HOST_DEVICE void texel_equalise(struct texel *texel, double value)
{
    texel->channels[0] = texel->channels[1] = texel->channels[2] = value;
    texel->order = 0;
}

/* The nearest of a tree's edges by branch and bound, with nearest.h's rule for ties. */
HOST_DEVICE uint32_t nearest_edge_in(const struct source *source, const struct box_tree *tree,
                                     struct point place)
{
    struct waiting_node {
        double distance2;
        uint32_t node;
    } stack[33];
    stack[0].distance2 = 0, stack[0].node = 1;
    uint32_t best = NO_EDGE;
    double best2 = INFINITY, limit = DBL_MAX;
    for (uint32_t count = tree->site_count > 0; count > 0;) {
        const uint32_t node = stack[--count].node;
        if (stack[count].distance2 > limit)
            continue;
        if (node >> tree->depth == 0) {
            const struct bounds *const children = &tree->boxes[(size_t)2 * node];
            const double first2 = box_distance2(source, SITE_EDGE, children, place);
            const double second2 = box_distance2(source, SITE_EDGE, children + 1, place);
            stack[count].distance2 = MAX(first2, second2);
            stack[count++].node = 2 * node + (second2 >= first2);
            stack[count].distance2 = MIN(first2, second2);
            stack[count++].node = 2 * node + (second2 < first2);
            continue;
        }
        for (uint32_t i = leaf_start(tree, node), end = leaf_start(tree, node + 1); i < end; i++) {
            const uint32_t edge = tree->order[i];
            const struct point offset = edge_offset(source, &source->sites.edges[edge], place);
            const double distance2 = scaled_distance2(source, offset);
            if (distance2 < best2 || (distance2 == best2 && edge < best)) {
                best = edge, best2 = distance2;
                limit = distance2 + rounding_slack(source, offset, 0);
            }
        }
    }
    return best;
}

/* An edge, and a place's offset from it. */
struct edge_hit {
    uint32_t edge;
    struct point offset;
    double distance2;
};

HOST_DEVICE struct edge_hit edge_hit_of(const struct source *source, uint32_t edge,
                                        struct point place)
{
    struct edge_hit hit = {edge, {0, 0}, INFINITY};
    if (edge != NO_EDGE) {
        hit.offset = edge_offset(source, &source->sites.edges[edge], place);
        hit.distance2 = hit.offset.x * hit.offset.x + hit.offset.y * hit.offset.y;
    }
    return hit;
}

/* How far `offset` leads to the left of a unit tangent, which is outside. */
HOST_DEVICE double left_of(struct point tangent, struct point offset)
{
    return tangent.y * offset.x - tangent.x * offset.y;
}

/* The signed pseudo-distance that `channel` takes from its nearest edge. */
HOST_DEVICE double pseudo_distance(const struct sites *sites, const struct edge_hit *hit,
                                   int channel, struct point place)
{
    /* The last edges before a corner may be specks, which must not hide it. */
    const double corner_size = 1.0 / 32;
    if (hit->edge >= sites->ring_edge_count)
        return sqrt(hit->distance2);
    const struct ring_edge *const edge = &sites->colouring.edges[hit->edge];
    const struct spline *const splines = sites->colouring.splines, *own = &splines[edge->spline];
    for (int at_end = 0; at_end < 2; at_end++) {
        const struct spline *const other = &splines[at_end ? own->next : own->previous];
        const struct spline *const later = at_end ? other : own;
        const struct point offset = {place.x - later->start.x, place.y - later->start.y};
        if (fabs(offset.x - hit->offset.x) + fabs(offset.y - hit->offset.y) > corner_size)
            continue;
        const struct point tangent = at_end ? later->arriving : later->leaving;
        if ((tangent.x * offset.x + tangent.y * offset.y) * (at_end ? 1 : -1) < 0)
            continue;
        /* Where both splines have the channel, the one that faces the place more squarely wins. */
        const double mine = left_of(tangent, offset);
        const double theirs = left_of(at_end ? later->leaving : later->arriving, offset);
        return (int)other->colour != channel && fabs(theirs) > fabs(mine) ? theirs : mine;
    }
    const double length = sqrt(hit->distance2), bulge = edge->bulge;
    return copysign(length, left_of(edge->tangent, hit->offset)) -
           (length > fabs(bulge) ? bulge : 0);
}

/* `nearest` has the nearest edge of each colour, or NO_EDGE. */
HOST_DEVICE struct texel texel_of(const struct source *source, const uint32_t nearest[EDGE_COLOURS],
                                  struct point place, bool inside)
{
    struct edge_hit hits[EDGE_COLOURS];
    double least2 = INFINITY;
    for (int colour = 0; colour < EDGE_COLOURS; colour++) {
        hits[colour] = edge_hit_of(source, nearest[colour], place);
        least2 = MIN(least2, hits[colour].distance2);
    }
    struct texel texel = {{0, 0, 0}, inside ? -sqrt(least2) : sqrt(least2), 0, VERDICT_KEEP};
    for (int c = 0; c < MSDF_CHANNELS; c++) {
        const struct edge_hit *hit = &hits[EDGE_WHITE];
        for (int colour = 0; colour < EDGE_WHITE; colour++)
            if (colour != c && hits[colour].distance2 < hit->distance2)
                hit = &hits[colour];
        texel.channels[c] =
            hit->edge != NO_EDGE ? pseudo_distance(&source->sites, hit, c, place) : texel.distance;
    }
    for (int c = 0; c < MSDF_CHANNELS; c++) {
        const double value = texel.channels[c], next = texel.channels[(c + 1) % MSDF_CHANNELS];
        texel.order |= (uint8_t)((value > next) << c | (value < next) << (MSDF_CHANNELS + c));
    }

    /* Where rings touch, the median may be on the wrong side. And the tangents of a very sharp
     * corner stay so close together that they would draw a faint ray from its tip. */
    const double far = fabs(texel.distance), median = texel_median(&texel) * (inside ? -1 : 1);
    if (far > 1e-6 && median <= (far > MSDF_NEAR ? MIN(far / 4, MSDF_NEAR / 2) : 0))
        texel_equalise(&texel, texel.distance);
    return texel;
}

/* What is stored of a texel: its channels, and then the true distance. */
HOST_DEVICE double texel_value(const struct source *source, const struct texel *texel,
                               uint32_t result)
{
    return 0.5 - (result < MSDF_CHANNELS ? texel->channels[result] : texel->distance) /
                     source->msdf_range;
}

#endif
