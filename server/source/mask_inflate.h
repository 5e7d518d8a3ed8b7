/* Decodes a PNG file's pixels all at once, several times as fast as libpng does by rows. */
#ifndef SERVER_SOURCE_MASK_INFLATE_H
#define SERVER_SOURCE_MASK_INFLATE_H

#include "base/resources.h"
#include "base/text.h"

/* `chunks` start with the first IDAT of a file that is not interlaced. Returns the rows in the
 * arena, each after one spare byte. Returns NULL, for libpng to read the file or find its fault, if
 * it is large or in any way amiss, if memory is short, or if the job is stopped. */
uint8_t *mask_inflate(struct text chunks, size_t row_bytes, uint32_t height, uint32_t pixel_bytes,
                      const struct resources *resources);

#endif
