/* Places on the canvas, in pixels. A pixel's centre is at whole numbers. */
#ifndef RADIAL_GEOMETRY_H
#define RADIAL_GEOMETRY_H

#include <math.h>

#include "radial/portable.h"

struct point {
    double x, y;
};

struct segment {
    struct point from, to;
};

struct bounds {
    struct point min, max;
};

#define EMPTY_BOUNDS ((struct bounds){{INFINITY, INFINITY}, {-INFINITY, -INFINITY}})

HOST_DEVICE void bounds_add(struct bounds *bounds, struct point point)
{
    bounds->min.x = MIN(bounds->min.x, point.x);
    bounds->min.y = MIN(bounds->min.y, point.y);
    bounds->max.x = MAX(bounds->max.x, point.x);
    bounds->max.y = MAX(bounds->max.y, point.y);
}

#endif
