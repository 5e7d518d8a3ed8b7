/* An image that is being read: the type of its pixels, its current row, and that row's levels. */
#ifndef SERVER_SOURCE_RASTER_PIXELS_H
#define SERVER_SOURCE_RASTER_PIXELS_H

#include <endian.h>
#include <string.h>
#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include "base/input.h"
#include "base/resources.h"

enum sample_type { SAMPLE_UNSIGNED, SAMPLE_SIGNED, SAMPLE_FLOAT, SAMPLE_BOOLEAN };
enum raster_channel { RASTER_RED, RASTER_GREEN, RASTER_BLUE, RASTER_ALPHA, RASTER_GREY };

struct raster {
    uint32_t width, height;
    uint32_t samples_per_pixel; /* 1 to 4: grey or a palette index; with alpha; RGB; RGBA */
    uint32_t sample_bytes;      /* 1, 2, 4 or 8. Samples of fewer than 8 bits take a byte each. */
    enum sample_type type;
    bool big_endian;
    double full_scale;     /* the level of white, and of opaque */
    bool has_alpha;        /* as a sample, in the palette, or by a colour key */
    double colour_key[3];  /* the transparent colour, where alpha is given in that way */
    uint32_t palette_size; /* 0 where there is no palette */
    uint8_t palette[256][4];

    bool white_is_zero, is_premultiplied; /* raster_levels() undoes both */
    bool is_lossy;                        /* compressed as JPEG */
    /* The ICC profile, if it was asked for and there is one. It is in the arena, and outlasts the
     * raster. */
    struct text profile;

    uint32_t rows_read;
    uint8_t *row, *above; /* the last row that was read, and the one before it */

    const struct input *input;
    const struct resources *resources;
    const struct raster_decoder *decoder;
    bool wants_profile;
    uint8_t *stored_image; /* all the pixels of a file that has to be turned */
    void *state;           /* the decoder's, in the arena */
    uint32_t strip_rows;   /* how many rows the decoder gives at once */
};

static inline size_t raster_pixel_bytes(const struct raster *raster)
{
    return (size_t)raster->samples_per_pixel * raster->sample_bytes;
}

/* The first index from `at` on at which two arrays differ, or `end`. */
HOST_DEVICE size_t next_difference(const uint8_t *a, const uint8_t *b, size_t at, size_t end)
{
#ifdef __SSE2__
    for (; at + 64 <= end; at += 64) {
        __m128i equal[4];
        for (size_t i = 0; i < 4; i++)
            equal[i] = _mm_cmpeq_epi8(_mm_loadu_si128((const void *)&a[at + 16 * i]),
                                      _mm_loadu_si128((const void *)&b[at + 16 * i]));
        if (_mm_movemask_epi8(equal[0] & equal[1] & equal[2] & equal[3]) == 0xffff)
            continue;
        uint64_t bits = 0;
        for (size_t i = 0; i < 4; i++)
            bits |= (uint64_t)_mm_movemask_epi8(equal[i]) << 16 * i;
        return at + (size_t)__builtin_ctzll(~bits);
    }
#endif
    while (at < end && a[at] == b[at])
        at++;
    return at;
}

enum { RASTER_MAX_SPAN = 256 };

/* Up to RASTER_MAX_SPAN neighbouring pixels of the current row. */
struct raster_span {
    uint32_t first, count;
};

/* Moves `span`, which starts as zeros, to the next pixels that may differ from those above them.
 * Returns false at the end of the row. In the first row, the spans cover every pixel. */
bool raster_next_change(const struct raster *raster, struct raster_span *span);

/* Gives the span's values of one of a pixel's samples, as the file holds them. */
void raster_samples(const struct raster *raster, struct raster_span span, uint32_t sample,
                    double *values);

/* Gives the span's levels in any channel, whichever the file has. They run from black or
 * transparent at 0 up to `full_scale`, with straight alpha. */
void raster_levels(const struct raster *raster, struct raster_span span,
                   enum raster_channel channel, double *levels);

#endif
