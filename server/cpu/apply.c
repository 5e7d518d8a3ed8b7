#include "cpu/apply.h"

#include <stdalign.h>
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

/* The stages of laguerre(), each over the batch. */
VECTORISED
static void apply_laguerre(const struct operands in, double *current)
{
    const int degree = (int)in.a[0];
    alignas(64) double previous[BATCH];
    FOR_EACH (i, in.count) {
        current[i] = laguerre_first(in.b[i], in.c[i]);
        previous[i] = 0;
    }
    for (int k = 0; k < degree; k++)
        FOR_EACH (i, in.count) {
            const double next = laguerre_next(k, in.b[i], in.c[i], current[i], previous[i]);
            previous[i] = current[i];
            current[i] = next;
        }
    memcpy(in.out, current, in.count * sizeof *current);
}

/* The stages of zernike(), each over the batch. */
VECTORISED
static void apply_zernike(const struct operands in, double *real)
{
    const struct zernike_term term = zernike_term_at((int)in.a[0]);
    const double *const x = in.b, *const y = in.c;
    const double beta = term.frequency;
    alignas(64) double previous[BATCH];
    alignas(64) double imaginary[BATCH];
    FOR_EACH (i, in.count) {
        real[i] = previous[i] = 1;
        imaginary[i] = 0;
    }
    if (term.degree > 0)
        FOR_EACH (i, in.count)
            real[i] = jacobi_first(beta, x[i] * x[i] + y[i] * y[i]);
    for (int k = 2; k <= term.degree; k++)
        FOR_EACH (i, in.count) {
            const double next =
                jacobi_next(k, beta, x[i] * x[i] + y[i] * y[i], real[i], previous[i]);
            previous[i] = real[i];
            real[i] = next;
        }
    for (int k = 0; k < term.frequency; k++)
        FOR_EACH (i, in.count)
            multiply_complex(&real[i], &imaginary[i], x[i], y[i]);
    memcpy(in.out, term.is_sine ? imaginary : real, in.count * sizeof *real);
}

/* The circle crosses few pixels, and only those take the scalar code. */
VECTORISED
static void apply_disc(const struct operands in, const struct cell cell, double *share)
{
    FOR_EACH (i, in.count)
        share[i] = disc_share_if_whole(cell, in.a[i], in.b[i], in.c[i]);
    int64_t crossed = 0;
    for (size_t i = 0; i < in.count; i++)
        crossed += share[i] == DISC_CROSSES_CELL;
    for (size_t i = 0; crossed > 0; i++) {
        if (share[i] == DISC_CROSSES_CELL) {
            share[i] = disc_share_of_crossed(cell, in.a[i], in.b[i], in.c[i]);
            crossed--;
        }
    }
    memcpy(in.out, share, in.count * sizeof *share);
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
    else if (op == OP_LAGUERRE)
        apply_laguerre(in, spare);
    else if (op == OP_ZERNIKE)
        apply_zernike(in, spare);
    else if (op == OP_DISC)
        apply_disc(in, cell_of(scene), spare);
    else if (op == OP_J0 || op == OP_J1 || op == OP_JINC)
        apply_bessel(op, in, bessel, spare);
    else if (op != OP_MOD || !apply_quick_modulo(in))
        apply_plainly(op, in, scene);
}
