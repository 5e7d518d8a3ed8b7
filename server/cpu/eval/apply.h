/* One operation of a tape over a batch of values, as a vectorised loop. */
#ifndef SERVER_CPU_EVAL_APPLY_H
#define SERVER_CPU_EVAL_APPLY_H

#include "cpu/eval/bessel.h"
#include "radial/ops.h"

/* What is known of the values of a mirrored batch. */
enum symmetry {
    SYMMETRY_NONE,
    SYMMETRY_EVEN, /* they read the same backwards */
    SYMMETRY_X,    /* backwards they change sign, and in the second half they are positive */
};

/* An operand has a value for each of the batch's samples, or is one constant. */
struct operand {
    const double *values; /* NULL for a constant */
    double constant;
    enum symmetry symmetry;
};

/* The operand's values. Those of a constant are written to `buffer`. */
const double *operand_values(const struct operand *operand, size_t count, double *buffer);

/* op_apply() for `count` values, a multiple of BATCH_STEP. `out` is none of the operands. `bessel`
 * has the orders 0 and 1. Returns the symmetry of `out`. */
enum symmetry apply_op(enum op op, const struct operand operands[3], size_t count,
                       const struct scene *scene, const struct bessel *bessel, double *out);

#endif
