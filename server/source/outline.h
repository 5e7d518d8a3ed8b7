/* What a shape is read into: the outline of all that it paints, in pixels of the canvas. */
#ifndef SERVER_SOURCE_OUTLINE_H
#define SERVER_SOURCE_OUTLINE_H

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

#endif
