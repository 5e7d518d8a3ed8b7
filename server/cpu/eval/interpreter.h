/* Runs a tape over a batch of samples, so that each step is one vectorised loop. */
#ifndef SERVER_CPU_EVAL_INTERPRETER_H
#define SERVER_CPU_EVAL_INTERPRETER_H

#include "cpu/batch.h"
#include "cpu/eval/bessel.h"

/* One thread's scratch. Only `bessel` needs a value. */
struct interpreter {
    const struct bessel *bessel; /* of orders 0 and 1 */
    alignas(64) double buffers[TAPE_MAX_SLOTS + 2][BATCH];
    struct sample_batch retried;
    alignas(64) double retried_results[TAPE_MAX_RESULTS * BATCH];
};

/* sample_value() for each sample. Result `c` of sample `i` goes to `results[c * BATCH + i]`. The
 * batch is padded to a multiple of BATCH_STEP first, and so are the results. `may_be_zero` is false
 * where the caller knows that no sample has r = 0. */
void interpret(struct interpreter *interpreter, const struct scene *scene,
               struct sample_batch *batch, bool may_be_zero, double *results);

#endif
