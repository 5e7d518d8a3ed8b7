/* A multi-channel field on the CPU, a strip at a time. */
#ifndef SERVER_CPU_SEARCH_MSDF_H
#define SERVER_CPU_SEARCH_MSDF_H

#include "cpu/search/nearest.h"
#include "radial/msdf/correction.h"

/* The taller a strip is, the less of it is rim. */
enum { MSDF_STRIP_ROWS = 32 };

/* A strip is cut into tiles of at most this size, with their rims. */
enum { MSDF_TILE_COLUMNS = 144, MSDF_TILE_ROWS = MSDF_STRIP_ROWS + 2 * MSDF_RIM };

/* One thread's. */
struct msdf_scratch {
    struct nearest_scratch nearest;
    struct sample_batch batch;
    struct texel texels[MSDF_TILE_COLUMNS * MSDF_TILE_ROWS];
    uint32_t inside[(JOB_MAX_SIDE / 32 + 1) * MSDF_TILE_ROWS];
};

/* Writes the values of up to MSDF_STRIP_ROWS rows of the window, from `top` on, pixel by pixel.
 * Returns false if the job was cancelled. */
bool msdf_evaluate(const struct scene *scene, uint32_t top, uint32_t rows,
                   struct msdf_scratch *scratch, const struct cancel_token *cancel, double *values);

#endif
