/* Below FAR_FROM, J(x) / x^order is smooth in x^2. From there on, J is a wave,
 *     M / sqrt(x) * sin(x - (2 order - 1) pi / 4 + P / x),
 * whose modulus M and phase P are smooth in 1 / x^2. */
#include "cpu/eval/bessel.h"

#include <math.h>
#include <stdalign.h>

#include "base/simd.h"
#include "cpu/eval/polynomial.h"
#include "radial/maths.h"

#define FAR_FROM 8.0

/* pi in two parts. The first has 27 bits, so that its multiples are exact up to FAR_TO. */
#define PI_HIGH 0x1.921fb54p+1
#define PI_LOW  0x1.10b4611a62633p-29
#define FAR_TO  0x1p24

/* The `i`th of `terms` Chebyshev nodes, as an angle. */
static long double node_angle(int i, int terms)
{
    return M_PIl * (i + 0.5L) / terms;
}

/* The polynomial through values at the Chebyshev nodes, by way of its Chebyshev series. */
static void interpolate(const long double *at_nodes, int terms, double *coefficients)
{
    long double sums[BESSEL_NEAR_TERMS] = {0};
    /* The coefficients of Chebyshev's T(k) and T(k - 1), where T(-1) is T(1). */
    long double current[BESSEL_NEAR_TERMS] = {1};
    long double previous[BESSEL_NEAR_TERMS] = {0, 1};
    for (int k = 0; k < terms; k++) {
        long double weight = 0;
        for (int i = 0; i < terms; i++)
            weight += at_nodes[i] * cosl(k * node_angle(i, terms)) * (k == 0 ? 1 : 2) / terms;
        for (int power = terms - 1; power >= 0; power--) {
            sums[power] += weight * current[power];
            const long double next = (power > 0 ? 2 * current[power - 1] : 0) - previous[power];
            previous[power] = current[power];
            current[power] = next;
        }
    }
    for (int power = 0; power < terms; power++)
        coefficients[power] = (double)sums[power];
}

/* Each polynomial is in 2 s^2 - 1, for s = x / FAR_FROM or its inverse. At a node, s is the cosine
 * of half the angle. */
void bessel_fit(struct bessel *bessel, int order)
{
    bessel->order = order;
    long double near[BESSEL_NEAR_TERMS];
    for (int i = 0; i < BESSEL_NEAR_TERMS; i++) {
        const long double x = FAR_FROM * cosl(node_angle(i, BESSEL_NEAR_TERMS) / 2);
        near[i] = jnl(order, x) / (order == 1 ? x : 1);
    }
    interpolate(near, BESSEL_NEAR_TERMS, bessel->near);

    long double modulus[BESSEL_FAR_TERMS];
    long double phase[BESSEL_FAR_TERMS];
    for (int i = 0; i < BESSEL_FAR_TERMS; i++) {
        const long double x = FAR_FROM / cosl(node_angle(i, BESSEL_FAR_TERMS) / 2);
        const long double angle = atan2l(jnl(order, x), -ynl(order, x));
        modulus[i] = sqrtl(x) * hypotl(jnl(order, x), ynl(order, x));
        phase[i] = x * remainderl(angle - x + (2 * order - 1) * M_PI_4l, 2 * M_PIl);
    }
    interpolate(modulus, BESSEL_FAR_TERMS, bessel->modulus);
    interpolate(phase, BESSEL_FAR_TERMS, bessel->phase);
}

/* Taylor's series, for an angle of at most a little over pi/2. */
HOST_DEVICE double small_sine(double angle)
{
    /* clang-format off */
    static const double series[] = {
        1, -1 / 6.0, 1 / 120.0, -1 / 5040.0, 1 / 362880.0, -1 / 39916800.0, 1 / 6227020800.0,
        -1 / 1307674368000.0, 1 / 355687428096000.0, -1 / 121645100408832000.0,
    };
    /* clang-format on */
    return angle * polynomial(series, COUNT_OF(series), angle * angle);
}

