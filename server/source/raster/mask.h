/* Finds which pixels of an image are inside. */
#ifndef SERVER_SOURCE_RASTER_MASK_H
#define SERVER_SOURCE_RASTER_MASK_H

#include "source/raster/contour.h"

enum mask_channel { CHANNEL_AUTO, CHANNEL_ALPHA, CHANNEL_GREY };

/* All zeros are the defaults. */
struct mask_options {
    enum mask_channel channel;
    bool invert, has_threshold, smooth;
    double threshold;
};

/* How a file was read. */
struct mask_facts {
    enum mask_channel channel; /* never CHANNEL_AUTO */
    double threshold;          /* may be minus infinity, if that is the lower of two values */
    uint64_t inside;           /* pixels, after `invert` */
};

struct mask_data {
    uint32_t width, height;
    /* A bit for each pixel, laid out as the `inside` members of the cells in radial/mask.h, but
     * with only `width` words to a row. The bits of the frame are 0. */
    const uint32_t *inside;
    struct mask_facts facts;
    struct contour contour; /* only for a smooth edge */
};

/* The result is in the arena. */
bool mask_decode(const struct input *input, const struct mask_options *options,
                 const struct resources *resources, struct mask_data *data, struct error *error);

#endif
