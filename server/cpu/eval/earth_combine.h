/* combine=sum, max and min for points on the Earth. */
#ifndef SERVER_CPU_EVAL_EARTH_COMBINE_H
#define SERVER_CPU_EVAL_EARTH_COMBINE_H

#include "cpu/eval/interpreter.h"
#include "radial/cancel.h"

/* As combine_points(). */
bool combine_points_on_earth(struct interpreter *interpreter, const struct scene *scene,
                             const struct patch *patch, const struct cancel_token *cancel,
                             struct sample_batch *batch, double *results);

#endif
