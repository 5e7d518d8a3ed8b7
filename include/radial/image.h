/* The picture that a formula reads as `image`, point by point. */
#ifndef RADIAL_IMAGE_H
#define RADIAL_IMAGE_H

#include <math.h>

#include "radial/portable.h"

enum image_channel { IMAGE_RED, IMAGE_GREEN, IMAGE_BLUE, IMAGE_ALPHA, IMAGE_GREY };
enum level_type { LEVEL_UINT8, LEVEL_UINT16, LEVEL_FLOAT, LEVEL_DOUBLE };

struct image {
    const uint8_t *levels; /* row by row, with a pixel's channels side by side; NULL for no image */
    uint32_t width, height;
    uint32_t channels; /* 1 to 4: grey; with alpha; RGB; RGBA */
    enum level_type type;
    double full_scale; /* the level whose value is 1 */
    uint32_t margin;   /* pixels of the canvas to its left and above it */
};

HOST_DEVICE size_t image_row_bytes(const struct image *image)
{
    return (size_t)image->width * image->channels << image->type;
}

/* Rec. 601's weights. It is exact for whole numbers that are grey already. */
HOST_DEVICE double grey_of(double red, double green, double blue)
{
    return (299 * red + 587 * green + 114 * blue) / 1000;
}

HOST_DEVICE double image_level(const struct image *image, size_t i)
{
    const void *const levels = image->levels;
    return image->type == LEVEL_UINT8    ? (double)((const uint8_t *)levels)[i]
           : image->type == LEVEL_UINT16 ? (double)((const uint16_t *)levels)[i]
           : image->type == LEVEL_FLOAT  ? (double)((const float *)levels)[i]
                                         : ((const double *)levels)[i];
}

/* The index of the pixel whose centre is nearest to a place on the canvas, with halves rounded up.
 * Adding a half first would round 0.49999999999999994 up too. */
HOST_DEVICE double image_index(const struct image *image, double place)
{
    const double below = floor(place);
    return below + (place - below >= 0.5 ? 1 : 0) - image->margin;
}

/* The number of the pixel at a place on the canvas, counted row by row; beyond the image, -1. */
HOST_DEVICE double image_pixel(const struct image *image, double column, double row)
{
    const double x = image_index(image, column), y = image_index(image, row);
    const bool is_inside = (x >= 0) & (x < image->width) & (y >= 0) & (y < image->height);
    return is_inside ? y * image->width + x : -1;
}

/* That pixel's level in an enum image_channel. Beyond the image it is 0. */
HOST_DEVICE double image_channel_level(const struct image *image, double pixel, int channel)
{
    if (pixel < 0)
        return 0;
    const uint32_t channels = image->channels;
    const size_t first = (size_t)(int64_t)pixel * channels;
    if (channel == IMAGE_ALPHA)
        return channels % 2 == 0 ? image_level(image, first + channels - 1) : image->full_scale;
    if (channels < 3 || channel != IMAGE_GREY)
        return image_level(image, first + (channels < 3 ? 0 : channel));
    return grey_of(image_level(image, first), image_level(image, first + 1),
                   image_level(image, first + 2));
}

HOST_DEVICE double image_at(const struct image *image, double column, double row, int channel)
{
    return image_channel_level(image, image_pixel(image, column, row), channel) / image->full_scale;
}

#endif
