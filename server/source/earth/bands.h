/* Sorts the edges of a shape's rings into bands of latitude, so that a row of samples finds those
 * that cross it among a few. */
#ifndef SERVER_SOURCE_EARTH_BANDS_H
#define SERVER_SOURCE_EARTH_BANDS_H

#include "base/resources.h"
#include "radial/earth/earth.h"

/* Keeps `edges`. Memory is linear in their count, however long they are. */
bool earth_bands_build(const struct segment *edges, uint32_t count,
                       const struct resources *resources, struct earth_rings *rings,
                       struct error *error);

#endif
