/* Runs a tape over a batch of points, so that each step is one vectorised loop. */
#ifndef SERVER_CPU_EVALUATE_H
#define SERVER_CPU_EVALUATE_H

#include <stdalign.h>

#include "base/simd.h"
#include "cpu/bessel.h"
#include "radial/cancel.h"
#include "radial/scene.h"

/* One thread's scratch. Only the first two members need a value. */
struct evaluator {
    const struct bessel *bessel; /* of orders 0 and 1 */
    const struct cancel_token *cancel;
    alignas(64) double constants[3][BATCH];
    alignas(64) double spare[BATCH];
    alignas(64) double slots[TAPE_MAX_SLOTS + 1][BATCH];
};

/* Writes to `values` what pixel_value() gives at `count` points of a row. Both arrays are padded by
 * BATCH_STEP. Returns false if the job was stopped. */
bool evaluate_row(struct evaluator *evaluator, const struct scene *scene, const double *dx,
                  size_t count, double dy, double *values);

#endif
