/* Compares one channel of an image with a threshold, in one pass over its rows.
 *
 * The automatic threshold depends on all the pixels, so each outcome that is still possible gets a
 * bitmap. While there are at most two levels, the bitmaps also tell all the levels so far. */
#ifndef SERVER_SOURCE_RASTER_CHANNEL_SCAN_H
#define SERVER_SOURCE_RASTER_CHANNEL_SCAN_H

#include "source/raster/contour.h"
#include "source/raster/level_survey.h"

struct channel_scan {
    enum raster_channel channel;
    double threshold;
    bool is_automatic; /* the threshold is half of full scale, and may yet be replaced */
    bool invert, smooth;

    double lowest, highest; /* of the levels other than NaN */
    bool over_two_levels;
    uint64_t faint_pixels; /* of alpha: those that are less than half opaque */
    uint32_t faint_in_row;
    double *levels; /* of the current row */

    /* Both are laid out as `inside` of struct mask_data, but for the frame's bits. */
    uint32_t *above_threshold;
    uint32_t *at_highest; /* NULL once it is known that the threshold will stay */

    struct level_survey *survey; /* of an automatic threshold, from the third level on */
    struct contour contour;      /* if smooth, from when the threshold is known */
};

size_t bitmap_words(const struct raster *raster);

/* The members up to `smooth` must be set, and the others zero. */
bool channel_scan_start(struct channel_scan *scan, const struct raster *raster,
                        struct error *error);

bool channel_scan_add_row(struct channel_scan *scan, const struct raster *raster,
                          struct error *error);

/* Traces the contour of an image that turned out to have at most two levels. */
bool channel_scan_trace(struct channel_scan *scan, const struct raster *raster, double threshold,
                        struct error *error);

/* Frees whatever is not NULL, and makes the scan all zeros. */
void channel_scan_free(struct channel_scan *scan, struct arena *arena);

#endif
