/* From a map that is cut at 180 degrees to the outline of what it paints on the Earth. */
#ifndef SERVER_SOURCE_EARTH_EDGES_H
#define SERVER_SOURCE_EARTH_EDGES_H

#include "base/array.h"
#include "source/outline.h"

/* All in degrees, and in the arena. */
struct earth_edges {
    /* Closed rings whose inside the even-odd rule gives, without their level edges. They include
     * the edges along the cut. */
    ARRAY(struct segment) rings;
    /* What distances are measured to. A point is a segment of no length. */
    ARRAY(struct segment) outline;
};

/* The drawing is GeoJSON's, after antimeridian_apply(). The outline is empty if it covers the whole
 * Earth. */
bool earth_edges_trace(const struct drawing *drawing, enum fill fill,
                       const struct resources *resources, struct earth_edges *edges,
                       struct error *error);

#endif
