/* The outline of all that is painted. */
#ifndef SERVER_SOURCE_REGION_UNION_H
#define SERVER_SOURCE_REGION_UNION_H

#include "source/region/sweep.h"

/* Replaces `rings`, which wind positively round each part, by the boundary of their union, with no
 * slivers. Then leaves of `lines` only what lies outside it. */
void unite(struct sweep *sweep, struct polylines *rings, struct polylines *lines);

#endif
