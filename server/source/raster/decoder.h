/* What each file format provides. Its file is known to start with the format's signature. */
#ifndef SERVER_SOURCE_RASTER_DECODER_H
#define SERVER_SOURCE_RASTER_DECODER_H

#include "source/raster/pixels.h"

/* The bytes from one row of a strip to the next. A decoder may use those past the pixels. It is an
 * odd number of cache lines, so that a column does not fall into one set of the cache. */
static inline size_t strip_stride(const struct raster *raster)
{
    return ROUND_UP(raster->width * raster_pixel_bytes(raster) + 16, 64) | 64;
}

/* The size as it is stored, however large. */
struct raster_header {
    uint64_t width, height;
    uint32_t
        orientation; /* as in TIFF and EXIF: from 2 to 8, the image has to be turned or mirrored */
};

enum { ORIENTATION_BOTTOM_UP = 4 };

struct raster_decoder {
    bool (*read_header)(const struct input *input, struct raster_header *header,
                        struct error *error);
    /* Fills in the type of the pixels and `state`, and `strip_rows` unless any multiple of 8 will
     * do. The stored size is set, and within the limits. */
    bool (*open)(struct raster *raster, struct error *error);
    /* Decodes `count` rows from `top` on. Strips come in order, each while another thread may be
     * reading the rows of the one before. */
    bool (*read_strip)(const struct raster *raster, uint32_t top, uint32_t count, uint8_t *strip,
                       struct error *error);
    /* Writes row number `rows_read` into `row`. NULL where a strip holds finished rows. */
    bool (*finish_row)(struct raster *raster, const uint8_t *strip, struct error *error);
    /* Frees what `state` points to, even if `open` failed. May be NULL. */
    void (*close)(const struct raster *raster);
};

extern const struct raster_decoder png_decoder, npy_decoder, tiff_decoder, jpeg_decoder,
    bmp_decoder;

/* Does nothing unless the profile is wanted. */
static inline bool append_to_profile(struct raster *raster, struct text part, struct error *error)
{
    const struct text old = raster->profile;
    if (!raster->wants_profile || part.length == 0)
        return true;
    char *const bytes = arena_realloc(raster->resources->arena, (void *)old.bytes,
                                      old.length + part.length, 1, error);
    if (bytes == NULL)
        return false;
    memcpy(bytes + old.length, part.bytes, part.length);
    raster->profile = (struct text){bytes, old.length + part.length};
    return true;
}

/* Gives a byte to each of `count` samples of 1, 2 or 4 bits, which are packed from the highest bit
 * down. One multiplication moves a copy of the packed byte into place for each of its samples. */
static inline void unpack_samples(const uint8_t *packed, uint32_t depth, size_t count, uint8_t *to)
{
    const uint64_t copies = depth == 1 ? 0x8040201008040201 : (depth == 2 ? 0x40100401 : 0x1001);
    const uint64_t mask = UINT64_C(0x0101010101010101) * ((1U << depth) - 1);
    for (size_t i = 0, step = 8 / depth; i < count; i += step) {
        const uint64_t samples = htole64(*packed++ * copies >> (8 - depth) & mask);
        memcpy(to + i, &samples, sizeof samples);
    }
}

#endif
