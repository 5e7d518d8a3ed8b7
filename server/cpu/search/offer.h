/* The last step of a search on the CPU: samples try each of their candidates, over vectors. */
#ifndef SERVER_CPU_SEARCH_OFFER_H
#define SERVER_CPU_SEARCH_OFFER_H

#include "cpu/batch.h"
#include "cpu/search/candidates.h"
#include "radial/cancel.h"

/* A block of samples stays in registers while it tries a list. */
enum { BLOCK_COLUMNS = 8, BLOCK_ROWS = 4, BLOCK_SAMPLES = BLOCK_COLUMNS * BLOCK_ROWS };

/* The search for one patch. */
struct finder {
    const struct scene *scene;
    const struct cancel_token *cancel;
    struct candidate_scratch *scratch;
    struct sample_batch *batch;
    uint32_t columns;                                          /* of the patch */
    alignas(64) double xs[PATCH_COLUMNS], ys[TALL_PATCH_ROWS]; /* where its samples lie */
};

/* A rectangle of the patch's samples. */
struct subpatch {
    uint32_t left, top, columns, rows;
};

HOST_DEVICE void store_nearest(struct sample_batch *batch, size_t i, struct nearest best,
                               bool second)
{
    batch->dx[i] = best.offset.x, batch->dy[i] = best.offset.y, batch->index[i] = best.index;
    if (second)
        batch->second2[i] = best.second2;
}

/* Gives each sample of `part` the nearest site of `list`. */
void offer_list(const struct finder *finder, struct subpatch part, struct candidates list);

#endif
