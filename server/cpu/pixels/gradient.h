/* The colours that a list of stops gives a batch of places. */
#ifndef SERVER_CPU_PIXELS_GRADIENT_H
#define SERVER_CPU_PIXELS_GRADIENT_H

#include "base/simd.h"
#include "radial/scene.h"

/* colour_at() for each place, with an array for each channel. A place may lie outside 0 to 1. */
void gradient_colours(const struct scene *scene, const double *places, size_t count,
                      double rgba[4][BATCH]);

#endif
