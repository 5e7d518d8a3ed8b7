/* Draws bands of a frame into device memory. */
#ifndef CUDA_EVAL_FIELD_CUH
#define CUDA_EVAL_FIELD_CUH

#include "context.cuh"

/* Queues the drawing of `rows` rows from `top` of each of the pass's frames, with no gaps between
 * them, into `context->pixels`. A heavy band takes several launches, with a wait after each. */
bool draw_band(cuda_context *context, const pass *pass, uint32_t top, uint32_t rows, error *error);

/* Fails if the program holds no code that this GPU can run. */
cudaError_t probe_field_kernel();

#endif
