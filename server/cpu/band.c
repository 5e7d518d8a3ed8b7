#include "cpu/band.h"

#include <libdeflate.h>

#include "base/simd.h"
#include "image/filter.h"
#include "radial/huffman.h"

enum { BAND_BYTES = 256 << 10 };

uint32_t band_rows(size_t row_bytes)
{
    return (uint32_t)MAX(BAND_BYTES / row_bytes, 1);
}

/* Estimates the size of samples from all over the band, in bits times LOG_UNIT. A byte that carries
 * on a run is free; any other costs its entropy, and a little for the run that it ends. */
VECTORISED
static uint64_t sample_cost(const struct band *band, struct band_scratch *scratch,
                            enum filter filter)
{
    enum { SAMPLE_BYTES = 128, MAX_SAMPLES = 16, BREAK_BITS = 2 };
    const size_t length = MIN(SAMPLE_BYTES, band->row_bytes);
    const size_t samples = MIN(band->rows * band->row_bytes / (64 * length) + 1, MAX_SAMPLES);
    uint32_t counts[256] = {0};
    for (size_t i = 0; i < samples; i++) {
        const size_t y = band->rows - 1 - (i * 7 % samples) * (band->rows - 1) / samples;
        const size_t first = (band->row_bytes - length) * (2 * i + 1) / (2 * samples);
        uint8_t filtered[SAMPLE_BYTES];
        filter_span(filter, band_row(band, scratch, y),
                    y > 0 ? band_row(band, scratch, y - 1) : NULL, first, first + length,
                    band->pixel_bytes, filtered);
        if (length <= band->pixel_bytes ||
            memcmp(filtered, filtered + band->pixel_bytes, length - band->pixel_bytes) == 0)
            continue;
        for (size_t k = band->pixel_bytes; k < length; k++)
            counts[filtered[k]] += filtered[k] != filtered[k - band->pixel_bytes];
    }

    uint32_t total = 0;
    uint64_t logs = 0;
    for (int byte = 0; byte < 256; byte++) {
        total += counts[byte];
        logs += counts[byte] * (uint32_t)fixed_log2(counts[byte] | (counts[byte] == 0));
    }
    return total * (uint64_t)(fixed_log2(total | 1) + BREAK_BITS * LOG_UNIT) - logs;
}

static enum filter choose_filter(const struct band *band, struct band_scratch *scratch)
{
    enum filter best = FILTER_NONE;
    uint64_t best_cost = UINT64_MAX;
    for (int i = 0; i < FILTER_CHOICES && (band->rows > 1 || filter_choice(i) < FILTER_UP); i++) {
        const uint64_t cost = sample_cost(band, scratch, filter_choice(i));
        if (cost < best_cost) {
            best = filter_choice(i);
            best_cost = cost;
        }
    }
    return best;
}

/* Returns where the filtered rows are. */
static const uint8_t *filter_band(const struct band *band, struct band_scratch *scratch)
{
    const enum filter filter = choose_filter(band, scratch);
    for (uint32_t y = 0; y < band->rows; y++) {
        uint8_t *const row = band_row(band, scratch, y);
        if (filter == FILTER_NONE)
            row[-1] = FILTER_NONE;
        else
            filter_row(filter, row, y > 0 ? band_row(band, scratch, y - 1) : NULL, band->row_bytes,
                       band->pixel_bytes, scratch->rows + y * (band->row_bytes + 1));
    }
    return filter == FILTER_NONE ? band_row(band, scratch, 0) - 1 : scratch->rows;
}

size_t band_encode(const struct band *band, const struct chunk_run *run, uint32_t ahead,
                   struct band_scratch *scratch, uint32_t *adler)
{
    const uint8_t *const filtered = filter_band(band, scratch);
    const size_t raw_bytes = band->rows * (band->row_bytes + 1);
    *adler = libdeflate_adler32(ADLER_START, filtered, raw_bytes);

    uint8_t *const chunk = scratch->chunk;
    const size_t head = chunk_head_bytes(run);
    const size_t end = head + coder_compress(filtered, raw_bytes, band->pixel_bytes,
                                             &scratch->coder, chunk + head);
    chunk_put_head(run, ahead, (uint32_t)(end - head), chunk);
    put_big_endian(chunk + end,
                   libdeflate_crc32(0, chunk + CHUNK_LENGTH_BYTES, end - CHUNK_LENGTH_BYTES));
    return end + CHUNK_CRC_BYTES;
}
