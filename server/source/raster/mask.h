/* Reads a mask from a PNG or npy file. */
#ifndef SERVER_SOURCE_RASTER_MASK_H
#define SERVER_SOURCE_RASTER_MASK_H

#include "base/resources.h"
#include "base/text.h"
#include "radial/mask.h"
#include "source/view.h"

enum mask_channel { CHANNEL_AUTO, CHANNEL_ALPHA, CHANNEL_GREY };

/* All zeros are the defaults. */
struct mask_options {
    bool to_centres, closed, invert;
    enum mask_channel channel;
    bool has_threshold;
    double threshold;
};

/* How a file was read. */
struct mask_facts {
    enum mask_channel channel; /* never CHANNEL_AUTO */
    double threshold;          /* may be minus infinity, if that is the lower of two values */
    uint64_t inside;           /* pixels, after `invert` */
};

/* Reads the header alone, so it is quick enough for any thread. Fails with ERROR_BAD_MASK, or with
 * ERROR_TOO_LARGE for a side over MASK_MAX_SIDE. */
bool mask_size(struct text file, uint32_t *width, uint32_t *height, struct error *error);

/* The cells belong to the arena. With `to_centres`, the placement must keep the mask's size. */
bool mask_read(struct text file, const struct mask_options *options,
               const struct placement *placement, const struct resources *resources,
               struct mask *mask, struct mask_facts *facts, struct error *error);

#endif
