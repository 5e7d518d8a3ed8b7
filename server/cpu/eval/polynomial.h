/* Polynomials of a fixed size, for loops over vectors. */
#ifndef SERVER_CPU_EVAL_POLYNOMIAL_H
#define SERVER_CPU_EVAL_POLYNOMIAL_H

#include "radial/portable.h"

/* The sum of coefficients[k] * z^k, for a constant count of at least 4. Horner's rule is one long
 * chain of steps that wait for each other, so this runs four such chains in z^4. */
HOST_DEVICE double polynomial(const double *coefficients, int terms, double z)
{
    const double z2 = z * z;
    const double z4 = z2 * z2;
    double chains[4] = {0};
#pragma GCC unroll 16
    for (int k = terms - 1; k >= 0; k--)
        chains[k % 4] = k + 4 >= terms ? coefficients[k] : chains[k % 4] * z4 + coefficients[k];
    return (chains[0] + chains[1] * z) + (chains[2] + chains[3] * z) * z2;
}

#endif
