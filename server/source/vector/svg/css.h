/* The CSS of an SVG file. Both functions cut up `text`, which lies in the document's strings. */
#ifndef SERVER_SOURCE_VECTOR_SVG_CSS_H
#define SERVER_SOURCE_VECTOR_SVG_CSS_H

#include "source/vector/svg/document.h"

/* Adds the declarations of a style attribute. */
bool css_read_style(struct document *document, char *text);

/* Adds the rules of a style sheet. Their selectors may be a class, an element, both, or `*`. */
bool css_read_sheet(struct document *document, char *text);

#endif
