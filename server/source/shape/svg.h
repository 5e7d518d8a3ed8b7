/* Walks an SVG file's elements, and paints those that show. */
#ifndef SERVER_SOURCE_SHAPE_SVG_H
#define SERVER_SOURCE_SHAPE_SVG_H

#include "source/shape/painter.h"

/* `text` lies in the reading's own. */
void svg_read(struct painter *painter, const char *text);

#endif
