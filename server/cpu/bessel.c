/* Up to SEAM, J(x) / x^order is smooth in x^2. Beyond it, J is a wave in Hankel's form, whose
 * amplitudes P and x Q are smooth in 1 / x^2. */
#include "cpu/bessel.h"

#include <stdalign.h>

#include "base/simd.h"
#include "cpu/libmvec.h"

#define SEAM 8.0

/* The `i`th of `terms` Chebyshev nodes, as an angle. */
static double node_angle(int i, int terms)
{
    return M_PI * (i + 0.5) / terms;
}

static void fit_series(const double *at_nodes, int terms, double *series)
{
    for (int k = 0; k < terms; k++) {
        double sum = 0;
        for (int i = 0; i < terms; i++)
            sum += at_nodes[i] * cos(k * node_angle(i, terms));
        series[k] = (k == 0 ? 1 : 2) * sum / terms;
    }
}

/* Both series take 2 s^2 - 1, for s = x / SEAM or SEAM / x; at a node, s = cos(angle / 2). */
void bessel_fit(struct bessel *bessel, int order)
{
    bessel->order = order;
    double near[BESSEL_NEAR_TERMS];
    for (int i = 0; i < BESSEL_NEAR_TERMS; i++) {
        const double x = SEAM * cos(node_angle(i, BESSEL_NEAR_TERMS) / 2);
        near[i] = jn(order, x) / (order == 1 ? x : 1);
    }
    fit_series(near, BESSEL_NEAR_TERMS, bessel->near);

    double p[BESSEL_FAR_TERMS];
    double q[BESSEL_FAR_TERMS];
    for (int i = 0; i < BESSEL_FAR_TERMS; i++) {
        const double x = SEAM / cos(node_angle(i, BESSEL_FAR_TERMS) / 2);
        /* Of the phase x - (2 order + 1) pi / 4, times sqrt(2). */
        const double cosine = order == 0 ? sin(x) + cos(x) : sin(x) - cos(x);
        const double sine = order == 0 ? sin(x) - cos(x) : -sin(x) - cos(x);
        p[i] = sqrt(x) * (jn(order, x) * cosine + yn(order, x) * sine) / 2;
        q[i] = sqrt(x) * (yn(order, x) * cosine - jn(order, x) * sine) / 2 * x;
    }
    fit_series(p, BESSEL_FAR_TERMS, bessel->p);
    fit_series(q, BESSEL_FAR_TERMS, bessel->q);
}

/* Clenshaw's recurrence. */
HOST_DEVICE double sum_series(const double *series, int terms, double s)
{
    const double twice = 4 * s * s - 2;
    double next = 0;
    double after = 0;
#pragma GCC unroll 16
    for (int k = terms - 1; k > 0; k--) {
        const double term = twice * next + (series[k] - after);
        after = next;
        next = term;
    }
    return twice / 2 * next + (series[0] - after);
}

VECTORISED
static void evaluate_far(const struct bessel *bessel, const double *x, size_t count, double *out)
{
    /* In loops of their own, or the compiler joins them into a sincos() that it cannot vectorise.
     */
    alignas(64) double sin_x[BATCH];
    FOR_EACH (i, count)
        sin_x[i] = sin(fabs(x[i]));
    FOR_EACH (i, count)
        out[i] = cos(fabs(x[i]));

    const struct bessel fit = *bessel;
    const double odd = fit.order;
    FOR_EACH (i, count) {
        const double inverse = 1 / fabs(x[i]);
        const double p = sum_series(fit.p, BESSEL_FAR_TERMS, SEAM * inverse);
        const double q = sum_series(fit.q, BESSEL_FAR_TERMS, SEAM * inverse) * inverse;
        const double plus = sin_x[i] + out[i];
        const double minus = sin_x[i] - out[i];
        const double wave =
            odd != 0 ? copysign(1, x[i]) * (p * minus + q * plus) : p * plus - q * minus;
        const double value = wave * sqrt(inverse);
        out[i] = inverse == 0 ? 0 : value;
    }
}

VECTORISED
static void evaluate_near(const struct bessel *bessel, const double *x, size_t count, double *out)
{
    const struct bessel fit = *bessel;
    const double odd = fit.order;
    FOR_EACH (i, count) {
        const double series = sum_series(fit.near, BESSEL_NEAR_TERMS, x[i] / SEAM);
        /* Exactly 1 and x / 2 near 0, where a peak is compared with them. */
        const double even_part = fabs(x[i]) < 1e-8 ? 1 - odd / 2 : series;
        const double value = even_part * (odd != 0 ? x[i] : 1);
        out[i] = fabs(x[i]) < SEAM ? value : out[i];
    }
}

void bessel_evaluate(const struct bessel *bessel, const double *x, size_t count, double *out)
{
    size_t near = 0;
    for (size_t i = 0; i < count; i++)
        near += fabs(x[i]) < SEAM;
    if (near < count)
        evaluate_far(bessel, x, count, out);
    if (near > 0)
        evaluate_near(bessel, x, count, out);
}
