/* The distance transform of a mask on the GPU. */
#ifndef CUDA_SEARCH_MASK_CUH
#define CUDA_SEARCH_MASK_CUH

#include "context.cuh"
#include "radial/mask.h"

/* How much `scratch_dev` a grid of so many samples needs. */
size_t mask_scratch_bytes(uint32_t columns, uint32_t rows);

/* Queues the kernels that give each of the first `columns` by `rows` samples of `grid` its
 * mask_nearest_at(), row by row without gaps. The grid's cells are in device memory. */
bool queue_mask_transform(cuda_context *context, const mask_grid &grid, uint32_t columns,
                          uint32_t rows, uint8_t *scratch_dev, double2 *offsets_dev,
                          int32_t *inside_dev, error *error);

#endif
