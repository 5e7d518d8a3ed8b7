/* Walks an SVG file's elements, and adds those that show to a drawing. */
#ifndef SERVER_SOURCE_VECTOR_SVG_SVG_H
#define SERVER_SOURCE_VECTOR_SVG_SVG_H

#include "base/input.h"
#include "base/resources.h"
#include "source/outline.h"
#include "source/vector/drawing.h"

/* The input is UTF-8. All paint adds, until background_apply(). `fill` is the request's. */
bool svg_decode(const struct input *input, enum fill fill, const struct resources *resources,
                struct drawing *drawing, struct error *error);

#endif
