#include "cpu/apply.h"

#include <string.h>

#include "base/simd.h"
#include "cpu/libmvec.h"

VECTORISED
static void apply_plainly(enum op op, const struct operands in, const struct scene *scene)
{
    switch (op) {
#define OP_CASE(name, arity, reads, cost, kernel, ...)                                             \
    case OP_##name:                                                                                \
        FOR_EACH (i, in.count) {                                                                   \
            __attribute__((unused)) const double a = in.a[i], b = in.b[i], c = in.c[i];            \
            in.out[i] = OP_MEANING(__VA_ARGS__, );                                                 \
        }                                                                                          \
        break;
        COMPUTED_OPS(OP_CASE)
#undef OP_CASE
    default:
        break;
    }
}

/* libmvec takes an argument that underflows aside, to slow scalar code, and most of a narrow
 * Gaussian does. */
VECTORISED
static void apply_exp(const struct operands in, double *spare)
{
    const double underflow = -746;
    FOR_EACH (i, in.count)
        spare[i] = in.a[i] < underflow ? 0 : in.a[i];
    FOR_EACH (i, in.count)
        spare[i] = exp(spare[i]);
    FOR_EACH (i, in.count)
        in.out[i] = in.a[i] < underflow ? 0 : spare[i];
}

/* The multiplications of power_whole(), each over the batch. */
VECTORISED
static void apply_power_whole(const struct operands in, double *base)
{
    const int exponent = (int)in.b[0];
    FOR_EACH (i, in.count) {
        base[i] = in.a[i];
        in.out[i] = 1;
    }
    for (int rest = exponent < 0 ? -exponent : exponent; rest != 0; rest >>= 1) {
        if (rest & 1)
            FOR_EACH (i, in.count)
                in.out[i] *= base[i];
        if (rest > 1)
            FOR_EACH (i, in.count)
                base[i] *= base[i];
    }
    if (exponent < 0)
        FOR_EACH (i, in.count)
            in.out[i] = 1 / in.out[i];
}

/* Returns false, having done nothing, if any pair needs fmod(). */
VECTORISED
static bool apply_quick_modulo(const struct operands in)
{
    int64_t slow = 0;
    for (size_t i = 0; i < in.count; i++)
        slow |= modulo_is_quick(in.a[i], in.b[i]) ? 0 : 1;
    if (slow)
        return false;
    FOR_EACH (i, in.count)
        in.out[i] = quick_modulo(in.a[i], in.b[i]);
    return true;
}

VECTORISED
static void apply_bessel(enum op op, const struct operands in, const struct bessel *bessel,
                         double *j)
{
    bessel_evaluate(&bessel[op != OP_J0], in.a, in.count, j);
    if (op == OP_JINC)
        FOR_EACH (i, in.count)
            in.out[i] = jinc_from_j1(j[i], in.a[i]);
    else
        memcpy(in.out, j, in.count * sizeof *j);
}

void apply_op(enum op op, const struct operands in, const struct scene *scene,
              const struct bessel *bessel, double *spare)
{
    if (op == OP_EXP)
        apply_exp(in, spare);
    else if (op == OP_POWER_WHOLE)
        apply_power_whole(in, spare);
    else if (op == OP_J0 || op == OP_J1 || op == OP_JINC)
        apply_bessel(op, in, bessel, spare);
    else if (op != OP_MOD || !apply_quick_modulo(in))
        apply_plainly(op, in, scene);
}
