/* Copies the pixels of a symmetric frame to their mirror images. */
#ifndef SERVER_CPU_PIXELS_MIRROR_H
#define SERVER_CPU_PIXELS_MIRROR_H

#include "radial/scene.h"
#include "radial/store.h"

/* Spreads a fold's `entries`, of `size` bytes each, over a whole row of `count`. */
void mirror_row(const struct fold *fold, const void *entries, uint32_t size, uint32_t count,
                void *row);

enum { STRIP_ROWS = 32 };

/* For the `rows` rows from `top`, at most STRIP_ROWS, copies each pixel from column `top + rows` up
 * to column `end` to its mirror image in the diagonal. */
void mirror_in_diagonal(const struct image_view *view, uint32_t size, uint32_t top, uint32_t rows,
                        uint32_t end);

#endif
