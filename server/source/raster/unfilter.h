/* Undoes PNG's row filters, quickly for the long runs of a mask. */
#ifndef SERVER_SOURCE_RASTER_UNFILTER_H
#define SERVER_SOURCE_RASTER_UNFILTER_H

#include "radial/portable.h"

/* Works in place. `above` is zeros for a first row. Fails if there is no such filter. */
bool unfilter_row(uint8_t filter, uint8_t *row, const uint8_t *above, size_t length,
                  size_t pixel_bytes);

#endif
