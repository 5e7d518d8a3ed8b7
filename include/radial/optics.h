/* The polynomials of optics. Each is a recurrence, whose stage is a function of its own so that
 * many samples can be taken through it together. */
#ifndef RADIAL_OPTICS_H
#define RADIAL_OPTICS_H

#include <math.h>

#include "radial/portable.h"

/* The generalised Laguerre polynomial of degree k + 1, from those of degrees k and k - 1. */
HOST_DEVICE double laguerre_next(double k, double alpha, double v, double current, double previous)
{
    return ((2 * k + 1 + alpha - v) * current - (k + alpha) * previous) / (k + 1);
}

/* Of degree 0. As in scipy, an `alpha` of -1 or less gives NaN. */
HOST_DEVICE double laguerre_first(double alpha, double v)
{
    return ((alpha > -1) & (v == v)) ? 1.0 : (double)NAN;
}

HOST_DEVICE double laguerre(int degree, double alpha, double v)
{
    double current = laguerre_first(alpha, v);
    double previous = 0;
    for (int k = 0; k < degree; k++) {
        const double next = laguerre_next(k, alpha, v, current, previous);
        previous = current;
        current = next;
    }
    return current;
}

/* Zernike's term (n, m) at x = rho cos(angle), y = rho sin(angle) is P(2 rho^2 - 1) times the real
 * or the imaginary part of (x + iy)^|m|, where P is Jacobi's polynomial with alpha 0 and beta |m|.
 * The textbook's sum over powers of rho would lose 14 digits at n = 40. */
struct zernike_term {
    int degree;    /* of P: (n - |m|) / 2 */
    int frequency; /* |m| */
    bool is_sine;
};

/* Both indices as one operand. */
HOST_DEVICE int zernike_index(int n, int m)
{
    const int frequency = m < 0 ? -m : m;
    return (n - frequency) / 2 << 8 | frequency << 1 | (m < 0);
}

HOST_DEVICE struct zernike_term zernike_term_at(int index)
{
    const struct zernike_term term = {index >> 8, index >> 1 & 127, (index & 1) != 0};
    return term;
}

/* P of degree 1. */
HOST_DEVICE double jacobi_first(double beta, double rho_squared)
{
    return (beta + 2) * rho_squared - (beta + 1);
}

/* P of degree k, from those of degrees k - 1 and k - 2. */
HOST_DEVICE double jacobi_next(double k, double beta, double rho_squared, double current,
                               double previous)
{
    const double c = 2 * k + beta;
    const double factor = (c - 1) * (c * (c - 2) * (2 * rho_squared - 1) - beta * beta);
    return (factor * current - 2 * (k - 1) * (k + beta - 1) * c * previous) /
           (2 * k * (k + beta) * (c - 2));
}

/* The term at `count` places. Each stage takes them all, so that its coefficients are worked out
 * once. `spare` has room for as many values as `out`. */
HOST_DEVICE void zernike_each(int index, const double *__restrict x, const double *__restrict y,
                              size_t count, double *__restrict out, double *__restrict spare)
{
    const struct zernike_term term = zernike_term_at(index);
    const double beta = term.frequency;
    for (size_t i = 0; i < count; i++) {
        out[i] = term.degree > 0 ? jacobi_first(beta, x[i] * x[i] + y[i] * y[i]) : 1;
        spare[i] = 1;
    }
    for (int k = 2; k <= term.degree; k++) {
        for (size_t i = 0; i < count; i++) {
            const double next = jacobi_next(k, beta, x[i] * x[i] + y[i] * y[i], out[i], spare[i]);
            spare[i] = out[i];
            out[i] = next;
        }
    }
    if (term.frequency == 0)
        return;
    /* From here on `out` is a real part and `spare` an imaginary one. A factor of -i turns the
     * imaginary part of a product into its real part. */
    for (size_t i = 0; i < count; i++) {
        spare[i] = out[i] * (term.is_sine ? -x[i] : y[i]);
        out[i] *= term.is_sine ? y[i] : x[i];
    }
    for (int k = 1; k < term.frequency; k++) {
        for (size_t i = 0; i < count; i++) {
            const double real = out[i] * x[i] - spare[i] * y[i];
            spare[i] = out[i] * y[i] + spare[i] * x[i];
            out[i] = real;
        }
    }
}

HOST_DEVICE double zernike(int index, double x, double y)
{
    double value, spare;
    zernike_each(index, &x, &y, 1, &value, &spare);
    return value;
}

#endif
