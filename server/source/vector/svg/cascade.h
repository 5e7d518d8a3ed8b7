/* CSS's cascade, inheritance and var(), which give an element its style. Both functions fail when
 * the job is cancelled, or the document has taken too much work. */
#ifndef SERVER_SOURCE_VECTOR_SVG_CASCADE_H
#define SERVER_SOURCE_VECTOR_SVG_CASCADE_H

#include "source/vector/svg/style.h"

/* `parent` must outlive the style. The root's has only a document and a viewport. */
bool style_compute(struct style *style, const struct style *parent, const struct element *element);

/* For a gradient, a clip path or a mask, which inherits from its own ancestors and not from the
 * element that refers to it. It must not be the root. */
bool style_compute_referenced(struct style *style, const struct style *user,
                              const struct element *element);

#endif
