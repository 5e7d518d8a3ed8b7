/* A path of lines, Bézier curves and elliptical arcs, which is flattened as it is built. */
#ifndef SERVER_SOURCE_REGION_PATH_H
#define SERVER_SOURCE_REGION_PATH_H

#include "source/region/plane.h"
#include "source/region/reading.h"

struct vertex {
    struct point at;
    struct point arriving, leaving; /* the true path's unit tangents, if it is to be stroked */
    bool in_curve;                  /* where they differ it is a cusp, not a corner */
};

struct subpath {
    uint32_t first, count; /* of the vertices; with one, it has no length */
    bool closed;           /* its last vertex then repeats its first */
};

/* Starts as all zeros but for `reading`. */
struct path {
    struct reading *reading;
    double tolerance;  /* how far the vertices' polyline, or its stroke, may be from the truth */
    double half_width; /* of the stroke, or 0 */
    double negligible; /* a length that is only rounding */
    struct point pen;
    enum { PEN_MOVED, PEN_DRAWING, PEN_CLOSED } state;
    ARRAY(struct vertex) vertices;
    ARRAY(struct subpath) subpaths;
};

/* Empties the path. An infinite tolerance gives a few vertices for each curve. */
void path_reset(struct path *path, double tolerance, double half_width);

/* As the commands M, L, C, A and Z of SVG, in absolute coordinates. */
void path_move(struct path *path, struct point to);
void path_line(struct path *path, struct point to);
void path_cubic(struct path *path, struct point first, struct point second, struct point to);
void path_arc(struct path *path, struct point radii, double degrees, bool large, bool positive,
              struct point to);
void path_close(struct path *path);

#endif
