/* Reads an image file once, row by row from the top, in memory that does not grow with its height.
 */
#ifndef SERVER_SOURCE_RASTER_RASTER_H
#define SERVER_SOURCE_RASTER_RASTER_H

#include "source/raster/pixels.h"

/* Reads the header alone, so it is quick enough for any thread. Fails with the input's code, or
 * with ERROR_TOO_LARGE for a side over MASK_MAX_SIDE. */
bool raster_size(const struct input *input, uint32_t *width, uint32_t *height, struct error *error);

/* The raster borrows `input` and `resources`. Call raster_close() afterwards, whatever the result.
 */
bool raster_open(struct raster *raster, const struct input *input,
                 const struct resources *resources, struct error *error);

/* Reads the next row, unless the job is cancelled. Damage may show only at the last one. */
bool raster_read_row(struct raster *raster, struct error *error);

void raster_close(struct raster *raster);

#endif
