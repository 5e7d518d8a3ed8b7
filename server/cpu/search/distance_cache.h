/* What the search found for every sample of the window, kept for all the passes of a job. */
#ifndef SERVER_CPU_SEARCH_DISTANCE_CACHE_H
#define SERVER_CPU_SEARCH_DISTANCE_CACHE_H

#include "cpu/batch.h"

struct distance_cache {
    double *values; /* distance_cache_bytes() of them; NULL where the job keeps none */
    bool is_filled; /* until then patches are searched and written, and afterwards only read */
};

/* 0 where searching again for each of the `passes` is as quick. */
size_t distance_cache_bytes(const struct scene *scene, uint32_t passes);

/* Copies the patch's distances into the batch if the cache is filled, and otherwise from it.
 * Threads may do so at once, for different patches. */
void distance_cache_exchange(const struct distance_cache *cache, const struct scene *scene,
                             const struct patch *patch, struct sample_batch *batch);

#endif
