/* Places a drawing on a canvas, and traces the outline of all that it paints, in pixels. */
#ifndef SERVER_SOURCE_OUTLINE_H
#define SERVER_SOURCE_OUTLINE_H

#include "base/resources.h"
#include "source/region/corners.h"
#include "source/region/path.h"
#include "source/view.h"

struct drawing;

struct outline {
    struct segment *segments;
    uint32_t count;
    /* The first so many form closed rings, one after another and each in order, with the inside on
     * their right as y runs down. Rings may touch but never cross, so the even-odd rule gives that
     * inside too. The rest are lines with no width, and points as segments of no length. */
    uint32_t ring_segments;
    struct view view;               /* as it was resolved */
    struct edge_tangents *tangents; /* for each segment of the rings, or NULL */
};

/* The placement's view must be VIEW_GIVEN, or VIEW_FIT to fit what is painted. The segments are in
 * the arena, and all scratch has been freed. A drawing that paints nothing is ERROR_BAD_SHAPE. */
bool outline_trace(const struct drawing *drawing, enum fill fill, const struct placement *placement,
                   const struct resources *resources, struct outline *outline, struct error *error);

/* The same, with `tangents` in the arena too. The segments are the same. */
bool outline_trace_corners(const struct drawing *drawing, enum fill fill,
                           const struct placement *placement, const struct resources *resources,
                           struct outline *outline, struct error *error);

/* The bounds of the figure, as clipped and erased, in the drawing's coordinates. They may be empty.
 * Curves are followed as closely as for a view that fits them to `placement`. */
bool outline_bounds(const struct drawing *drawing, enum fill fill,
                    const struct placement *placement, const struct resources *resources,
                    struct bounds *bounds, struct error *error);

/* The bounds of all paint that adds, before it is clipped or erased, or `box` if there is none.
 * That takes a small share of the time of tracing. Curves are followed as outline_area() follows
 * them for `box`. */
bool outline_uncut_bounds(const struct drawing *drawing, struct bounds box,
                          const struct resources *resources, struct bounds *bounds,
                          struct error *error);

/* The area that the drawing paints inside `box`, both in the drawing's coordinates. Curves are
 * followed only to a 16,000th of the box. Unless `outer` is NULL, only that part counts which lies
 * within the outer outline of what `outer` paints: in that paint, or in its holes. */
bool outline_area(const struct drawing *drawing, const struct drawing *outer, struct bounds box,
                  const struct resources *resources, double *area, struct error *error);

#endif
