/* Whether and how an element is filled and stroked. */
#ifndef SERVER_SOURCE_VECTOR_SVG_PAINT_H
#define SERVER_SOURCE_VECTOR_SVG_PAINT_H

#include "source/region/painter.h"
#include "source/vector/svg/style.h"

/* Whether it is visible, and has a fill or a stroke that is not fully transparent. */
bool is_painted(const struct style *style);

/* For an element whose role is ROLE_FIGURE. `transform` leads to the root's coordinates. */
void paint_figure(struct painter *painter, const struct style *style, struct transform transform);

#endif
