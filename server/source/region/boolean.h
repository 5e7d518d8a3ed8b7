/* Boolean operations on regions. A region is given by rings whose winding number is 1 inside it and
 * 0 elsewhere. */
#ifndef SERVER_SOURCE_REGION_BOOLEAN_H
#define SERVER_SOURCE_REGION_BOOLEAN_H

#include "source/region/sweep.h"

enum region_operation { REGION_UNION, REGION_DIFFERENCE, REGION_INTERSECTION };

/* Replaces `region` by `region` OPERATION `other`. The parts of `other` may overlap, unless the
 * operation is an intersection. Parts that only touch may be left with a gap of no width. */
bool region_combine(struct sweep *sweep, struct polylines *region, enum region_operation operation,
                    const struct polylines *other);

/* Sweeps `rings` together with any input that has been added, and replaces them by the result. */
bool region_sweep(struct sweep *sweep, struct polylines *rings, enum sweep_rule rule);

/* Records that the region's edges are going to cut paint off. */
void region_mark(struct polylines *region, enum cut cut);

/* Removes the hairlines of paint that the sweeps since the last call may have left in `region`. */
bool region_trim(struct sweep *sweep, struct polylines *region);

/* Removes the slivers that cuts have left, closes narrow gaps and fills pinholes. With
 * `upright_gaps_closed`, the region has come from a sweep by SWEEP_CLOSE_GAPS. */
bool region_finish(struct sweep *sweep, struct polylines *region, bool upright_gaps_closed);

/* Leaves only the rings that go round paint, and unites them. */
bool region_fill_holes(struct sweep *sweep, struct polylines *region);

#endif
