/* The distance to a source on the Earth on the CPU, a patch at a time. */
#ifndef SERVER_CPU_SEARCH_EARTH_H
#define SERVER_CPU_SEARCH_EARTH_H

#include "cpu/batch.h"
#include "radial/cancel.h"

/* The meridians and parallels of a patch's samples, which are adjacent. */
struct patch_grid {
    const struct meridian *meridians;
    const struct parallel *parallels;
};

HOST_DEVICE struct patch_grid patch_grid_of(const struct scene *scene, const struct patch *patch)
{
    const struct earth_grid *const grid = &scene->source.grid;
    return (struct patch_grid){meridian_at(grid, patch_x(scene, patch, 0)),
                               parallel_at(grid, patch_y(scene, patch, 0))};
}

/* Fills `bits` as find_inside() does. */
void find_inside_on_earth(const struct scene *scene, const struct patch *strip, uint32_t *bits);

/* Finds what find_nearest() does, for a patch of adjacent samples. */
bool find_nearest_on_earth(const struct scene *scene, const struct patch *patch,
                           const struct cancel_token *cancel, struct sample_batch *batch);

/* Makes the patch's `results` NaN in the rows that lie beyond a pole. */
void blank_beyond_poles(const struct scene *scene, const struct patch *patch, double *results);

#endif
