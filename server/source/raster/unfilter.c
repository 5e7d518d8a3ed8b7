#include "source/raster/unfilter.h"

#include "base/simd.h"
#include "radial/png.h"
#include "source/raster/pixels.h"

enum { FILTER_AVERAGE = 3 };
typedef uint8_t byte_lanes __attribute__((vector_size(8)));

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "undo_sub() shifts pixels up in a word");

/* How many zeros start at `at`, or 0 if they are too few to be worth a shortcut. */
HOST_DEVICE size_t zero_run(const uint8_t *bytes, size_t at, size_t length)
{
    const bool is_long = at + 16 <= length && memcmp(&bytes[at], (uint8_t[16]){0}, 16) == 0;
    return is_long ? next_difference(bytes, bytes + 1, at, length - 1) + 1 - at : 0;
}

/* A prefix sum, over as many pixels at once as fit a word. A run of zeros repeats the last pixel.
 */
HOST_DEVICE void undo_sub(const uint8_t *filtered, uint8_t *row, size_t length, size_t size)
{
    const size_t step = 8 - 8 % size;
    const uint64_t pixel_mask = UINT64_MAX >> (64 - 8 * size);
    uint64_t repeated = 0, word; /* the last pixel, in each place of a word */
    for (size_t i = 0; i < length; i += step) {
        const size_t words = zero_run(filtered, i, length - 1) / step;
        for (size_t k = 0; k < words; k++)
            memcpy(&row[i + k * step], &repeated, sizeof repeated);
        i += words * step;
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
        const size_t run = equal_bytes >= pixel_bytes ? zero_run(row, i, length) : 0;
        memcpy(&row[i], &above[i], run);
        i += run;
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
    else if (filter == FILTER_SUB && pixel_bytes == 2)
        undo_sub(filtered, row, length, 2);
    else if (filter == FILTER_SUB && pixel_bytes == 4)
        undo_sub(filtered, row, length, 4);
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
