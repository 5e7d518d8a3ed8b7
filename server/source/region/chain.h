/* A monotone chain is a part of a polyline that only rises or only falls. A sweep follows it from
 * its top, which is its least y. This file decides in which order two chains lie. */
#ifndef SERVER_SOURCE_REGION_CHAIN_H
#define SERVER_SOURCE_REGION_CHAIN_H

#include "source/region/polylines.h"

/* Edges that face each other within this many pixels may be taken to touch. */
#define GAP_WIDTH (1.0 / 128)

/* Paint that is thinner than this is taken for a rounding error. */
#define HAIRLINE_WIDTH (8 * GRID_STEP)

struct chain {
    const struct vertex *top;
    double left, right; /* the least and the greatest x */
    double bottom;      /* its greatest y */
    int8_t step;        /* from a vertex to the one below it: 1 or -1 */
    int8_t weight;      /* what it adds to the winding number on its right; 0 for a bare line */
};

/* One of its edges. */
struct chain_edge {
    const struct vertex *bottom;
    ptrdiff_t step;
};

static inline struct point edge_top(struct chain_edge edge)
{
    return edge.bottom[-edge.step].at;
}

/* The vertex that holds the edge's curve and cut. */
static inline const struct vertex *edge_owner(struct chain_edge edge)
{
    return edge.bottom + (edge.step < 0);
}

/* Its dx/dy. */
static inline double edge_slope(struct chain_edge edge)
{
    const struct point along = minus(edge.bottom->at, edge_top(edge));
    return along.x / along.y;
}

static inline double edge_x(struct chain_edge edge, double y)
{
    const struct point top = edge_top(edge);
    return y == edge.bottom->at.y ? edge.bottom->at.x : top.x + (y - top.y) * edge_slope(edge);
}

/* How a sweep treats slivers, which lie between two edges that stay close to each other. */
struct slivers {
    /* It fills gaps, but not what has been erased on purpose. Otherwise it removes hairlines, and
     * thin paint that a cut has left over. */
    bool closing;
    bool found_hairline; /* Set when any two edges are within a hairline, and never cleared. */
};

/* Whether a sliver between two edges of opposite weights is to go, though it is no hairline. */
static inline bool is_unwanted(struct chain_edge left, struct chain_edge right, bool closing)
{
    const enum cut a = edge_owner(left)->cut, b = edge_owner(right)->cut;
    return closing ? MIN(a, b) != CUT_ERASED : MAX(a, b) != CUT_NONE;
}

/* The y from which the edge `left` belongs to the right of `right`: `y` or less if it does so
 * already, and infinity if they never change places. Two edges never each belong to the right of
 * the other, whatever the rounding, so swapping neighbours comes to an end. */
static inline double edge_swap_y(struct chain_edge left, int left_weight, struct chain_edge right,
                                 int right_weight, double y, struct slivers *slivers)
{
    const struct point left_top = edge_top(left), right_top = edge_top(right);
    if (MIN(right_top.x, right.bottom->at.x) - MAX(left_top.x, left.bottom->at.x) > GAP_WIDTH)
        return INFINITY;
    const double top = MAX(left_top.y, right_top.y);
    const double bottom = MIN(left.bottom->at.y, right.bottom->at.y);
    const double above = edge_x(right, top) - edge_x(left, top);
    const double below = edge_x(right, bottom) - edge_x(left, bottom);
    const double width = MAX(fabs(above), fabs(below));
    const double first = edge_slope(left), second = edge_slope(right);
    const double least = MIN(fabs(first), fabs(second));
    const bool is_hairline = width < HAIRLINE_WIDTH * (1 + least);

    /* A wider sliver's sides must be nearly parallel, so that corners stay sharp, and more upright
     * than level, so that it is cut off squarely where it widens. */
    if (is_hairline ||
        (width < GAP_WIDTH && least < 1.25 && fabs(first - second) < (1 + first * second) / 2)) {
        slivers->found_hairline |= is_hairline;
        /* The sides are ordered to overlap, which closes the gap between them, or the other way,
         * which removes the paint between them. A bare line along an edge goes inside it. */
        const int product = left_weight * right_weight;
        if (product < 0 && (is_hairline || is_unwanted(left, right, slivers->closing)))
            return (left_weight > 0) == slivers->closing ? INFINITY : y;
        if (product == 0 && left_weight != right_weight && is_hairline)
            return left_weight > right_weight ? INFINITY : y;
    }
    if (above >= 0 && below >= 0)
        return INFINITY;
    if (above <= 0 && below <= 0)
        return y;
    const double crossing = top + (bottom - top) * (above / (above - below));
    return above > 0 ? crossing : y < crossing ? y : INFINITY;
}

#endif
