/* The size of a pixel as files state it. */
#ifndef SERVER_IMAGE_UNIT_H
#define SERVER_IMAGE_UNIT_H

#include "radial/job.h"

struct unit_info {
    const char *name; /* as FITS spells it */
    double per_metre; /* 0 for an angle */
};

/* Indexed by enum unit. */
extern const struct unit_info units[];

/* For a unit of length. Each gives 0 where the file's integers would be over 1% off. */
uint32_t png_pixels_per_metre(enum unit unit, double pitch);

struct fraction {
    uint32_t numerator, denominator;
};

struct fraction tiff_pixels_per_centimetre(enum unit unit, double pitch);

#endif
