#include "cpu/deflate/band.h"

#include <libdeflate.h>
#include <string.h>

#include "base/simd.h"
#include "image/filter.h"
#include "radial/huffman.h"

enum {
    BAND_BYTES = 256 << 10,
    /* The first row of a group is the costliest, since there is none above it. */
    MIN_GROUP_ROWS = 16,
    MAX_PIXEL_BYTES = 8,
};

uint32_t band_rows(size_t row_bytes)
{
    return (uint32_t)MAX(BAND_BYTES / row_bytes, 1);
}

uint32_t bands_in_group(size_t row_bytes)
{
    return DIVIDE_UP(MIN_GROUP_ROWS, band_rows(row_bytes));
}

/* Thresholds for the estimate of bits_with_runs(), in bits for each byte. */
static const float FLAT_BITS = 0.05F, SMOOTH_BITS = 0.6F, BUSY_BITS = 3, NOISE_BITS = 6;

/* The pixels of the row above row `y`, if they are at hand. */
static const uint8_t *row_above(const struct band *band, struct band_scratch *scratch, size_t y)
{
    return y > 0 || band->follows ? band_row(band, scratch, y) - (band->row_bytes + 1) : NULL;
}

/* Estimates from samples all over the band how many bits a byte takes with only runs. A byte that
 * carries on a run is free; any other costs its entropy, and a little for the run that it ends. */
VECTORISED
static float bits_with_runs(const struct band *band, struct band_scratch *scratch,
                            enum filter filter)
{
    enum { SAMPLE_BYTES = 128, MAX_SAMPLES = 16, BREAK_BITS = 2 };
    const size_t length = MIN(SAMPLE_BYTES, band->row_bytes);
    const size_t samples =
        MIN(band->rows * band->row_bytes / (64 * length) + 1, MAX_SAMPLES * SAMPLE_BYTES / length);
    uint32_t counts[256] = {0};
    uint8_t padded[MAX_PIXEL_BYTES + SAMPLE_BYTES] = {0};
    uint8_t *const filtered = padded + MAX_PIXEL_BYTES;
    const uint8_t *const before = filtered - band->pixel_bytes;
    for (size_t i = 0; i < samples; i++) {
        const size_t y = band->rows - 1 - (i * 7 % samples) * (band->rows - 1) / samples;
        const size_t first = (band->row_bytes - length) * (2 * i + 1) / (2 * samples);
        filter_span(filter, band_row(band, scratch, y), row_above(band, scratch, y), first,
                    first + length, band->pixel_bytes, filtered);
        /* A row's first pixel carries on no run, which tells where rows are short. */
        const size_t from = first == 0 ? 0 : band->pixel_bytes;
        if (memcmp(filtered + from, before + from, length - from) != 0)
            for (size_t k = from; k < length; k++)
                counts[filtered[k]] += filtered[k] != before[k];
    }

    uint32_t total = 0;
    uint64_t logs = 0;
    for (int byte = 0; byte < 256; byte++) {
        total += counts[byte];
        logs += counts[byte] * (uint32_t)fixed_log2(counts[byte] | (counts[byte] == 0));
    }
    const uint64_t bits = total * (uint64_t)(fixed_log2(total | 1) + BREAK_BITS * LOG_UNIT) - logs;
    return (float)bits / (float)(LOG_UNIT * samples * length);
}

/* Codes `bytes` bytes of filtered rows that are as wide as the band's. */
static size_t compress(const struct band *band, struct band_method method, const uint8_t *filtered,
                       size_t bytes, struct match_finder *finder, uint8_t *out)
{
    /* Among residuals the usual run is of zeros, and a hash finds the others. */
    const bool zeros = method.matches && method.filter != FILTER_NONE;
    const struct filtered_rows rows = {filtered, (uint32_t)bytes, zeros ? 1 : band->pixel_bytes,
                                       band->pixel_bytes, (uint32_t)band->row_bytes + 1};
    const struct match *const matches = (method.matches ? find_matches : find_runs)(&rows, finder);
    return coder_compress(filtered, bytes, matches, out);
}

enum { TILES = 4, TILE_ROWS = 8, TILE_ROW_BYTES = 256 };

/* What a few tiles along the band's diagonal code to. The band must be larger than a tile. */
static size_t trial_bytes(const struct band *band, struct band_scratch *scratch,
                          struct band_method method)
{
    uint8_t filtered[TILES * TILE_ROWS][1 + TILE_ROW_BYTES];
    for (size_t i = 0; i < COUNT_OF(filtered); i++) {
        const size_t tile = i / TILE_ROWS;
        const size_t y = 1 + (band->rows - 1 - TILE_ROWS) * tile / (TILES - 1) + i % TILE_ROWS;
        /* Off centre, so that no tile is the mirror image of another. */
        const size_t left = (band->row_bytes - TILE_ROW_BYTES) * (4 * tile + 1) / 4 / TILES;
        filtered[i][0] = (uint8_t)method.filter;
        filter_span(method.filter, band_row(band, scratch, y), row_above(band, scratch, y), left,
                    left + TILE_ROW_BYTES, band->pixel_bytes, &filtered[i][1]);
    }
    const struct band tiles = {TILE_ROW_BYTES, COUNT_OF(filtered), band->pixel_bytes};
    return compress(&tiles, method, (const uint8_t *)filtered, sizeof filtered, &scratch->finder,
                    scratch->chunk);
}

/* Whether many short strings of pixels have a copy within reach, as in a grating. Such copies may
 * lie further apart than a tile is wide. The band must be larger than a tile. */
