/* The distance to points and shapes on the CPU, a patch at a time. */
#ifndef SERVER_CPU_SEARCH_NEAREST_H
#define SERVER_CPU_SEARCH_NEAREST_H

#include "cpu/batch.h"
#include "radial/cancel.h"

enum { LIST_SITES = 256 };

struct site_list {
    uint32_t count;
    uint32_t sites[LIST_SITES];
};

/* Finds the offsets, `index` and `second2` of the batch's samples, which are the patch's. Returns
 * false if the job was cancelled. A strip's patches must come in order, from the window's left edge
 * and the first sample across, since they hand on sites in `shared`. */
bool find_nearest(const struct scene *scene, const struct patch *patch, struct site_list *shared,
                  const struct cancel_token *cancel, struct sample_batch *batch);

/* For a patch as wide as the window, fills a row of `bits` for each of its rows: see inside.h. */
void find_inside(const struct scene *scene, const struct patch *strip, uint32_t *bits);

/* Sets the `sign` of the batch's samples, for a patch within that strip. */
void read_inside(const struct scene *scene, const uint32_t *bits, const struct patch *patch,
                 struct sample_batch *batch);

#endif
