/* Lists of vertices that are joined by straight edges. A ring is one that ends where it starts. */
#ifndef SERVER_SOURCE_REGION_POLYLINES_H
#define SERVER_SOURCE_REGION_POLYLINES_H

#include "source/region/plane.h"
#include "source/region/workspace.h"

/* Points on the canvas lie on a grid of this many pixels, so that coordinates which differ only by
 * rounding are equal. */
#define GRID_STEP 0x1p-26

/* The curve of an edge that only bridges a rounding error or a closed gap. */
#define NO_CURVE UINT32_MAX

/* Whether an edge of a region is the paint's own, or was made by cutting paint off. */
enum cut { CUT_NONE, CUT_CLIPPED, CUT_ERASED };

/* Each edge is numbered when it is flattened, and its parts keep that number through every
 * operation. So an edge of any result knows the piece of a curve that it came from: see corners.h.
 */
struct vertex {
    struct point at;
    uint32_t curve; /* of the edge that ends here */
    enum cut cut;   /* of the same edge */
};

/* Starts as all zeros. */
struct polylines {
    ARRAY(struct vertex) vertices;
    ARRAY(uint32_t) ends; /* one past each polyline's last vertex */
};

/* Some of them, from `first` up to `end`. */
struct polyline_range {
    const struct polylines *lines;
    uint32_t first, end;
};

static inline struct polyline_range all_polylines(const struct polylines *lines)
{
    return (struct polyline_range){lines, 0, lines->ends.count};
}

/* Where polyline `index` starts. The one that is being added has the index `ends.count`. */
static inline uint32_t polyline_start(const struct polylines *lines, uint32_t index)
{
    return index > 0 ? lines->ends.items[index - 1] : 0;
}

static inline uint32_t vertex_count(struct polyline_range range)
{
    return polyline_start(range.lines, range.end) - polyline_start(range.lines, range.first);
}

static inline uint32_t segment_count(const struct polylines *lines)
{
    return lines->vertices.count - lines->ends.count;
}

static inline double round_to_grid(double coordinate)
{
    return rint(coordinate / GRID_STEP) * GRID_STEP;
}

static inline struct point on_grid(struct point point)
{
    return (struct point){round_to_grid(point.x), round_to_grid(point.y)};
}

/* Leaves out a vertex that lies where the one before does. */
static inline bool polyline_add(const struct workspace *work, struct polylines *lines,
                                struct vertex vertex)
{
    return (lines->vertices.count > polyline_start(lines, lines->ends.count) &&
            same_point(ARRAY_LAST(lines->vertices).at, vertex.at)) ||
           ARRAY_APPEND(work->arena, lines->vertices, work->error, vertex);
}

/* Ends the polyline that is being added, or drops it if it has no edge. */
bool polyline_end(const struct workspace *work, struct polylines *lines);

/* Positive for a ring that turns from the x axis to the y axis. */
double ring_area(const struct polylines *rings, uint32_t index);

/* `more` must not be a range of `lines`. */
bool polylines_append(const struct workspace *work, struct polylines *lines,
                      struct polyline_range more);

/* Keeps only the polylines for which `keep` holds. */
void polylines_filter(struct polylines *lines,
                      bool (*keep)(const struct polylines *lines, uint32_t index));

/* Turns them about the origin by a right angle, whose sine is 1 or -1. That is exact, and keeps
 * winding numbers. */
void polylines_turn(struct polylines *lines, double sine);

/* Empties them, and keeps their memory. */
void polylines_clear(struct polylines *lines);

void polylines_free(struct arena *arena, struct polylines *lines);

#endif
