/* Finds the boundary of a filled region by sweeping a line down the plane, in time that grows as
 * (segments + crossings) * log(segments). A large input is cut into bands that are swept side by
 * side. The bands depend on the input alone, so the result is the same on any number of threads.
 *
 * Rounding cannot break the result. Winding numbers come from the order of the edges on the sweep
 * line alone, and wherever the boundary passes from one edge to another, a level segment joins
 * them. So the boundary is always closed, and a wrong order costs only a sliver as thin as the
 * rounding, which a later sweep removes.
 *
 * It stands in for GEOS 3.11, whose union of 100 islands of 50 vertices takes 22 ms where all of
 * our reading takes 3, and left a seam in 477 of 500 of the rounded tilings in
 * tests/api/shapes/test_shape_random.py where this left none in 2,500. */
#ifndef SERVER_SOURCE_REGION_SWEEP_H
#define SERVER_SOURCE_REGION_SWEEP_H

#include "source/region/band.h"

struct sweep_input {
    struct polyline_range range;
    int weight;
};

/* Scratch for any number of sweeps on one thread. Starts as all zeros but for `work`. */
struct sweep {
    const struct workspace *work;
    bool found_hairline; /* Any sweep may set it, and the caller clears it. */
    ARRAY(struct sweep_input) inputs;
    struct sweep_band band; /* for an input that is too small to be cut */
};

/* Adds to the input of the next sweep, until which the polylines must not change. A ring that turns
 * from the x axis to the y axis adds `weight` to the winding number inside it. Bare lines have the
 * weight 0. */
bool sweep_add(struct sweep *sweep, struct polyline_range range, int weight);

/* Adds to `output` what the rule asks for. The winding number of its rings is 1 where the rule
 * holds and 0 elsewhere, and what has no area is left out. */
bool sweep_run(struct sweep *sweep, enum sweep_rule rule, struct polylines *output);

/* The same, unless crossings would take several times as long as the rest. Then it adds nothing and
 * sets `*gave_up`, and the caller should take the input in stages. */
bool sweep_try(struct sweep *sweep, enum sweep_rule rule, struct polylines *output, bool *gave_up);

void sweep_free(struct sweep *sweep);

#endif
