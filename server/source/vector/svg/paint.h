/* Whether and how an element is filled and stroked. */
#ifndef SERVER_SOURCE_VECTOR_SVG_PAINT_H
#define SERVER_SOURCE_VECTOR_SVG_PAINT_H

#include "source/vector/drawing.h"
#include "source/vector/svg/style.h"

/* Paint that is fainter than this is no paint. */
#define MIN_OPACITY 0.05

bool read_visibility(const struct style *style, bool *visible);

/* `attribute` is fill-rule or clip-rule. */
bool read_fill_rule(const struct style *style, enum attribute attribute, struct drawing_node *node);

/* Sets the paints of `node`, their order and its fill rule. Each paint that shows is EFFECT_ADD. Of
 * `stroke` it sets only the width, which is 0 for none. `opacity` is that of the element and its
 * ancestors. `is_flat` says that its bounding box has no width or no height. */
bool read_paints(const struct style *style, double opacity, bool is_flat, struct drawing_node *node,
                 struct stroke *stroke);

/* Sets the rest of a stroke that has a width, and adds its dashes to the drawing. */
bool read_stroke(struct drawing_builder *builder, const struct style *style, struct stroke *stroke);

#endif