static bool often_repeats(const struct band *band, struct band_scratch *scratch)
{
    enum { SAMPLE_BYTES = 24, SAMPLES = 8, FIRST_SAMPLES = 3, ENOUGH = 3 };
    _Static_assert(SAMPLE_BYTES <= +TILE_ROW_BYTES && SAMPLES <= +TILE_ROWS,
                   "the samples lie within the band");
    const uint8_t *const start = band_row(band, scratch, 0);
    size_t found = 0;
    for (size_t i = 0; i < (found > 0 ? SAMPLES : FIRST_SAMPLES); i++) {
        const size_t left =
            (band->row_bytes - SAMPLE_BYTES) * (i * 3 % SAMPLES * 4 + 1) / 4 / SAMPLES;
        const uint8_t *const sample = band_row(band, scratch, band->rows - 1 - i) + left;
        const size_t reach = MIN((size_t)(sample - start), MAX_DISTANCE);
        const bool is_run =
            memcmp(sample, sample + band->pixel_bytes, SAMPLE_BYTES - band->pixel_bytes) == 0;
        found += !is_run && memmem(sample - reach, reach, sample, SAMPLE_BYTES) != NULL;
    }
    return found >= ENOUGH;
}

/* Runs take the filter with the least `bits`. Matches change the order: under Sub a row depends on
 * no other, so it repeats more often, and that outweighs residuals up to twice as costly. */
static enum filter filter_for_matches(const struct band *band, const float *bits, enum filter best)
{
    if (best == FILTER_NONE)
        return bits[best] <= FLAT_BITS ? FILTER_NONE : FILTER_SUB; /* flat areas, with hard edges */
    const bool reaches_above = band->row_bytes < MAX_DISTANCE;
    return !reaches_above || 2 * bits[best] < bits[FILTER_SUB] ? best : FILTER_SUB;
}

/* The time that matches take grows with their number. So they cost little in a band that codes to
 * little, and elsewhere must be seen to pay. */
struct band_method band_choose_method(const struct band *band, struct band_scratch *scratch)
{
    /* A search across rows must see nothing of an earlier band. */
    for (uint32_t y = 0; y < band->rows; y++)
        band_row(band, scratch, y)[-1] = FILTER_NONE;

    const bool has_above = band->rows > 1 || band->follows;
    float bits[FILTER_PAETH + 1] = {0};
    enum filter best = FILTER_NONE;
    for (int i = 0; i < FILTER_CHOICES && (has_above || filter_choice(i) < FILTER_UP); i++) {
        const enum filter filter = filter_choice(i);
        bits[filter] = bits_with_runs(band, scratch, filter);
        best = bits[filter] < bits[best] ? filter : best;
    }

    const enum filter filter = filter_for_matches(band, bits, best);
    const bool first_row_is_costly = 8 * bits[FILTER_SUB] > (float)band->rows * bits[filter];
    const struct band_method runs = {best, false};
    const struct band_method matches = {filter, true, filter >= FILTER_UP && first_row_is_costly};
    /* A very tall or wide picture, or a grating, repeats further back than tiles would show. */
    if (bits[best] < SMOOTH_BITS || band->rows <= TILE_ROWS || band->row_bytes <= TILE_ROW_BYTES)
        return matches;
    /* Where no filter helps much, pixels repeat a little longer than residuals. */
    if (often_repeats(band, scratch))
        return bits[best] > NOISE_BITS ? (struct band_method){FILTER_NONE, true} : matches;
    /* Busy grey has only short matches. Colour as busy may yet have few different pixels. */
    if (bits[best] > BUSY_BITS && band->pixel_bytes == 1)
        return runs;
    const size_t with_matches = trial_bytes(band, scratch, matches);
    return with_matches + with_matches / 10 < trial_bytes(band, scratch, runs) ? matches : runs;
}

/* Returns where the filtered rows are. The pixels of the last row stay as they were. */
static const uint8_t *filter_band(const struct band *band, struct band_scratch *scratch,
                                  enum filter filter)
{
    if (filter == FILTER_NONE)
        return band_row(band, scratch, 0) - 1;
    for (uint32_t y = 0; y < band->rows; y++)
        filter_row(filter, band_row(band, scratch, y), row_above(band, scratch, y), band->row_bytes,
                   band->pixel_bytes, scratch->rows + y * (band->row_bytes + 1));
    return scratch->rows;
}

size_t band_encode(const struct band *band, struct band_method method, const struct chunk_run *run,
                   uint32_t ahead, struct band_scratch *scratch, uint32_t *adler)
{
    const uint8_t *const filtered = filter_band(band, scratch, method.filter);
    const size_t raw_bytes = band->rows * (band->row_bytes + 1);
    *adler = libdeflate_adler32(ADLER_START, filtered, raw_bytes);

    uint8_t *const chunk = scratch->chunk;
    const size_t head = chunk_head_bytes(run);
    const size_t end =
        head + compress(band, method, filtered, raw_bytes, &scratch->finder, chunk + head);
    chunk_put_head(run, ahead, (uint32_t)(end - head), chunk);
    put_big_endian(chunk + end,
                   libdeflate_crc32(0, chunk + CHUNK_LENGTH_BYTES, end - CHUNK_LENGTH_BYTES));
    return end + CHUNK_CRC_BYTES;
}

void band_keep_last_row(const struct band *band, struct band_scratch *scratch)
{
    memcpy(band_row_above(band, scratch), band_row(band, scratch, band->rows - 1), band->row_bytes);
}
