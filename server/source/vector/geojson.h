/* GeoJSON's geometries, features and collections, as a drawing in the file's own coordinates. */
#ifndef SERVER_SOURCE_VECTOR_GEOJSON_H
#define SERVER_SOURCE_VECTOR_GEOJSON_H

#include "base/input.h"
#include "base/resources.h"
#include "source/vector/drawing.h"

/* Reads UTF-8 text. Each polygon becomes a NODE_POLYGON, and the lines or points of a geometry a
 * NODE_LINES. They have only straight segments, and no transform or clip. */
bool geojson_decode(const struct input *input, const struct resources *resources,
                    struct drawing *drawing, struct error *error);

#endif
