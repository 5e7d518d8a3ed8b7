/* Masks in numpy's npy format. The file starts with that format's signature. */
#ifndef SERVER_SOURCE_RASTER_NPY_DECODER_H
#define SERVER_SOURCE_RASTER_NPY_DECODER_H

#include "base/text.h"
#include "source/raster/image.h"

/* The width and the height that the header declares. */
bool mask_npy_size(struct text file, uint64_t size[2], struct error *error);

/* For a size within the limits. The image is in the arena and points into `file`; NULL on failure.
 */
const struct mask_image *mask_npy_open(struct text file, const struct resources *resources,
                                       struct error *error);

#endif
