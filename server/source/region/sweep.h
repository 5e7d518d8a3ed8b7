/* Finds the boundary of a filled region by a Bentley-Ottmann sweep over monotone chains, in time
 * that grows as (segments + crossings) * log(segments). The sweep line is level, and y grows.
 *
 * Rounding cannot break the result. Winding numbers come from the order of the edges on the sweep
 * line alone, and wherever the boundary passes from one edge to another, a level segment joins
 * them. So the boundary is always closed, and a wrong order costs only a sliver as thin as the
 * rounding, which a later sweep removes.
 *
 * It stands in for GEOS 3.11, whose union of 100 islands of 50 vertices takes 22 ms where all of
 * our reading takes 3, and left a seam in 477 of 500 of the rounded tilings in
 * tests/api/shapes/test_shape_random.py where this left none in 30,000. */
#ifndef SERVER_SOURCE_REGION_SWEEP_H
#define SERVER_SOURCE_REGION_SWEEP_H

#include "source/region/chain.h"
#include "source/region/heap.h"

/* Which winding numbers are inside. */
enum sweep_rule {
    SWEEP_NONZERO,
    SWEEP_EVENODD,
    SWEEP_POSITIVE,
    SWEEP_CLOSE_GAPS, /* positive ones, and narrow gaps that are more upright than level */
    SWEEP_TWICE,      /* those above 1 */
};

/* Scratch for any number of sweeps. Starts as all zeros but for `work`. */
struct sweep {
    const struct workspace *work;
    uint32_t crossings; /* in all sweeps so far; they count against MAX_SEGMENTS */
    struct gaps gaps;

    enum sweep_rule rule;
    double y;
    struct polylines *output;
    bool clipping;
    ARRAY(struct chain) chains;
    struct skip_list active;          /* the chains on the sweep line, from left to right */
    struct heap starts, bends, swaps; /* the chains that have such an event to come, by its y */
    struct heap levels;               /* the ends of the input's level edges, by their y */
    struct heap stale;                /* chains whose winding may have changed at this y, by x */
    ARRAY(struct joint) joints;       /* where the boundary's pieces start and end at this y */
};

/* Adds to the input of the next sweep, until which `lines` must not change. Rings may come in any
 * pieces that together are closed. One that turns from the x axis to the y axis adds `weight` to
 * the winding number inside it. Lines with no inside have the weight 0. */
bool sweep_add(struct sweep *sweep, const struct polylines *lines, int weight);

/* Adds to `boundary` pieces of rings whose winding number is 1 where the rule holds for the input,
 * and 0 elsewhere. What has no area is left out. */
bool sweep_boundary(struct sweep *sweep, enum sweep_rule rule, struct polylines *boundary);

/* Adds to `outside` the parts of the input's lines where its winding number is not positive. It
 * leaves out level edges. */
bool sweep_clip(struct sweep *sweep, struct polylines *outside);

void sweep_free(struct sweep *sweep);

#endif
