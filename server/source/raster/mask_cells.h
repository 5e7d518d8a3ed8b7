/* Makes the bits of a mask's pixels into the cells that radial/mask.h describes. */
#ifndef SERVER_SOURCE_RASTER_MASK_CELLS_H
#define SERVER_SOURCE_RASTER_MASK_CELLS_H

#include "radial/mask.h"

/* Fills in the frame, the tree, and how far each kind goes on. Only the bits of the mask's own
 * pixels are read. Returns how many of those are inside, after `invert`. */
uint64_t mask_cells_complete(const struct mask *mask, struct mask_cell *cells, bool closed,
                             bool invert);

#endif
