/* A multi-channel field on the GPU, for draw_band(). */
#ifndef CUDA_EVAL_MSDF_CUH
#define CUDA_EVAL_MSDF_CUH

#include "context.cuh"

struct field_arguments;

/* Queues the drawing of `field.band`, for each of the pass's frames. */
bool draw_msdf(cuda_context *context, const pass *pass, const field_arguments &field, error *error);

#endif
