/* Where a source's own coordinates lie on the canvas. */
#ifndef SERVER_SOURCE_VIEW_H
#define SERVER_SOURCE_VIEW_H

#include "radial/error.h"
#include "radial/geometry.h"

/* The edges hold for VIEW_GIVEN: the source's coordinates at the outer edges of the canvas, inside
 * the margin. */
struct view {
    enum { VIEW_AUTO, VIEW_FIT, VIEW_GIVEN } kind;
    double left, top, right, bottom;
};

struct placement {
    uint32_t width, height, margin; /* the width and height include the margin */
    struct view view;
    bool north_up; /* points are fitted with y upwards, as GeoJSON always is */
};

/* The view that centres `bounds`, as large as fits with their aspect kept. Bounds with no extent
 * keep scale 1, and empty ones are taken for the origin. */
struct view view_fit(const struct placement *placement, struct bounds bounds, bool y_upwards);

/* Takes `origin` to `offset`. Subtracting first keeps the digits of a map's large coordinates. */
struct mapping {
    struct point origin, scale, offset;
};

#define IDENTITY_MAPPING ((struct mapping){.scale = {1, 1}})

/* From a source to the canvas, by the edges of `view`. */
struct mapping view_mapping(const struct placement *placement, struct view view);

static inline struct point map_point(const struct mapping *mapping, struct point point)
{
    return (struct point){(point.x - mapping->origin.x) * mapping->scale.x + mapping->offset.x,
                          (point.y - mapping->origin.y) * mapping->scale.y + mapping->offset.y};
}

/* Fails with ERROR_TOO_LARGE for a place over 2^30 pixels from the canvas, or not a number. */
bool check_near_canvas(const struct placement *placement, struct point place, struct error *error);

#endif
