#include "image/filter.h"

#include <string.h>

#include "base/simd.h"

VECTORISED
void filter_span(enum filter filter, const uint8_t *row, const uint8_t *above, size_t first,
                 size_t end, uint32_t pixel_bytes, uint8_t *out)
{
    /* Left of the first pixel there are zeros. */
    for (; first < MIN(pixel_bytes, end); first++) {
        const uint8_t up = filter >= FILTER_UP ? above[first] : 0;
        *out++ = (uint8_t)(row[first] - filter_prediction(filter, 0, up, 0));
    }
    if (first == end)
        return;

    const size_t count = end - first;
    const uint8_t *const here = row + first;
    const uint8_t *const left = here - pixel_bytes;
    if (filter == FILTER_NONE) {
        memcpy(out, here, count);
    } else if (filter == FILTER_SUB) {
        FOR_EACH (i, count)
            out[i] = (uint8_t)(here[i] - left[i]);
    } else if (filter == FILTER_UP) {
        FOR_EACH (i, count)
            out[i] = (uint8_t)(here[i] - above[first + i]);
    } else {
        const uint8_t *const up = above + first;
        const uint8_t *const up_left = up - pixel_bytes;
        FOR_EACH (i, count)
            out[i] = (uint8_t)(here[i] - paeth(left[i], up[i], up_left[i]));
    }
}

void filter_row(enum filter filter, const uint8_t *row, const uint8_t *above, size_t row_bytes,
                uint32_t pixel_bytes, uint8_t *out)
{
    if (above == NULL && filter >= FILTER_UP)
        filter = FILTER_SUB;
    out[0] = (uint8_t)filter;
    filter_span(filter, row, above, 0, row_bytes, pixel_bytes, out + 1);
}
