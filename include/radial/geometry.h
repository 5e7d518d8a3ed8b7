/* Places on the canvas, in pixels. A pixel's centre is at whole numbers. */
#ifndef RADIAL_GEOMETRY_H
#define RADIAL_GEOMETRY_H

struct point {
    double x, y;
};

struct segment {
    struct point from, to;
};

#endif
