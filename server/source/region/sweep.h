/* Finds the boundary of a filled region by sweeping a line down the plane, in time that grows as
 * (segments + crossings) * log(segments).
 *
 * Rounding cannot break the result. Winding numbers come from the order of the edges on the sweep
 * line alone, and wherever the boundary passes from one edge to another, a level segment joins
 * them. So the boundary is always closed, and a wrong order costs only a sliver as thin as the
 * rounding, which SWEEP_POSITIVE and SWEEP_CLOSE_GAPS remove.
 *
 * It stands in for GEOS 3.11, whose union of 100 islands of 50 vertices takes 22 ms where all of
 * our reading takes 3, and left a seam in 477 of 500 of the rounded tilings in
 * tests/api/shapes/test_shape_random.py where this left none in 30,000. */
#ifndef SERVER_SOURCE_REGION_SWEEP_H
#define SERVER_SOURCE_REGION_SWEEP_H

#include "source/region/chain.h"
#include "source/region/heap.h"

enum sweep_rule {
    SWEEP_NONZERO,
    SWEEP_EVENODD,
    SWEEP_POSITIVE,   /* which leaves out what has no area */
    SWEEP_CLOSE_GAPS, /* the same, but fills narrow gaps that are more upright than level */
};

/* Scratch for any number of sweeps. Starts as all zeros but for `reading`. */
struct sweep {
    struct reading *reading;
    uint32_t crossings; /* in all sweeps so far; they count against MAX_SEGMENTS */
    struct gaps gaps;   /* `found` is also of all so far */

    enum sweep_rule rule;
    double y;
    struct polylines *output;
    bool clipping;
    ARRAY(struct chain) chains;
    struct skip_list active;          /* the chains on the sweep line, from left to right */
    struct heap starts, bends, swaps; /* the chains that have such an event to come, by its y */
    struct heap stale;                /* those whose winding may have changed at this y, by x */
    ARRAY(struct joint) joints;       /* where the boundary's pieces start and end at this y */
};

/* `rings` may be in any pieces that together are closed. Adds to `boundary` such pieces, round
 * which the winding number is 1 where the rule holds and 0 elsewhere. A ring winds positively if it
 * turns from the x axis to the y axis. */
void sweep_boundary(struct sweep *sweep, const struct polylines *rings, enum sweep_rule rule,
                    struct polylines *boundary);

/* Adds to `outside` the parts of `lines` that `boundary` does not wind round. It leaves out
 * level segments. */
void sweep_clip(struct sweep *sweep, const struct polylines *boundary,
                const struct polylines *lines, struct polylines *outside);

void sweep_release(struct sweep *sweep);

#endif
