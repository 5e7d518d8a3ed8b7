/* A path of lines, Bézier curves and elliptical arcs, which is flattened as it is built. */
#ifndef SERVER_SOURCE_REGION_PATH_H
#define SERVER_SOURCE_REGION_PATH_H

#include "source/region/plane.h"
#include "source/region/workspace.h"

/* How paths are filled: each by its own rule, all by one rule, or not at all. */
enum fill { FILL_AUTO, FILL_NONZERO, FILL_EVENODD, FILL_NONE };

struct path_vertex {
    struct point at;
    struct point arriving, leaving; /* the true path's unit tangents */
    bool in_curve; /* It lies within a curve, so tangents that differ are a cusp. */
};

struct subpath {
    /* Its run of the vertices. With one vertex it has no length, and with none it is unused. */
    uint32_t first, count;
    bool closed; /* Its last vertex then repeats its first. */
};

/* Starts as all zeros but for `work`. */
struct path {
    struct workspace *work;
    double tolerance;  /* how far the vertices' polyline, or its stroke, may be from the truth */
    double half_width; /* of the stroke, or 0 */
    double negligible; /* a length that is no more than a rounding error */
    struct point pen;
    enum { PEN_MOVED, PEN_DRAWING, PEN_CLOSED } state;
    ARRAY(struct path_vertex) vertices;
    ARRAY(struct subpath) subpaths;
};

/* Empties the path. An infinite tolerance gives a few vertices for each curve. */
void path_reset(struct path *path, double tolerance, double half_width);

/* As the commands M, L, C, A and Z of SVG, in absolute coordinates. */
bool path_move(struct path *path, struct point to);
bool path_line(struct path *path, struct point to);
bool path_cubic(struct path *path, struct point first, struct point second, struct point to);
bool path_arc(struct path *path, struct point radii, double degrees, bool large, bool positive,
              struct point to);
bool path_close(struct path *path);

/* These add a vertex as it is, to a new subpath or to the last. */
bool path_start_subpath(struct path *path, struct path_vertex vertex);

static inline bool path_add_vertex(struct path *path, struct path_vertex vertex)
{
    struct workspace *const work = path->work;
    ARRAY_LAST(path->subpaths).count++;
    return count_segment(work) && ARRAY_APPEND(work->arena, path->vertices, work->error, vertex);
}

void path_free(struct arena *arena, struct path *path);

#endif
