#include "source/raster/unfilter.h"

#include <png.h>
#include <string.h>

#include "base/simd.h"
#include "radial/png.h"

enum { BLOCK_LENGTH = 32 };
typedef uint8_t block __attribute__((vector_size(BLOCK_LENGTH), aligned(1), may_alias));

/* A running sum, in vectors. Each sweep doubles the number of pixels that a byte is the sum of,
 * until the byte before those is so far back that a vector does not depend on the last few. */
static inline void undo_sub(uint8_t *row, size_t length, size_t pixel_bytes)
{
    size_t back = pixel_bytes;
    for (; back < 2 * BLOCK_LENGTH; back *= 2) {
        size_t end = length;
        for (; end >= back + BLOCK_LENGTH; end -= BLOCK_LENGTH)
            *(block *)&row[end - BLOCK_LENGTH] += *(block *)&row[end - BLOCK_LENGTH - back];
        for (; end > back; end--)
            row[end - 1] += row[end - 1 - back];
    }
    size_t i = back;
    for (; i + BLOCK_LENGTH <= length; i += BLOCK_LENGTH)
        *(block *)&row[i] += *(block *)&row[i - back];
    for (; i < length; i++)
        row[i] += row[i - back];
}

/* Where the pixel on the left equals the one above it, the prediction is the pixel above. So a run
 * of zeros from there is a copy of the row above, and most of a mask is such runs. */
static inline void undo_paeth(uint8_t *row, const uint8_t *above, size_t length, size_t pixel_bytes)
{
    static const uint8_t zeros[BLOCK_LENGTH];
    for (size_t i = 0; i < pixel_bytes; i++)
        row[i] += above[i];
    size_t equal_bytes = 0;
    for (size_t i = pixel_bytes; i < length;) {
        if (equal_bytes >= pixel_bytes) {
            for (; i + BLOCK_LENGTH <= length && memcmp(&row[i], zeros, BLOCK_LENGTH) == 0;
                 i += BLOCK_LENGTH)
                memcpy(&row[i], &above[i], BLOCK_LENGTH);
            for (; i + 8 <= length && memcmp(&row[i], zeros, 8) == 0; i += 8)
                memcpy(&row[i], &above[i], 8);
        }
        for (const size_t end = MIN(i + 8, length); i < end; i++) {
            row[i] += paeth(row[i - pixel_bytes], above[i], above[i - pixel_bytes]);
            equal_bytes = row[i] == above[i] ? equal_bytes + 1 : 0;
        }
    }
}

VECTORISED bool unfilter_row(uint8_t filter, uint8_t *row, const uint8_t *above, size_t length,
                             size_t pixel_bytes)
{
    switch (filter) {
    case PNG_FILTER_VALUE_SUB:
        undo_sub(row, length, pixel_bytes);
        return true;
    case PNG_FILTER_VALUE_UP:
        FOR_EACH (i, length)
            row[i] += above[i];
        return true;
    case PNG_FILTER_VALUE_AVG:
        for (size_t i = 0; i < length; i++)
            row[i] += ((i < pixel_bytes ? 0 : row[i - pixel_bytes]) + above[i]) / 2;
        return true;
    case PNG_FILTER_VALUE_PAETH:
        undo_paeth(row, above, length, pixel_bytes);
        return true;
    default:
        return filter == PNG_FILTER_VALUE_NONE;
    }
}
