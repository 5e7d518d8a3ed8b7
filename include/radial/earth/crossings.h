/* Which samples of a row on the Earth are inside a shape. A row is a parallel and edges are
 * straight in longitude and latitude, so this is the method of inside.h, once for each time that
 * the canvas goes round the Earth. */
#ifndef RADIAL_EARTH_CROSSINGS_H
#define RADIAL_EARTH_CROSSINGS_H

#include "radial/earth/earth.h"
#include "radial/inside.h"
#include "radial/lanes.h"

HOST_DEVICE uint32_t band_at(const double *souths, uint32_t count, double latitude)
{
    uint32_t band = 0;
    for (; count > 1; count -= count / 2)
        band += souths[band + count / 2] <= latitude ? count / 2 : 0;
    return band;
}

HOST_DEVICE void flip_bit(uint32_t *words, uint32_t bit)
{
#ifdef __CUDA_ARCH__
    atomicXor(&words[bit / 32], 1U << bit % 32);
#else
    words[bit / 32] ^= 1U << bit % 32;
#endif
}

/* Fills inside_words() words for the samples `columns` at a latitude. A warp's lanes share it. */
HOST_DEVICE void find_inside_parallel(const struct earth_rings *rings,
                                      const struct earth_grid *grid,
                                      const struct sample_axis *columns, double latitude,
                                      uint32_t *words)
{
    for (uint32_t i = lane_index(); i < inside_words(columns); i += LANES)
        words[i] = 0;
    if (rings->edge_count == 0)
        return;
    lanes_sync();

    /* Every turn has an even number of crossings, so those that miss the window are left out. */
    const double west = grid->west, step = grid->pixel_degrees;
    const int first_turn = (int)floor((west + columns->first * step + 179) / 360);
    const int last_turn = (int)floor((west + (columns->first + columns->count) * step + 181) / 360);
    /* A pole is as the ground just beside it is. */
    const double y = MAX(2 * SEAM_DEGREES - 90, MIN(latitude, 90 - 2 * SEAM_DEGREES));
    const uint32_t band = band_at(rings->souths, rings->band_count, y);
    for (uint32_t k = rings->starts[band] + lane_index(); k < rings->starts[band + 1]; k += LANES) {
        const struct segment edge = rings->edges[rings->entries[k]];
        const struct point from = edge.from, to = edge.to;
        if ((from.y <= y) == (to.y <= y))
            continue;
        const double x = from.x + (y - from.y) / (to.y - from.y) * (to.x - from.x);
        for (int turn = first_turn; turn <= last_turn; turn++) {
            const uint32_t bit = first_sample_past(columns, (x + 360.0 * turn - west) / step - 0.5);
            if (bit < sample_count(columns))
                flip_bit(words, bit);
        }
    }
    lanes_sync();
    if (lane_index() == 0)
        accumulate_flips(words, inside_words(columns));
}

#endif
