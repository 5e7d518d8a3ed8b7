/* Lists of vertices that are joined by straight edges. */
#ifndef SERVER_SOURCE_REGION_POLYLINES_H
#define SERVER_SOURCE_REGION_POLYLINES_H

#include "source/region/plane.h"
#include "source/region/workspace.h"

/* Points on the canvas lie on a grid of this many pixels, so that coordinates which differ only by
 * rounding are equal. */
#define GRID_STEP 0x1p-26

/* The curve of an edge that only bridges a rounding error or a closed gap. */
#define NO_CURVE UINT32_MAX

/* Each line, Bézier curve and arc that is traced has a number, and so has each side, join and cap
 * of a stroke. An edge keeps the number of its curve through every operation. So a true corner can
 * lie only where the number changes, and any other vertex comes from flattening. */
struct vertex {
    struct point at;
    uint32_t curve; /* of the edge that ends here */
};

/* Starts as all zeros. */
struct polylines {
    ARRAY(struct vertex) vertices;
    ARRAY(uint32_t) ends; /* one past each polyline's last vertex */
};

/* Where polyline `index` starts. The one that is being added has the index `ends.count`. */
static inline uint32_t polyline_start(const struct polylines *lines, uint32_t index)
{
    return index > 0 ? lines->ends.items[index - 1] : 0;
}

static inline uint32_t segment_count(const struct polylines *lines)
{
    return lines->vertices.count - lines->ends.count;
}

static inline struct point on_grid(struct point point)
{
    return (struct point){rint(point.x / GRID_STEP) * GRID_STEP,
                          rint(point.y / GRID_STEP) * GRID_STEP};
}

/* Leaves out a point that repeats the one before. */
static inline bool polyline_add(const struct workspace *work, struct polylines *lines,
                                struct point at, uint32_t curve)
{
    return (lines->vertices.count > polyline_start(lines, lines->ends.count) &&
            same_point(ARRAY_LAST(lines->vertices).at, at)) ||
           ARRAY_APPEND(work->arena, lines->vertices, work->error, (struct vertex){at, curve});
}

/* Ends the polyline that is being added, or drops it if it has no edge. */
bool polyline_end(const struct workspace *work, struct polylines *lines, bool reverse);

/* Joins it to its start by an edge that is a curve of its own, and ends it. */
bool polyline_close(struct workspace *work, struct polylines *lines);

/* Adds a polyline of one edge. */
bool polylines_add_segment(const struct workspace *work, struct polylines *lines, struct point from,
                           struct point to, uint32_t curve);

/* Empties them, and keeps their memory. */
void polylines_clear(struct polylines *lines);

void polylines_free(struct arena *arena, struct polylines *lines);

#endif
