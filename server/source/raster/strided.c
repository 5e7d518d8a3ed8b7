#include "source/raster/strided.h"

#include <string.h>

/* Where a row's pixels are not side by side, so many rows are gathered at once. An image that is
 * stored by columns is then read in whole cache lines. */
enum { STRIP_ROWS = 64 };

struct strided {
    struct strides strides;
    size_t strip_stride; /* 0 where no strip is needed */
    uint8_t strip[];
};

bool strided_open(struct raster *raster, struct strides strides, struct error *error)
{
    const size_t size = raster_pixel_bytes(raster);
    const bool is_packed = strides.x == (ptrdiff_t)size && (raster->samples_per_pixel == 1 ||
                                                            strides.sample == raster->sample_bytes);
    /* An odd number of cache lines, so that a column does not fall into one set of the cache. */
    const size_t stride = is_packed ? 0 : ROUND_UP(raster->width * size, 64) | 64;
    struct strided *const strided = raster->state =
        arena_alloc(raster->resources->arena,
                    sizeof *strided + MIN(raster->height, STRIP_ROWS) * stride, 1, error);
    if (strided != NULL)
        *strided = (struct strided){strides, stride};
    return strided != NULL;
}

bool strided_read_row(struct raster *raster, struct error *error)
{
    (void)error;
    struct strided *const strided = raster->state;
    const struct strides strides = strided->strides;
    const ptrdiff_t size = (ptrdiff_t)raster_pixel_bytes(raster), row_bytes = raster->width * size;
    const size_t stride = strided->strip_stride, y = raster->rows_read;
    const uint8_t *const row = strides.origin + raster->rows_read * strides.y;
    const ptrdiff_t rows = MIN(raster->height - raster->rows_read, STRIP_ROWS);
    for (ptrdiff_t byte = 0; stride > 0 && y % STRIP_ROWS == 0 && byte < row_bytes; byte++) {
        const uint8_t *const from = row + byte / size * strides.x + byte % raster->sample_bytes +
                                    byte % size / raster->sample_bytes * strides.sample;
        for (ptrdiff_t i = 0; i < rows; i++)
            strided->strip[i * stride + byte] = from[i * strides.y];
    }
    memcpy(raster->row, stride > 0 ? strided->strip + y % STRIP_ROWS * stride : row, row_bytes);
    return true;
}
