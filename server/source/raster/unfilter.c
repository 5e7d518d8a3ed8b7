#include "source/raster/unfilter.h"

#include <string.h>

#include "base/simd.h"
#include "radial/png.h"

enum { FILTER_AVERAGE = 3, BLOCK_LENGTH = 32 };
typedef uint8_t byte_lanes __attribute__((vector_size(8)));

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "undo_sub() shifts pixels up in a word");

static const uint8_t zeros[BLOCK_LENGTH];

/* A prefix sum, over as many pixels at once as fit a word. A run of zeros repeats the last pixel.
 */
HOST_DEVICE void undo_sub(const uint8_t *filtered, uint8_t *row, size_t length, size_t size)
{
    const size_t step = 8 - 8 % size;
    const uint64_t pixel_mask = UINT64_MAX >> (64 - 8 * size);
    uint64_t repeated = 0, word; /* the last pixel, in each place of a word */
    for (size_t i = 0; i < length; i += step) {
        for (; i + BLOCK_LENGTH < length && memcmp(&filtered[i], zeros, BLOCK_LENGTH) == 0;
             i += 4 * step)
            for (size_t k = 0; k < 4; k++)
                memcpy(&row[i + k * step], &repeated, sizeof repeated);
        memcpy(&word, &filtered[i], sizeof word);
        for (size_t shift = 8 * size; shift < 8 * step; shift *= 2)
            word = (uint64_t)((byte_lanes)word + (byte_lanes)(word << shift));
        word = (uint64_t)((byte_lanes)word + (byte_lanes)repeated);
        memcpy(&row[i], &word, sizeof word);
        repeated = (word >> 8 * (step - size) & pixel_mask) *
                   ((UINT64_MAX >> 8 * (8 - step)) / pixel_mask);
    }
}

/* Where the pixel on the left equals the one above it, the prediction is the pixel above. So a run
 * of zeros from there is a copy of the row above, and most of a mask is such runs. */
static inline void undo_paeth(uint8_t *row, const uint8_t *above, size_t length, size_t pixel_bytes)
{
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

VECTORISED bool unfilter_row(const uint8_t *line, uint8_t *row, const uint8_t *above, size_t length,
                             size_t pixel_bytes)
{
    const uint8_t filter = line[0], *const filtered = line + 1;
    if (filter == FILTER_SUB && pixel_bytes == 1)
        undo_sub(filtered, row, length, 1);
    else if (filter == FILTER_SUB)
        undo_sub(filtered, row, length, pixel_bytes);
    else
        memcpy(row, filtered, length);
    if (filter == FILTER_UP)
        FOR_EACH (i, length)
            row[i] += above[i];
    for (size_t i = 0; filter == FILTER_AVERAGE && i < length; i++)
        row[i] += ((i < pixel_bytes ? 0 : row[i - pixel_bytes]) + above[i]) / 2;
    if (filter == FILTER_PAETH)
        undo_paeth(row, above, length, pixel_bytes);
    return filter <= FILTER_PAETH;
}
