/* Reads SVG path data, an SVG file or GeoJSON into the outline of all that it paints. */
#ifndef SERVER_SOURCE_SHAPE_H
#define SERVER_SOURCE_SHAPE_H

#include "base/resources.h"
#include "base/text.h"
#include "source/view.h"

enum fill { FILL_AUTO, FILL_NONZERO, FILL_EVENODD, FILL_NONE };

struct outline {
    struct segment *segments;
    uint32_t count;
    /* The first so many form closed rings, in no order, whose inside the even-odd rule gives. The
     * rest have no inside: lines with no width, and points as segments of no length. */
    uint32_t ring_segments;
    struct view view; /* as it was resolved */
};

/* The segments are in the arena. Safe from any thread. */
bool shape_read(struct text text, enum fill fill, const struct placement *placement,
                const struct resources *resources, struct outline *outline, struct error *error);

#endif
