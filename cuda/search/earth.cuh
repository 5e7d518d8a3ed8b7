/* The distance to a source on the Earth, for queue_distances(). */
#ifndef CUDA_SEARCH_EARTH_CUH
#define CUDA_SEARCH_EARTH_CUH

#include "context.cuh"

/* Queues the kernels that fill `found`. `inside_dev` is scratch of a bit for each sample. */
bool queue_earth_distances(cuda_context *context, const scene &band, sample_axis columns,
                           sample_axis rows, const distances &found, uint32_t *inside_dev,
                           error *error);

#endif
