/* Decodes the picture that a formula reads. */
#ifndef SERVER_SOURCE_RASTER_IMAGE_H
#define SERVER_SOURCE_RASTER_IMAGE_H

#include "base/input.h"
#include "base/resources.h"
#include "radial/image.h"

/* It lies in the arena, and has no pointer into the upload. */
struct image_data {
    struct image image;  /* with no margin */
    struct text profile; /* the ICC profile, if it has one for RGB; else empty */
};

bool image_decode(const struct input *input, const struct resources *resources,
                  struct image_data *data, struct error *error);

#endif
