/* CSS's cascade, inheritance and var(), which give an element its style. Both functions fail when
 * the job is cancelled, or the document has taken too much work. */
#ifndef SERVER_SOURCE_VECTOR_SVG_CASCADE_H
#define SERVER_SOURCE_VECTOR_SVG_CASCADE_H

#include "source/vector/svg/style.h"

/* `parent` must outlive the style. The parent of the root has only a document and a viewport. */
bool style_compute(struct style *style, const struct style *parent, const struct element *element);

/* For a clip path, a mask, a gradient or a pattern. It inherits from where it is defined, and as in
 * Chromium its percentages are of the viewport there, whatever refers to it. It must not be the
 * root. */
bool style_compute_referenced(struct style *style, struct document *document,
                              const struct element *element);

#endif