/* In two loops, each short enough for the processor to overlap several of its passes. */
VECTORISED
static void evaluate_far(const struct bessel *bessel, bool as_jinc, const double *x, size_t count,
                         double *out)
{
    const struct bessel fit = *bessel;
    const double odd = truth(fit.order == 1 && !as_jinc), over_x = truth(as_jinc);
    const double lag = (2 * fit.order - 1) / 4.0;
    alignas(64) double angle[BATCH];
    FOR_EACH (i, count) {
        const double size = fabs(x[i]);
        const double inverse = 1 / size;
        const double z = 2 * FAR_FROM * FAR_FROM * inverse * inverse - 1;
        const double half_turns = floor(size * M_1_PI + (0.5 - lag));
        const double rest = size - (half_turns + lag) * PI_HIGH - (half_turns + lag) * PI_LOW;
        angle[i] = rest + polynomial(fit.phase, BESSEL_FAR_TERMS, z) * inverse;
        const double sign = 1 - 2 * (half_turns - 2 * floor(half_turns / 2));
        const double scale = 2 * over_x * inverse + (1 - over_x);
        out[i] = sign * scale * polynomial(fit.modulus, BESSEL_FAR_TERMS, z) * sqrt(inverse);
    }
    FOR_EACH (i, count) {
        const double value = out[i] * small_sine(angle[i]);
        out[i] = odd * x[i] < 0 ? -value : value;
    }
}

VECTORISED
static void evaluate_near(const struct bessel *bessel, bool as_jinc, const double *x, size_t count,
                          double *out)
{
    const struct bessel fit = *bessel;
    const double order = fit.order, over_x = truth(as_jinc);
    FOR_EACH (i, count) {
        const double z = 2 / (FAR_FROM * FAR_FROM) * x[i] * x[i] - 1;
        const double series = polynomial(fit.near, BESSEL_NEAR_TERMS, z);
        /* Exactly 1 and x / 2 near 0, where a peak is compared with them. */
        const double even_part = fabs(x[i]) < 1e-8 ? 1 - order / 2 : series;
        const double value = even_part * (over_x != 0 ? 2 : order != 0 ? x[i] : 1);
        out[i] = fabs(x[i]) < FAR_FROM ? value : out[i];
    }
}

VECTORISED
void bessel_evaluate(const struct bessel *bessel, bool as_jinc, const double *x, size_t count,
                     double *out)
{
    int64_t near = 0;
    int64_t huge = 0;
    for (size_t i = 0; i < count; i++) {
        near += fabs(x[i]) < FAR_FROM;
        huge += fabs(x[i]) > FAR_TO;
    }
    if ((size_t)near < count)
        evaluate_far(bessel, as_jinc, x, count, out);
    if (near > 0)
        evaluate_near(bessel, as_jinc, x, count, out);
    for (size_t i = 0; huge > 0 && i < count; i++) {
        if (fabs(x[i]) > FAR_TO)
            out[i] = as_jinc ? jinc(x[i]) : bessel->order == 0 ? j0(x[i]) : j1(x[i]);
    }
}

/* J(k+1) = 2k/x J(k) - J(k-1), which is stable as long as k does not pass |x|. */
VECTORISED
void bessel_evaluate_order(const struct bessel bessel[2], int order, const double *x, size_t count,
                           double *out)
{
    alignas(64) double next[BATCH] = {0}, two_over_x[BATCH];
    bessel_evaluate(&bessel[0], false, x, count, out);
    bessel_evaluate(&bessel[1], false, x, count, next);
    int64_t unstable = 0;
    for (size_t i = 0; i < count; i++) {
        two_over_x[i] = 2 / x[i];
        unstable += fabs(x[i]) < order;
    }
    for (int k = 1; k <= order; k++)
        FOR_EACH (i, count) {
            const double after = k * two_over_x[i] * next[i] - out[i];
            out[i] = next[i];
            next[i] = after;
        }
    for (size_t i = 0; unstable > 0 && i < count; i++) {
        if (fabs(x[i]) < order)
            out[i] = bessel_n(order, x[i]);
    }
}
