/* Turns a band of rows into a PNG chunk whose matches reach into no other band. */
#ifndef SERVER_CPU_DEFLATE_BAND_H
#define SERVER_CPU_DEFLATE_BAND_H

#include "cpu/deflate/coder.h"
#include "radial/png.h"

struct band {
    size_t row_bytes;
    uint32_t rows, pixel_bytes;
    bool follows; /* filters may read the last row of the band above */
};

/* How a band is coded. */
struct band_method {
    enum filter filter;
    bool matches;         /* LZ77 at any distance; without it, only run-length coding */
    bool needs_row_above; /* without it, the first row would be much of the chunk */
};

struct band_scratch {
    /* The pixels are drawn two rows down, and filtered into the place that is then free: one buffer
     * stays in the cache where two would not. */
    uint8_t rows[3 * CODER_MAX_BYTES];
    uint8_t chunk[CHUNK_MAX_FRAME_BYTES + CODER_OUT_BYTES];
    struct match_finder finder;
};

/* Where the pixels of row `y` go. */
static inline uint8_t *band_row(const struct band *band, struct band_scratch *scratch, size_t y)
{
    return scratch->rows + (y + 2) * (band->row_bytes + 1) + 1;
}

/* Where the last row of the band above goes. */
static inline uint8_t *band_row_above(const struct band *band, struct band_scratch *scratch)
{
    return band_row(band, scratch, 0) - (band->row_bytes + 1);
}

/* How many rows a band has, so that it stays in the second-level cache. */
uint32_t band_rows(size_t row_bytes);

/* How many bands one thread codes in turn, so that each but the first follows the one above. */
uint32_t bands_in_group(size_t row_bytes);

/* Chooses by samples of the band's pixels, which must have been drawn. */
struct band_method band_choose_method(const struct band *band, struct band_scratch *scratch);

/* Leaves in `scratch->chunk` the chunk that comes `ahead` chunks after the next one of `run`, and
 * returns its size. `adler` gets the checksum of the band's filtered rows. */
size_t band_encode(const struct band *band, struct band_method method, const struct chunk_run *run,
                   uint32_t ahead, struct band_scratch *scratch, uint32_t *adler);

/* For a band that follows this one: call after band_encode(), and before drawing the next. */
void band_keep_last_row(const struct band *band, struct band_scratch *scratch);

#endif
