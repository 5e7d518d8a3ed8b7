/* The paths of SVG's basic shapes. */
#ifndef SERVER_SOURCE_VECTOR_SVG_FIGURE_H
#define SERVER_SOURCE_VECTOR_SVG_FIGURE_H

#include "source/region/path.h"
#include "source/vector/svg/style.h"

/* For an element whose role is ROLE_FIGURE. */
void path_add_figure(struct path *path, const struct style *style);

#endif
