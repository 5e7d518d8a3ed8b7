/* The distance to points and shapes on the GPU, for queue_distances(). */
#ifndef CUDA_SEARCH_NEAREST_CUH
#define CUDA_SEARCH_NEAREST_CUH

#include "context.cuh"

/* Queues the kernels that fill `found`. `inside_dev` is scratch, for the rows of radial/inside.h.
 */
bool queue_nearest(cuda_context *context, const scene &band, sample_axis columns, sample_axis rows,
                   const distances &found, uint32_t *inside_dev, error *error);

/* Queues only the kernel that fills `inside_dev`, for a shape. */
bool queue_inside(cuda_context *context, const scene &band, sample_axis columns, sample_axis rows,
                  uint32_t *inside_dev, error *error);

#endif
