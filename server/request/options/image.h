/* The parameter image: a picture that the formula reads, and that fills the canvas. */
#ifndef SERVER_REQUEST_OPTIONS_IMAGE_H
#define SERVER_REQUEST_OPTIONS_IMAGE_H

#include "request/options/values.h"
#include "source/raster/image.h"

/* Checks that an image, if there is one, fits the canvas and that the formula reads it. */
bool check_image_is_used(const struct reader *reader, const struct formula_facts *formula,
                         const struct job *job);

/* The job has the image's size and margin already. It borrows the levels and the profile. */
void give_image(const struct image_data *data, struct job *job);

#endif
