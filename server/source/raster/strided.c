#include "source/raster/strided.h"

#include "source/raster/decoder.h"

bool strided_open(struct raster *raster, struct strides strides, struct error *error)
{
    /* An image that is stored by columns is then read in whole cache lines. */
    raster->strip_rows = MIN(64 / raster->sample_bytes, raster->height);
    raster->state = arena_alloc(raster->resources->arena, 1, sizeof strides, error);
    return raster->state != NULL && memcpy(raster->state, &strides, sizeof strides);
}

bool strided_read_strip(const struct raster *raster, uint32_t top, uint32_t count, uint8_t *strip,
                        struct error *error)
{
    const struct strides strides = *(const struct strides *)raster->state;
    const ptrdiff_t size = (ptrdiff_t)raster_pixel_bytes(raster), row_bytes = raster->width * size;
    const ptrdiff_t sample_bytes = raster->sample_bytes, stride = (ptrdiff_t)strip_stride(raster);
    const uint8_t *const rows = strides.origin + top * strides.y;
    const bool is_packed =
        strides.x == size && (size == sample_bytes || strides.sample == sample_bytes);
    for (ptrdiff_t y = 0; is_packed && y < count; y++)
        memcpy(strip + y * stride, rows + y * strides.y, row_bytes);
    for (ptrdiff_t byte = 0; !is_packed && byte < row_bytes; byte++) {
        const uint8_t *const from = rows + byte / size * strides.x +
                                    byte % size / sample_bytes * strides.sample +
                                    byte % sample_bytes;
        for (ptrdiff_t y = 0; y < count; y++)
            strip[y * stride + byte] = from[y * strides.y];
    }
    return cancel_check(raster->resources->cancel, error);
}
