/* The sign of the distance to a shape on the CPU, by the scanline rule of radial/inside.h. */
#ifndef SERVER_CPU_SEARCH_INSIDE_H
#define SERVER_CPU_SEARCH_INSIDE_H

#include "cpu/batch.h"

/* Fills a row of `bits`, as wide as the window, for each row of `strip`. */
void find_inside(const struct scene *scene, const struct patch *strip, uint32_t *bits);

/* Sets the `sign` of the batch's samples that are inside, for a patch within that strip. */
void read_inside(const struct scene *scene, const uint32_t *bits, const struct patch *patch,
                 struct sample_batch *batch);

#endif
