/* One operation of a tape over a batch of values, as a vectorised loop. */
#ifndef SERVER_CPU_EVAL_APPLY_H
#define SERVER_CPU_EVAL_APPLY_H

#include "cpu/eval/bessel.h"
#include "radial/ops.h"

/* An operand has a value for each of the batch's samples, or is one constant. */
struct operand {
    const double *values; /* NULL for a constant */
    double constant;
};

/* The operand's values. Those of a constant are written to `buffer`. */
const double *operand_values(const struct operand *operand, size_t count, double *buffer);

/* A level does not show a value's last bit, so quicker functions serve. Floats keep the C
 * library's. */
static inline bool gives_levels(const struct scene *scene)
{
    return scene->shading.depth < 32;
}

/* op_apply() for `count` values, a multiple of BATCH_STEP. `out` is none of the operands. `bessel`
 * has the orders 0 and 1. */
void apply_op(enum op op, const struct operand operands[3], size_t count, const struct scene *scene,
              const struct bessel *bessel, double *out);

/* a * b + c in one loop, with both roundings. Of `a` and `b`, just `b` is a constant. */
void apply_multiply_add(const struct operand operands[3], size_t count, double *out);

#endif
