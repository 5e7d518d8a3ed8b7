/* The search of radial/labels.h on the CPU, a row of samples at a time. */
#ifndef SERVER_CPU_SEARCH_LABELS_H
#define SERVER_CPU_SEARCH_LABELS_H

#include "cpu/batch.h"
#include "radial/labels.h"

/* A row is first answered at every so many pixels, and the rest lie between those anchors. */
enum { LABEL_ANCHOR_STEP = 128, LABEL_MAX_OFFSET = 2200 };

/* One thread's scratch. A narrow window touches little of it. */
struct label_scratch {
    struct label_row row;
    struct label_answer anchors[JOB_MAX_SIDE / LABEL_ANCHOR_STEP + 2];
    struct label_columns columns;
    float dy2[MASK_MAX_SIDE + 1], other_dy2[MASK_MAX_SIDE + 1]; /* their squares */
    bool takes_blocks;
    float dx2[2 * LABEL_MAX_OFFSET]; /* by how far a sample is right of a column, plus
                                        LABEL_MAX_OFFSET */
};

/* `row` is a patch of one row, as wide as the window. */
void labels_prepare_row(struct label_scratch *scratch, const struct scene *scene,
                        const struct patch *row);

/* Sets `index` and `second2` for a patch of that row, which starts at a multiple of the anchors'
 * step. */
void labels_find(const struct label_scratch *scratch, const struct scene *scene,
                 const struct patch *patch, struct sample_batch *batch);

#endif
