/* The search of radial/labels.h on the GPU. */
#ifndef CUDA_SEARCH_LABELS_CUH
#define CUDA_SEARCH_LABELS_CUH

#include "context.cuh"
#include "search/found.cuh"

/* Queues the kernels that fill `labels_dev` of `found`, and `second2_dev` if it has one. */
bool queue_labels(cuda_context *context, const scene &band, uint32_t rows, const distances &found,
                  error *error);

#endif
