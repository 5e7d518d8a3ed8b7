/* Undoes PNG's row filters, quickly for the long runs of a mask. */
#ifndef SERVER_SOURCE_RASTER_UNFILTER_H
#define SERVER_SOURCE_RASTER_UNFILTER_H

#include "radial/portable.h"

/* `line` is the filter's number and `length` bytes. It and `row` have 8 bytes to spare after those.
 * `above` is zeros for a first row. Fails if there is no such filter. */
bool unfilter_row(const uint8_t *line, uint8_t *row, const uint8_t *above, size_t length,
                  size_t pixel_bytes);

#endif
