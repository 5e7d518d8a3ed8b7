/* Reads an image file once, row by row from the top, in memory that does not grow with its height.
 * Only a file that has to be turned or mirrored is held whole.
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
                 const struct resources *resources, bool wants_profile, struct error *error);

typedef bool row_consumer(const struct raster *raster, void *context, struct error *error);

/* Calls `consume` for each row in turn, though not always on the same thread, while the next rows
 * are being decoded. Damage may show only at the end. */
bool raster_read(struct raster *raster, row_consumer *consume, void *context, struct error *error);

void raster_close(struct raster *raster);

#endif
