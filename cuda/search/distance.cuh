/* Finds the nearest place on a source for a grid of samples, which the field kernel then reads. */
#ifndef CUDA_SEARCH_DISTANCE_CUH
#define CUDA_SEARCH_DISTANCE_CUH

#include "context.cuh"
#include "radial/sample.h"

constexpr uint32_t DISTANCE_MAX_SAMPLES = 1 << 22;

/* An entry for each sample, row by row. */
struct distances {
    uint32_t columns;
    double2 *offsets_dev;
    int32_t *tags_dev;   /* for points the index, or -1; otherwise 1 inside and 0 outside */
    double *second2_dev; /* null unless the tape reads it */
};

__device__ __forceinline__ void read_distance(const distances &found, source_kind kind,
                                              uint32_t column, uint32_t row, sample &at)
{
    const uint32_t entry = row * found.columns + column;
    const double2 offset = found.offsets_dev[entry];
    const int32_t tag = found.tags_dev[entry];
    at.dx = offset.x;
    at.dy = offset.y;
    at.sign = kind != SOURCE_POINTS && tag != 0 ? -1 : 1;
    at.index = tag >= 0 ? tag : NAN;
    at.second2 = found.second2_dev != nullptr ? found.second2_dev[entry] : INFINITY;
}

/* Queues the kernels that fill `found`, which lasts until the next call. `band` has device
 * pointers, and the grid has at most DISTANCE_MAX_SAMPLES. */
bool queue_distances(cuda_context *context, const scene &band, sample_axis columns,
                     sample_axis rows, distances *found, error *error);

#endif
