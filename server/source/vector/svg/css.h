/* The CSS of an SVG file. The reading functions cut up `text`, which lies in the document's
 * strings. */
#ifndef SERVER_SOURCE_VECTOR_SVG_CSS_H
#define SERVER_SOURCE_VECTOR_SVG_CSS_H

#include "source/vector/svg/document.h"

/* Adds the declarations of a style attribute. */
bool css_read_style(struct document *document, char *text);

/* Adds the rules of a style sheet, which is that of the document's last element. */
bool css_read_sheet(struct document *document, char *text);

/* Whether a list of media queries holds for a still picture on a screen with a light theme. One
 * that depends on more than that, such as on the screen's width, is refused. */
bool css_match_media(const struct document *document, const char *queries, bool *matches);

#endif
