/* exp() and atan2() over vectors, within 2 units of the last place. libmvec's look up tables, and
 * take two to three times as long. `count` is at most BATCH, and `out` is none of the arguments. */
#ifndef SERVER_CPU_EVAL_ELEMENTARY_H
#define SERVER_CPU_EVAL_ELEMENTARY_H

#include "radial/portable.h"

/* Exact at 0. */
void exp_evaluate(const double *x, size_t count, double *out);

/* Correctly rounded on the axes and the diagonals. For a positive x, the angle of -x is exactly
 * M_PI less that of x, with the sign of y. */
void atan2_evaluate(const double *y, const double *x, size_t count, double *out);

#endif
