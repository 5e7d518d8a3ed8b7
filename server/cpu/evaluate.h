/* The values of a strip of pixels, which is cut into patches that each fill a batch. */
#ifndef SERVER_CPU_EVALUATE_H
#define SERVER_CPU_EVALUATE_H

#include "cpu/eval/interpreter.h"
#include "cpu/search/distance_cache.h"
#include "cpu/search/labels.h"
#include "cpu/search/mask.h"
#include "cpu/search/msdf.h"
#include "cpu/search/nearest.h"
#include "radial/cancel.h"

enum { STRIP_MAX_PIXELS = 2 * (JOB_MAX_SIDE + 1) };

/* One thread's scratch. Pages that a job does not need are never touched. */
struct evaluator {
    struct interpreter interpreter;
    struct sample_batch batch;
    alignas(64) double results[TAPE_MAX_RESULTS * BATCH];
    alignas(64) double values[TAPE_MAX_RESULTS * STRIP_MAX_PIXELS + BATCH_STEP];
    uint32_t inside[STRIP_MAX_PIXELS * JOB_MAX_SAMPLES / 32 + PATCH_ROWS];
    union {
        struct nearest_scratch nearest;
        struct mask_envelope envelope;
        struct msdf_scratch msdf;
    };
    struct label_scratch labels;
};

/* Rows that are evaluated together, placed by the entries of the frame's folds. With a source
 * nothing is folded, and a strip is as wide as the window. */
struct strip {
    const struct scene *scene;
    const struct cancel_token *cancel;
    const struct distance_cache *cache; /* while it is being filled, no tape is run */
    const double *offsets;              /* from the centre, of each entry of the columns' fold */
    const struct fold *row_fold;
    uint32_t left, top, columns, rows;
};

/* The most rows that a strip of so many columns may have. */
uint32_t strip_max_rows(const struct scene *scene, uint32_t columns);

/* Leaves what pixel_value() gives in `evaluator->values`, pixel by pixel and row by row, with no
 * gaps. Returns false if the job was cancelled. */
bool evaluate_strip(struct evaluator *evaluator, const struct strip *strip);

#endif
