/* Converts rows of values to pixels. */
#ifndef SERVER_CPU_PIXELS_PAINT_H
#define SERVER_CPU_PIXELS_PAINT_H

#include "radial/scene.h"

/* shade() for the values of `count` pixels. For dither, they are the first pixels of `row`. */
void paint_values(const struct scene *scene, const double *values, size_t count, uint32_t row,
                  uint8_t *pixels);

#endif
