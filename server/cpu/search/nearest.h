/* The distance to points and shapes on the CPU, a patch at a time. */
#ifndef SERVER_CPU_SEARCH_NEAREST_H
#define SERVER_CPU_SEARCH_NEAREST_H

#include "cpu/batch.h"
#include "cpu/search/candidates.h"
#include "radial/cancel.h"

/* One thread's. */
struct nearest_scratch {
    struct candidate_scratch candidates;
    /* Where sites are sparse, one list serves the patches of a row up to the sample `shared_end`.
     */
    struct candidates shared;
    uint32_t shared_end;
    bool is_sparse;
};

/* Finds the offsets, `index` and `second2` of the batch's samples, which are the patch's, and sets
 * their `sign` to 1. Returns false if the job was cancelled. The patches hold adjacent samples, and
 * those of a row must come in order from the window's left edge. */
bool find_nearest(const struct scene *scene, const struct patch *patch,
                  struct nearest_scratch *scratch, const struct cancel_token *cancel,
                  struct sample_batch *batch);

#endif
