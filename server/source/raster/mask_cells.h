/* Places a mask on a canvas, as the cells that radial/mask.h describes. */
#ifndef SERVER_SOURCE_RASTER_MASK_CELLS_H
#define SERVER_SOURCE_RASTER_MASK_CELLS_H

#include "radial/mask.h"
#include "source/raster/mask.h"
#include "source/view.h"

struct mask_outline_options {
    bool to_centres; /* needs a placement that keeps the mask's size */
    bool closed;     /* a margin closes the border too */
};

/* A mask of that size, with no cells yet. */
struct mask mask_on_canvas(uint32_t width, uint32_t height, struct mask_outline_options options,
                           const struct placement *placement);

/* Fills in the lengths of the vertical runs that leave each cell at the top and at the bottom. */
void mask_measure_runs(struct mask_cell *cells, size_t across, size_t down,
                       struct thread_pool *threads);

/* The cells are in the arena, and do not point into `data`. */
bool mask_place(const struct mask_data *data, struct mask_outline_options options,
                const struct placement *placement, const struct resources *resources,
                struct mask *mask, struct error *error);

#endif
