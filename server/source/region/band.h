/* The Bentley-Ottmann sweep itself, over one band of the plane. The sweep line is level, and y
 * grows. Its events are where chains start, end and cross. A vertex within a chain is no event: two
 * chains that become neighbours are followed ahead to see whether they cross, and most are so far
 * apart that their bounds tell. */
#ifndef SERVER_SOURCE_REGION_BAND_H
#define SERVER_SOURCE_REGION_BAND_H

#include "source/region/pieces.h"
#include "source/region/skip_list.h"

/* What a sweep finds. */
enum sweep_rule {
    /* The rings round the places whose winding number is: */
    SWEEP_NONZERO,
    SWEEP_EVENODD,
    SWEEP_POSITIVE,
    SWEEP_CLOSE_GAPS, /* positive, or that are in a narrow gap which is more upright than level */
    SWEEP_TWICE,      /* above 1 */
    /* The parts of the bare lines, but for level edges, where it is: */
    SWEEP_LINES_INSIDE,  /* positive */
    SWEEP_LINES_OUTSIDE, /* not positive */
};

/* Consecutive edges of a polyline, whose weight is as sweep_add() takes it. */
struct edge_run {
    const struct vertex *first;
    uint32_t edges;
    int weight;
};

/* Starts as all zeros, and keeps its memory from one sweep to the next. */
struct sweep_band {
    /* The input. It may reach beyond the band. */
    enum sweep_rule rule;
    double top, bottom; /* The band includes its top. Either may be infinite. */
    ARRAY(struct edge_run) runs;
    struct quota *crossings, *piece_quota;

    /* The output. The joints on the band's top and bottom are left for the caller to link. */
    struct piece_store pieces;
    struct joints top_joints, joints;
    struct slivers slivers;

    const struct workspace *work;
    double y;
    uint32_t new_crossings, counted_pieces;
    ARRAY(struct chain) chains; /* One with no step is the level edge that ends at its `top`. */
    ARRAY(struct active_chain) actives; /* those that have started */
    struct skip_list line;              /* those on the sweep line, from left to right */
    struct keyed_items starts;          /* the chains, sorted by y */
    struct keyed_items events; /* a heap of the active chains, by where each next swaps or ends */
    struct keyed_items stale;  /* those whose winding number may have changed, by x */
};

bool band_sweep(const struct workspace *work, struct sweep_band *band);

/* Frees all but the output. */
void band_free_scratch(struct arena *arena, struct sweep_band *band);
void band_free(struct arena *arena, struct sweep_band *band);

#endif
