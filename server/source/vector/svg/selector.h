/* CSS selectors: types, ids, classes, `*` and `:root`, with the descendant and child combinators.
 */
#ifndef SERVER_SOURCE_VECTOR_SVG_SELECTOR_H
#define SERVER_SOURCE_VECTOR_SVG_SELECTOR_H

#include "source/vector/svg/document.h"

/* Adds a rule for `selector`, which lies in the document's strings. If `supported` comes back
 * false, the caller must refuse the document. */
bool selector_add_rule(struct document *document, const char *selector,
                       struct svg_span declarations, bool *supported);

/* Ancestors count as far up as `top`. The answer means nothing once the document's work has passed
 * its limit. */
bool selector_matches(struct document *document, struct svg_span parts,
                      const struct element *element, const struct element *top);

#endif
