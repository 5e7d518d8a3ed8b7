/* The frame of an SVG file, and the clip paths that are no more than a frame. */
#ifndef SERVER_SOURCE_VECTOR_SVG_FRAME_H
#define SERVER_SOURCE_VECTOR_SVG_FRAME_H

#include "source/vector/drawing.h"
#include "source/vector/svg/style.h"

struct frame {
    struct bounds bounds; /* the viewBox, or else the size; empty with neither */
    struct point size;    /* what percentages are of */
};

bool read_frame(const struct style *root, struct frame *frame);

/* Refuses the element's clip-path, unless it is a rectangle round the frame or round what the
 * element painted: the nodes from `first_node` on. `transform` leads from it to the root. */
bool check_clip(struct drawing_builder *builder, const struct frame *frame,
                const struct style *style, struct transform transform, uint32_t first_node);

#endif
