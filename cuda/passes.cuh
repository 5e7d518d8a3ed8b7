/* The CUDA back end's three passes over a frame, as backend.h describes them. */
#ifndef CUDA_PASSES_CUH
#define CUDA_PASSES_CUH

#include "station.cuh"

bool cuda_tally(station *station, const pass *pass, tally *tally, error *error);
bool cuda_draw(station *station, const pass *pass, const sheet *sheet, error *error);
bool cuda_encode(station *station, const pass *pass, chunk_run *run, file *file, error *error);

/* Waits for what was queued, whether or not all of it could be. The first error is the one told. */
inline bool finish_after(bool queued, station *station, error *error)
{
    struct error later;
    return finish(station, queued ? error : &later) && queued;
}

#endif
