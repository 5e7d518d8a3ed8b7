#include "source/mask_inflate.h"

#include <libdeflate.h>
#include <png.h>
#include <string.h>

#include "base/simd.h"
#include "radial/png.h"

/* libdeflate cannot be interrupted, and needs room for all its output. */
enum { MAX_STREAM_BYTES = 4 << 20, MAX_INFLATED_BYTES = 72 << 20 };

enum { BLOCK_LENGTH = 32 };
typedef uint8_t block __attribute__((vector_size(BLOCK_LENGTH), aligned(1), may_alias));

/* Joins the data of the IDAT chunks. Returns its length, or 0. */
static size_t gather_stream(struct text chunks, uint8_t *stream)
{
    const uint8_t *at = (const uint8_t *)chunks.bytes, *const end = at + chunks.length;
    size_t total = 0;
    while (end - at >= 12 && memcmp(at + 4, "IDAT", 4) == 0) {
        const size_t length = png_get_uint_32(at);
        if (length > (size_t)(end - at) - 12 ||
            libdeflate_crc32(0, at + 4, 4 + length) != png_get_uint_32(at + 8 + length))
            return 0;
        memcpy(stream + total, at + 8, length);
        total += length;
        at += 12 + length;
    }
    return total;
}

static bool inflate_exactly(const uint8_t *stream, size_t length, uint8_t *out, size_t out_bytes)
{
    struct libdeflate_decompressor *const inflater = libdeflate_alloc_decompressor();
    size_t used = 0;
    const bool inflated =
        inflater != NULL && libdeflate_zlib_decompress_ex(inflater, stream, length, out, out_bytes,
                                                          &used, NULL) == LIBDEFLATE_SUCCESS;
    libdeflate_free_decompressor(inflater);
    return inflated && used == length;
}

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

VECTORISED static bool undo_filter(uint8_t filter, uint8_t *row, const uint8_t *above,
                                   size_t length, size_t pixel_bytes)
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

uint8_t *mask_inflate(struct text chunks, size_t row_bytes, uint32_t height, uint32_t pixel_bytes,
                      const struct resources *resources)
{
    const size_t stride = 1 + row_bytes, bytes = stride * height;
    if (chunks.length > MAX_STREAM_BYTES || bytes > MAX_INFLATED_BYTES)
        return NULL;
    /* After the rows come the zeros that count as being above the first, and then the stream. */
    struct error ignored;
    uint8_t *const rows =
        arena_alloc(resources->arena, bytes + row_bytes + chunks.length, 1, &ignored);
    if (rows == NULL)
        return NULL;
    const uint8_t *above = memset(rows + bytes, 0, row_bytes);
    uint8_t *const stream = rows + bytes + row_bytes;

    bool ok = inflate_exactly(stream, gather_stream(chunks, stream), rows, bytes);
    for (uint8_t *row = rows + 1; ok && row < rows + bytes; row += stride) {
        ok = !is_cancelled(resources->cancel) &&
             undo_filter(row[-1], row, above, row_bytes, pixel_bytes);
        above = row;
    }
    if (ok)
        return rows;
    arena_free(resources->arena, rows);
    return NULL;
}
