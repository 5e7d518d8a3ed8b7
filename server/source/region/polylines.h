/* Lists of points that are joined by straight segments. */
#ifndef SERVER_SOURCE_REGION_POLYLINES_H
#define SERVER_SOURCE_REGION_POLYLINES_H

#include "source/region/plane.h"
#include "source/region/reading.h"

/* Points on the canvas lie on a grid of this many pixels, so that coordinates which differ only by
 * rounding are equal. */
#define GRID_STEP 0x1p-26

/* Starts as all zeros. */
struct polylines {
    ARRAY(struct point) points;
    ARRAY(uint32_t) ends; /* one past each polyline's last point */
};

/* Where polyline `index` starts. The one that is being added has the index `ends.count`. */
static inline uint32_t polyline_start(const struct polylines *lines, uint32_t index)
{
    return index > 0 ? lines->ends.items[index - 1] : 0;
}

static inline uint32_t segment_count(const struct polylines *lines)
{
    return lines->points.count - lines->ends.count;
}

static inline struct point on_grid(struct point point)
{
    return (struct point){rint(point.x / GRID_STEP) * GRID_STEP,
                          rint(point.y / GRID_STEP) * GRID_STEP};
}

/* Leaves out a point that repeats the one before. */
static inline void polyline_add(struct reading *reading, struct polylines *lines,
                                struct point point)
{
    if (lines->points.count == polyline_start(lines, lines->ends.count) ||
        !same_point(LAST(lines->points), point))
        APPEND(reading, lines->points, point);
}

/* Joins the polyline that is being added to its start. */
void polyline_close(struct reading *reading, struct polylines *lines);

/* Ends it, or drops it if it has no segment. */
void polyline_end(struct reading *reading, struct polylines *lines, bool reverse);

void polyline_reverse(struct polylines *lines, uint32_t index);

/* Adds a polyline of one segment. */
void polylines_add_segment(struct reading *reading, struct polylines *lines, struct point from,
                           struct point to);

/* Empties them, and keeps their memory. */
void polylines_clear(struct polylines *lines);

void polylines_release(struct reading *reading, struct polylines *lines);

#endif
