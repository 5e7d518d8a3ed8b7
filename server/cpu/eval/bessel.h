/* Bessel functions over vectors, which libmvec lacks. J0 and J1 are good to 1e-14. */
#ifndef SERVER_CPU_EVAL_BESSEL_H
#define SERVER_CPU_EVAL_BESSEL_H

#include "radial/portable.h"

enum { BESSEL_NEAR_TERMS = 16, BESSEL_FAR_TERMS = 10 };

/* Polynomials for one order, from the lowest power up. */
struct bessel {
    int order;
    double near[BESSEL_NEAR_TERMS];
    double modulus[BESSEL_FAR_TERMS], phase[BESSEL_FAR_TERMS];
};

/* Fits the polynomials to libm's functions, for `order` 0 or 1. */
void bessel_fit(struct bessel *bessel, int order);

/* `count` is at most BATCH, and `out` is not `x`. With `as_jinc`, order 1 gives 2 J1(x) / x. */
void bessel_evaluate(const struct bessel *bessel, bool as_jinc, const double *x, size_t count,
                     double *out);

/* The same for any order up to 64, from the fits of orders 0 and 1. Good to 1e-13. */
void bessel_evaluate_order(const struct bessel bessel[2], int order, const double *x, size_t count,
                           double *out);

#endif
