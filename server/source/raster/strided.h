/* Reads the rows of an image that is whole in memory, whichever way round it lies there. */
#ifndef SERVER_SOURCE_RASTER_STRIDED_H
#define SERVER_SOURCE_RASTER_STRIDED_H

#include "source/raster/pixels.h"

/* The top left pixel's first sample, and the bytes from a sample to its neighbours. */
struct strides {
    const uint8_t *origin;
    ptrdiff_t x, y, sample;
};

/* These two make a decoder, once the raster's type is filled in. */
bool strided_open(struct raster *raster, struct strides strides, struct error *error);
bool strided_read_strip(const struct raster *raster, uint32_t top, uint32_t count, uint8_t *strip,
                        struct error *error);

#endif
