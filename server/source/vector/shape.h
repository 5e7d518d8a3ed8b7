/* The two steps of reading `shape`, which is SVG path data, an SVG file or GeoJSON. */
#ifndef SERVER_SOURCE_VECTOR_SHAPE_H
#define SERVER_SOURCE_VECTOR_SHAPE_H

#include "base/text.h"
#include "source/outline.h"
#include "source/vector/antimeridian.h"

struct shape_options {
    enum fill fill;
    enum antimeridian antimeridian;
    enum { OFF_MAP, ON_PROJECTED_MAP, ON_EARTH } map; /* as crs and tile say */
    struct background background;
};

/* The drawing lies in the arena, and has no pointer into `bytes`. Safe from any thread. */
bool shape_decode(struct text bytes, const struct shape_options *options,
                  const struct resources *resources, struct drawing *drawing, struct error *error);

/* As outline_trace() or outline_trace_corners(), in the view that suits the drawing's format if the
 * request gives none. */
bool shape_trace(const struct drawing *drawing, enum fill fill, bool finds_corners,
                 const struct placement *placement, const struct resources *resources,
                 struct outline *outline, struct error *error);

#endif
