/* Bare lines, which have no width and no inside. A point is held as an upright line of
 * POINT_LENGTH, since a sweep sees nothing shorter. */
#ifndef SERVER_SOURCE_REGION_LINES_H
#define SERVER_SOURCE_REGION_LINES_H

#include "source/region/sweep.h"

#define POINT_LENGTH (2 * GRID_STEP)

/* Leaves one of all the edges that join the same two points, in either direction. */
bool lines_drop_repeats(const struct workspace *work, struct polylines *lines);

/* Leaves what lies inside `region`, or outside it, by one of the rules for lines. Its boundary
 * counts as inside. */
bool lines_clip(struct sweep *sweep, struct polylines *lines, const struct polylines *region,
                enum sweep_rule rule);

#endif
