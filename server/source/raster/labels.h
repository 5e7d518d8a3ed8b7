/* Reads an image whose pixels are the numbers of objects, with 0 for the background. */
#ifndef SERVER_SOURCE_RASTER_LABELS_H
#define SERVER_SOURCE_RASTER_LABELS_H

#include "base/input.h"
#include "base/resources.h"

enum { LABELS_MAX_LISTED = 4096 };

/* Lists of labels, as the parameters give them. An empty text is no list. */
struct labels_options {
    struct text only, ignore;
};

/* A pixel whose label differs from that of the pixel above it. Above the first row all is 0. */
struct label_change {
    uint16_t x, y;
    uint32_t label;
};

struct labels_data {
    uint32_t width, height;
    uint32_t object_count; /* distinct labels other than 0 */
    uint32_t change_count;
    const struct label_change *changes; /* row by row, from the left */
};

/* Reads whole numbers with commas between, each in decimal or as 0xRRGGBB. Returns how many there
 * are, or 0 if the text is anything else. They are not sorted. */
uint32_t labels_parse_list(struct text text, int64_t labels[LABELS_MAX_LISTED]);

/* The result is in the arena. */
bool labels_decode(const struct input *input, const struct labels_options *options,
                   const struct resources *resources, struct labels_data *data,
                   struct error *error);

#endif
