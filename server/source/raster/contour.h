/* The contour of a mask at its threshold, by marching squares. It runs straight between the places
 * where the levels, taken linearly between neighbouring pixel centres, cross the threshold. */
#ifndef SERVER_SOURCE_RASTER_CONTOUR_H
#define SERVER_SOURCE_RASTER_CONTOUR_H

#include "base/array.h"
#include "source/outline.h"
#include "source/raster/pixels.h"

/* The part of the contour between the outermost pixel centres, and what is needed to carry it on to
 * the frame. Pixel centres are at whole coordinates. */
struct contour {
    uint32_t width, height, rows_added;
    double threshold;
    bool invert;
    double beyond; /* the level outside a closed border */
    /* Each has the higher levels on its left, as the image is seen. */
    ARRAY(struct segment) segments;
    double *first_row, *last_row, *first_column, *last_column; /* levels, in one allocation */
};

bool contour_start(struct contour *contour, const struct raster *raster, double threshold,
                   bool invert, struct error *error);

/* Takes each row's levels in turn. Fails with ERROR_TOO_LARGE for a contour that is too long. */
bool contour_add_row(struct contour *contour, const struct raster *raster, const double *levels,
                     struct error *error);

/* Takes the least and the greatest of all the levels. */
void contour_finish(struct contour *contour, double lowest, double highest, struct arena *arena);

void contour_free(struct contour *contour, struct arena *arena);

/* Gives the contour on a canvas, in the arena, with the inside on the right of each segment. They
 * come in no order, and there are none if nothing is measured to.
 */
bool contour_place(const struct contour *contour, bool closed, const struct placement *placement,
                   struct point pitch, struct arena *arena, struct outline *outline,
                   struct error *error);

#endif
