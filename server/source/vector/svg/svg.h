/* Walks an SVG file's elements, and adds those that show to a drawing. */
#ifndef SERVER_SOURCE_VECTOR_SVG_SVG_H
#define SERVER_SOURCE_VECTOR_SVG_SVG_H

#include "base/input.h"
#include "base/resources.h"
#include "source/vector/drawing.h"

/* The input is UTF-8. With `lines_only`, the widths of strokes will not be used. */
bool svg_decode(const struct input *input, bool lines_only, const struct resources *resources,
                struct drawing *drawing, struct error *error);

#endif
