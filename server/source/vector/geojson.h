/* GeoJSON's geometries, features and collections, as a drawing in the file's own coordinates. */
#ifndef SERVER_SOURCE_VECTOR_GEOJSON_H
#define SERVER_SOURCE_VECTOR_GEOJSON_H

#include "base/input.h"
#include "base/resources.h"
#include "source/vector/drawing.h"

/* What comes before each text of a GeoJSON text sequence, by RFC 8142. */
#define RECORD_SEPARATOR '\x1e'

/* Reads UTF-8 text. Each polygon becomes a NODE_POLYGON, and the lines or points of a geometry a
 * NODE_LINES. They have only straight segments, and no transform or clip. */
bool geojson_decode(const struct input *input, const struct resources *resources,
                    struct drawing *drawing, struct error *error);

/* A line, a point or a ring of such a drawing, as a run of its `points`. */
struct position_run {
    uint32_t first, count;
    bool is_ring; /* an edge joins its last position to its first */
};

/* Takes the first run off `path`. Returns false if it has none. */
bool geojson_next_run(const struct drawing *drawing, struct path_range *path,
                      struct position_run *run);

#endif
