/* The frame of an SVG file, and the clip paths that are no more than a frame. */
#ifndef SERVER_SOURCE_VECTOR_SVG_FRAME_H
#define SERVER_SOURCE_VECTOR_SVG_FRAME_H

#include "source/region/painter.h"
#include "source/vector/svg/style.h"

struct frame {
    struct bounds bounds; /* the viewBox, or else the size; empty with neither */
    struct point size;    /* what percentages are of */
};

struct frame frame_of(const struct style *root);

/* The file's view, given the request's. */
struct view frame_view(const struct frame *frame, const struct placement *placement);

/* Refuses the element's clip-path, unless it is a rectangle round the frame or round `painted`,
 * the bounds of what the element painted. `transform` leads from it to the root. */
void check_clip(struct painter *painter, const struct frame *frame, const struct style *style,
                struct transform transform, struct bounds painted);

#endif
