/* Whether and how an element is filled and stroked. */
#ifndef SERVER_SOURCE_VECTOR_SVG_PAINT_H
#define SERVER_SOURCE_VECTOR_SVG_PAINT_H

#include "source/vector/drawing.h"
#include "source/vector/svg/style.h"

/* Sets the paints and the fill rule of `node`. A paint that is hidden, absent or fully transparent
 * has no effect. Of `stroke` it sets only the width, which is 0 if there is no stroke. */
bool read_paints(const struct style *style, struct drawing_node *node, struct stroke *stroke);

/* Sets the rest of a stroke that has a width. */
bool read_stroke(const struct style *style, struct stroke *stroke);

#endif
