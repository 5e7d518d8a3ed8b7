/* Draws bands of a frame into device memory. */
#ifndef CUDA_FIELD_CUH
#define CUDA_FIELD_CUH

#include "context.cuh"

/* Queues the drawing of `rows` rows from `top`, with no gaps between them, into `context->pixels`.
 * A heavy band is drawn piece by piece, with a wait and a look at the cancel token after each. */
bool draw_band(context *context, const pass *pass, uint32_t top, uint32_t rows, error *error);

/* Fails if the program holds no code that this GPU can run. */
cudaError_t probe_field_kernel();

#endif
