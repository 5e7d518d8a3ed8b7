/* Where a canvas lies in its source's coordinates, for a file that can say so. */
#ifndef RADIAL_GEOREFERENCE_H
#define RADIAL_GEOREFERENCE_H

#include "radial/geometry.h"

struct georeference {
    struct point corner; /* the outer top left corner of the canvas, margin included */
    struct point step;   /* from one pixel to the next; 0, 0 where the canvas has no such place */
};

#endif
