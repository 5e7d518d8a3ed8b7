/* Converts rows of values to pixels, and copies pixels to their mirror images. */
#ifndef SERVER_CPU_PAINT_H
#define SERVER_CPU_PAINT_H

#include "radial/scene.h"
#include "radial/store.h"

/* shade() for the values of `count` pixels. For dither, they are the first pixels of `row`. */
void paint_values(const struct scene *scene, const double *values, size_t count, uint32_t row,
                  uint8_t *pixels);

/* Spreads a fold's `entries`, of `size` bytes each, over a whole row of `count`. */
void paint_unfolded(const struct fold *fold, const void *entries, uint32_t size, uint32_t count,
                    void *row);

enum { STRIP_ROWS = 32 };

/* For the `rows` rows from `top`, at most STRIP_ROWS, copies each pixel from column `top + rows` up
 * to column `end` to its mirror image in the diagonal. */
void paint_transposed(const struct image_view *view, uint32_t size, uint32_t top, uint32_t rows,
                      uint32_t end);

#endif
