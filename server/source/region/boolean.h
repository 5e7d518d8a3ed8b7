/* Boolean operations on regions. A region is given by pieces of rings, whose winding number is
 * positive inside it and 0 elsewhere. In a result it is 1 inside. */
#ifndef SERVER_SOURCE_REGION_BOOLEAN_H
#define SERVER_SOURCE_REGION_BOOLEAN_H

#include "source/region/sweep.h"

enum region_operation { REGION_UNION, REGION_DIFFERENCE, REGION_INTERSECTION };

/* Adds the rings of `first` OPERATION `second` to `result`. The winding number may be above 1 only
 * in the operands of a union, and in what a difference takes away. */
bool region_combine(struct sweep *sweep, const struct polylines *first,
                    enum region_operation operation, const struct polylines *second,
                    struct polylines *result);

/* Replaces `rings` by the boundary of their region, with no slivers, narrow gaps or pinholes. Then
 * leaves of `lines` only what lies outside it. */
bool finish_union(struct sweep *sweep, struct polylines *rings, struct polylines *lines);

#endif
