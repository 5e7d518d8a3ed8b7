/* Each function has two loops, short enough for the processor to overlap several passes. */
#include "cpu/eval/elementary.h"

#include <float.h>
#include <stdalign.h>
#include <string.h>

#include "base/simd.h"
#include "cpu/eval/polynomial.h"
#include "radial/maths.h"

/* ln(2) in two parts. The first has 32 bits, so that its multiples are exact. */
#define LN2_HIGH 0x1.62e42feep-1
#define LN2_LOW  0x1.a39ef35793c76p-33

/* Adding this rounds to a whole number, and leaves it plus the exponent's bias in the low bits. */
#define ROUNDER (0x1.8p52 + 1023)

/* Within this, exp() is neither subnormal nor infinite. Below the next, it is 0. */
#define EXP_NORMAL    708.0
#define EXP_UNDERFLOW (-746.0)

#define TAN_PI_8 0.41421356237309503

/* clang-format off */
/* (exp(t) - 1 - t) / t^2, interpolated at the Chebyshev nodes of -ln(2)/2 to ln(2)/2. */
static const double exp_series[] = {
    0.5000000000000001, 0.16666666666666669, 0.041666666666624136, 0.008333333333330063,
    0.001388888891720967, 0.00019841269863050544, 2.480152130224106e-05, 2.755726846478137e-06,
    2.762008545502808e-07, 2.510038321678516e-08,
};

/* (atan(t) - t) / t^3 in powers of t^2, interpolated at the Chebyshev nodes of 0 to tan(pi/8)^2. */
static const double atan_series[] = {
    -0.3333333333333333, 0.19999999999995505, -0.1428571428466294, 0.1111111101496664,
    -0.09090904566354399, 0.0769218291746116, -0.06664507597561665, 0.058581154762997995,
    -0.05085274801641614, 0.039226605510856424, -0.019170700393723296,
};
/* clang-format on */

HOST_DEVICE bool is_rare_exponent(double x)
{
    return (fabs(x) > EXP_NORMAL) & (x > EXP_UNDERFLOW);
}

HOST_DEVICE double power_of_two(double plus_rounder)
{
    uint64_t bits;
    memcpy(&bits, &plus_rounder, sizeof bits);
    bits <<= DBL_MANT_DIG - 1;
    double power;
    memcpy(&power, &bits, sizeof power);
    return power;
}

/* exp(x) is 2^k exp(t), where t = x - k ln(2) is small. */
VECTORISED
void exp_evaluate(const double *x, size_t count, double *out)
{
    alignas(64) double scale[BATCH];
    int64_t rare = 0;
    for (size_t i = 0; i < count; i++) {
        const bool outside = fabs(x[i]) > EXP_NORMAL;
        const double rounded = x[i] * M_LOG2E + ROUNDER;
        const double k = rounded - ROUNDER;
        out[i] = outside ? 0 : x[i] - k * LN2_HIGH - k * LN2_LOW;
        scale[i] = outside ? 0 : power_of_two(rounded);
        rare += is_rare_exponent(x[i]);
    }
    FOR_EACH (i, count) {
        const double t = out[i];
        out[i] = scale[i] * (1 + (t + t * t * polynomial(exp_series, COUNT_OF(exp_series), t)));
    }
    for (size_t i = 0; rare > 0 && i < count; i++) {
        if (is_rare_exponent(x[i]))
            out[i] = exp(x[i]);
    }
}

/* In the first octant, the angle is 0 or pi/4, plus the arctangent of a ratio below tan(pi/8). This
 * gives NaN for two zeros, and where a side is NaN or very large. */
HOST_DEVICE void find_angles(const double *y, const double *x, size_t count, double *out)
{
    alignas(64) double base[BATCH];
    FOR_EACH (i, count) {
        const double across = fabs(x[i]), down = fabs(y[i]);
        const double shorter = MIN(across, down), longer = MAX(down, across);
        const double off_axis = truth(shorter > TAN_PI_8 * longer);
        out[i] = (shorter - off_axis * longer) / (longer + off_axis * shorter);
        base[i] = longer < DBL_MAX / 2 ? off_axis * M_PI_4 : NAN;
    }
    FOR_EACH (i, count) {
        const double t = out[i];
        const double series = polynomial(atan_series, COUNT_OF(atan_series), t * t);
        const double octant = base[i] + (t + t * (t * t) * series);
        const double quadrant = fabs(y[i]) > fabs(x[i]) ? M_PI_2 - octant : octant;
        out[i] = copysign(x[i] < 0 ? M_PI - quadrant : quadrant, y[i]);
    }
}

VECTORISED
void atan2_evaluate(const double *y, const double *x, size_t count, double *out)
{
    find_angles(y, x, count, out);
    int64_t special = 0;
    for (size_t i = 0; i < count; i++)
        special += out[i] != out[i];
    for (size_t i = 0; special > 0 && i < count; i++) {
        if (out[i] != out[i])
            out[i] = atan2(y[i], x[i]);
    }
}
