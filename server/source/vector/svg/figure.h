/* The paths of SVG's basic shapes. */
#ifndef SERVER_SOURCE_VECTOR_SVG_FIGURE_H
#define SERVER_SOURCE_VECTOR_SVG_FIGURE_H

#include "source/vector/drawing.h"
#include "source/vector/svg/style.h"

/* Adds the commands of an element whose role is ROLE_FIGURE. */
bool add_figure(struct drawing_builder *builder, const struct style *style);

#endif
