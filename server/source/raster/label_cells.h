/* Places a label image on a canvas, as the cells and runs that radial/mask.h describes. */
#ifndef SERVER_SOURCE_RASTER_LABEL_CELLS_H
#define SERVER_SOURCE_RASTER_LABEL_CELLS_H

#include "source/raster/labels.h"
#include "source/raster/mask_cells.h"

/* The result is in the arena, and does not point into `data`. */
bool labels_place(const struct labels_data *data, struct mask_outline_options options,
                  const struct placement *placement, const struct resources *resources,
                  struct mask *mask, struct error *error);

#endif
