/* Where a canvas lies in its source's coordinates, for a file that can say so. */
#ifndef RADIAL_GEOREFERENCE_H
#define RADIAL_GEOREFERENCE_H

#include "radial/earth/ellipsoid.h"

enum { EPSG_NONE = 0, EPSG_WEB_MERCATOR = 3857, EPSG_WGS84 = 4326 };

/* In Web Mercator's units, from the middle of the world to its edge. */
#define MERCATOR_HALF_WORLD (M_PI * EQUATORIAL_RADIUS)

struct georeference {
    struct point corner; /* the outer top left corner of the canvas, margin included */
    struct point step;   /* from one pixel to the next; 0, 0 where the canvas has no such place */
    uint32_t epsg;       /* the code of their system: EPSG_WEB_MERCATOR only for a tile */
};

/* Distances are then metres on the ellipsoid. Any other system is a plane. */
HOST_DEVICE bool measures_on_earth(const struct georeference *frame)
{
    return frame->epsg == EPSG_WGS84 || frame->epsg == EPSG_WEB_MERCATOR;
}

#endif
