/* Walks an SVG file's elements, and paints those that show. */
#ifndef SERVER_SOURCE_VECTOR_SVG_SVG_H
#define SERVER_SOURCE_VECTOR_SVG_SVG_H

#include "source/region/painter.h"

/* `text` lies in the reading's own. */
void svg_read(struct painter *painter, const char *text);

#endif
