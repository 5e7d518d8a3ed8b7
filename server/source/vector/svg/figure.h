/* The paths of SVG's basic shapes. */
#ifndef SERVER_SOURCE_VECTOR_SVG_FIGURE_H
#define SERVER_SOURCE_VECTOR_SVG_FIGURE_H

#include "source/vector/drawing.h"
#include "source/vector/svg/style.h"

/* Adds the commands of an element whose role is ROLE_FIGURE. */
bool add_figure(struct drawing_builder *builder, const struct style *style);

/* Adds a rectangle, whose corners are rounded if both radii are positive. */
bool add_rectangle(struct drawing_builder *builder, struct point corner, struct point size,
                   struct point radii);

#endif
