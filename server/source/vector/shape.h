/* Reads SVG path data, an SVG file or GeoJSON into the outline of all that it paints. */
#ifndef SERVER_SOURCE_VECTOR_SHAPE_H
#define SERVER_SOURCE_VECTOR_SHAPE_H

#include "base/resources.h"
#include "base/text.h"
#include "source/outline.h"

/* The segments are in the arena. Safe from any thread. */
bool shape_read(struct text text, enum fill fill, const struct placement *placement,
                const struct resources *resources, struct outline *outline, struct error *error);

#endif
