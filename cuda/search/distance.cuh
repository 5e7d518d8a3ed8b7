/* Finds the nearest place on a source for a grid of samples, which the field kernel then reads. */
#ifndef CUDA_SEARCH_DISTANCE_CUH
#define CUDA_SEARCH_DISTANCE_CUH

#include "context.cuh"

constexpr uint32_t DISTANCE_MAX_SAMPLES = 1 << 22;

/* Queues the kernels that fill `found`, which lasts until the next call. `band` has device
 * pointers, and the grid has at most DISTANCE_MAX_SAMPLES. */
bool queue_distances(cuda_context *context, const scene &band, sample_axis columns,
                     sample_axis rows, distances *found, error *error);

/* Searches the loaded job's whole window into `context->found`, for all its passes. That stays
 * empty if the window is too large for it, or the GPU too full. */
bool search_window(cuda_context *context, error *error);

#endif
