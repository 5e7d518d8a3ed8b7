/* The frame of an SVG file, and the viewports of the `svg` and `symbol` elements inside it. */
#ifndef SERVER_SOURCE_VECTOR_SVG_FRAME_H
#define SERVER_SOURCE_VECTOR_SVG_FRAME_H

#include "source/vector/svg/style.h"

struct frame {
    struct bounds bounds; /* the viewBox, or else the size; empty with neither */
    struct point size;    /* what percentages are of */
};

bool read_frame(const struct style *root, struct frame *frame);

/* Browsers apply the root's transform to the finished picture: in the pixels of its size, and about
 * its centre. This gives the same movement in the frame's coordinates. */
bool read_root_transform(const struct style *root, const struct frame *frame,
                         struct transform *transform);

/* Refuses a clip path or a mask on the root, unless the frame's coordinates are those pixels. */
bool check_root_effects(const struct style *root, const struct frame *frame);

struct viewport {
    struct bounds bounds;       /* in the coordinates outside it */
    bool clips;                 /* it cuts off what overflows its bounds */
    struct transform transform; /* from the coordinates inside it */
    struct point size;          /* what percentages inside it are of */
};

/* `use` refers to the element, and may override its size. It is NULL if there is none. */
bool read_viewport(const struct style *style, const struct style *use, struct viewport *viewport);

/* Gives the style of an `svg` or a `symbol` the viewport that its children have. Others stay. */
bool enter_viewport(struct style *style);

#endif
