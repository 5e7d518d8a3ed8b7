/* The CUDA back end's three passes over a frame, as backend.h describes them. */
#ifndef CUDA_PASSES_CUH
#define CUDA_PASSES_CUH

#include "context.cuh"

bool cuda_measure(cuda_context *context, const pass *pass, stats *stats, error *error);
bool cuda_draw(cuda_context *context, const pass *pass, const image_view *view, error *error);
bool cuda_encode(cuda_context *context, const pass *pass, chunk_run *run, file *file, error *error);

/* Waits for what was queued, whether or not all of it could be. The first error is the one told. */
inline bool finish_after(bool queued, cuda_context *context, error *error)
{
    struct error later;
    return finish(context, queued ? error : &later) && queued;
}

#endif
