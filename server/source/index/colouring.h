/* Colours an outline's edges for a multi-channel field: see radial/msdf/texel.h. */
#ifndef SERVER_SOURCE_INDEX_COLOURING_H
#define SERVER_SOURCE_INDEX_COLOURING_H

#include "radial/source.h"
#include "source/outline.h"

/* Fills `sites->colouring`, for sites that have their edges and their tree. `tangents` are those of
 * the rings' edges. A shape with no inside is ERROR_BAD_SHAPE. */
bool colour_edges(struct sites *sites, const struct edge_tangents *tangents,
                  const struct placement *placement, const struct resources *resources,
                  struct error *error);

#endif
