/* One operation of a tape over a batch of values, as a vectorised loop. */
#ifndef SERVER_CPU_APPLY_H
#define SERVER_CPU_APPLY_H

#include "cpu/bessel.h"
#include "radial/ops.h"

/* `out` may be any of the operands. */
struct operands {
    const double *a, *b, *c;
    double *out;
    size_t count;
};

/* op_apply() for each value. `bessel` has the orders 0 and 1; `spare` is a batch of scratch. */
void apply_op(enum op op, struct operands in, const struct scene *scene,
              const struct bessel *bessel, double *spare);

#endif
