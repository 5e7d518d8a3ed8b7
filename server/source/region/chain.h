/* A monotone chain: a part of a polyline that only rises or only falls. A sweep follows it from
 * its least y, one edge at a time. */
#ifndef SERVER_SOURCE_REGION_CHAIN_H
#define SERVER_SOURCE_REGION_CHAIN_H

#include "source/region/polylines.h"
#include "source/region/skip_list.h"

/* Edges that face each other within this many pixels may be taken to touch. */
#define GAP_WIDTH (1.0 / 128)

/* Paint that is thinner than this is taken for a rounding error. */
#define HAIRLINE_WIDTH (8 * GRID_STEP)

struct chain {
    struct point top, bottom;           /* of the present edge */
    double slope;                       /* its dx/dy */
    struct skip_node *node;             /* NULL while the chain is not on the sweep line */
    const struct vertex *vertex, *last; /* `bottom` in the polyline, and the chain's end */
    int8_t step;                        /* from one vertex to the next: 1 or -1 */
    int8_t weight;   /* what it adds to the winding number; 0 for a line with no inside */
    int8_t side;     /* 1 or -1 while the result lies just to its right or left, and otherwise 0 */
    bool stale;      /* `winding` and `side` are yet to be computed */
    int32_t winding; /* to its right */
    struct point piece_start;          /* where `side` last changed */
    const struct vertex *piece_vertex; /* the first vertex after that */
};

/* Moves on to the edge that starts at `vertex`. */
static inline void chain_advance(struct chain *chain)
{
    chain->top = chain->vertex->at;
    chain->vertex += chain->step;
    chain->bottom = chain->vertex->at;
    chain->slope = (chain->bottom.x - chain->top.x) / (chain->bottom.y - chain->top.y);
}

/* The curve of the chain's edge that has `bottom` as its lower end. */
static inline uint32_t chain_curve(const struct chain *chain, const struct vertex *bottom)
{
    return bottom[chain->step < 0].curve;
}

static inline double chain_x(const struct chain *chain, double y)
{
    return y == chain->bottom.y ? chain->bottom.x
                                : chain->top.x + (y - chain->top.y) * chain->slope;
}

/* Whether two edges with these slopes, which stay within `width` of each other along the sweep
 * line, bound a sliver. A gap's sides must be nearly parallel, so that corners stay sharp, and more
 * upright than level, so that it is cut off squarely where it widens. */
static inline bool is_sliver(double first, double second, double width, bool is_gap)
{
    const double least = MIN(fabs(first), fabs(second));
    return is_gap ? width < GAP_WIDTH && least < 1.25 &&
                        fabs(first - second) < (1 + first * second) / 2
                  : width < HAIRLINE_WIDTH * (1 + least);
}

struct gaps {
    bool closing; /* A sweep either closes narrow gaps or removes hairlines of paint. */
    bool found;   /* Set when two neighbouring edges enclose a narrow gap, and never cleared. */
};

/* The y from which `left` belongs to the right of `right`: `y` or less if it does so already, and
 * infinity if their present edges never change places. Two chains never each belong to the right of
 * the other, whatever the rounding, so swapping neighbours comes to an end. */
static inline double chain_swap_y(const struct chain *left, const struct chain *right, double y,
                                  struct gaps *gaps)
{
    if (MIN(right->top.x, right->bottom.x) - MAX(left->top.x, left->bottom.x) > GAP_WIDTH)
        return INFINITY;
    const double top = MAX(left->top.y, right->top.y);
    const double bottom = MIN(left->bottom.y, right->bottom.y);
    const double above = chain_x(right, top) - chain_x(left, top);
    const double below = chain_x(right, bottom) - chain_x(left, bottom);

    /* Opposite edges that stay close are ordered to overlap, which closes the gap between them, or
     * the other way, which removes the paint between them. */
    if (left->weight * right->weight < 0) {
        const double width = MAX(fabs(above), fabs(below));
        const bool is_gap = is_sliver(left->slope, right->slope, width, true);
        gaps->found |= is_gap;
        if (gaps->closing ? is_gap : is_sliver(left->slope, right->slope, width, false))
            return (left->weight > 0) == gaps->closing ? INFINITY : y;
    }
    if (above >= 0 && below >= 0)
        return INFINITY;
    if (above <= 0 && below <= 0)
        return y;
    const double crossing = top + (bottom - top) * (above / (above - below));
    return above > 0 ? crossing : y < crossing ? y : INFINITY;
}

#endif
