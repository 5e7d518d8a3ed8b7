/* What the formats of masks have in common: rows of pixels as the file holds them, and a scan that
 * compares them with a threshold. */
#ifndef SERVER_SOURCE_RASTER_IMAGE_H
#define SERVER_SOURCE_RASTER_IMAGE_H

#include "base/resources.h"
#include "radial/mask.h"

/* Every `step`th column or row, from `first` on. An interlaced PNG comes in seven such parts. */
struct mask_stride {
    uint32_t first, step;
};

struct mask_scan {
    const struct mask_image *image;
    const struct mask *mask;
    bool alpha; /* the channel; otherwise grey */
    double threshold;
    struct mask_cell *cells; /* start as zeros, and get the bits of the pixels above it */

    double lowest, highest; /* of the levels but NaN; they start as plus and minus infinity */
    bool over_two_levels;
};

/* The start of each format's own struct. */
struct mask_image {
    uint32_t width, height, pixel_bits;
    bool has_alpha;
    double full_scale;
    int float_digits; /* the bits of precision, if the levels are floats */

    /* Gives the levels of `count` pixels of a row. */
    void (*levels)(const struct mask_scan *scan, const uint8_t *row, uint32_t first, uint32_t count,
                   double *levels);
    /* Hands all the rows to mask_scan_row(). May be called again. */
    bool (*scan)(struct mask_scan *scan, const struct resources *resources, struct error *error);
    void *scratch; /* in the arena, and of no use after the last scan; may be NULL */
};

/* Takes row `y` of the part that `columns` and `row_step` pick. `above` is that part's row before
 * it, or NULL for its first. Only the pixels that differ from those above cost much time. */
void mask_scan_row(struct mask_scan *scan, struct mask_stride columns, uint32_t y,
                   uint32_t row_step, const uint8_t *row, const uint8_t *above);

#endif
