/* Builds the index of a source on the Earth. It lies in the arena, with no pointer into what it
 * was made from. */
#ifndef SERVER_SOURCE_EARTH_INDEX_H
#define SERVER_SOURCE_EARTH_INDEX_H

#include "radial/earth/earth.h"
#include "source/outline.h"

/* The drawing is GeoJSON's, after antimeridian_apply(). */
bool earth_index_drawing(const struct drawing *drawing, enum fill fill,
                         const struct resources *resources, struct earth_index *earth,
                         struct error *error);

#endif
