/* Sums, maxima and minima over points on the CPU, a patch at a time. */
#ifndef SERVER_CPU_EVAL_COMBINE_H
#define SERVER_CPU_EVAL_COMBINE_H

#include "cpu/eval/interpreter.h"
#include "radial/cancel.h"

/* Fills `results` as interpret() does, for the patch's samples. `batch` is scratch. Returns false
 * if the job was cancelled. */
bool combine_points(struct interpreter *interpreter, const struct scene *scene,
                    const struct patch *patch, const struct cancel_token *cancel,
                    struct sample_batch *batch, double *results);

#endif
