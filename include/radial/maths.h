/* The functions of the formula language that libm lacks, or defines otherwise. Most are written
 * without branches, so that the compiler can run them over vectors. */
#ifndef RADIAL_MATHS_H
#define RADIAL_MATHS_H

#include <math.h>

#include "radial/portable.h"
#include "radial/table.h"

HOST_DEVICE double truth(bool condition)
{
    return condition ? 1.0 : 0.0;
}

HOST_DEVICE bool is_finite(double v)
{
    return fabs(v) < INFINITY;
}

HOST_DEVICE double sign_of(double v)
{
    return v > 0 ? 1.0 : v < 0 ? -1.0 : fabs(v);
}

/* Unlike fmin and fmax, these pass NaN on. */
HOST_DEVICE double least(double a, double b)
{
    const double lesser = a < b ? a : b;
    return a != a ? a : lesser;
}

HOST_DEVICE double greatest(double a, double b)
{
    const double greater = a > b ? a : b;
    return a != a ? a : greater;
}

HOST_DEVICE double clamp(double v, double low, double high)
{
    return least(greatest(v, low), high);
}

HOST_DEVICE double smoothstep(double from, double to, double v)
{
    const double p = clamp((v - from) / (to - from), 0, 1);
    return p * p * (3 - 2 * p);
}

HOST_DEVICE double round_away(double v)
{
    const double whole = trunc(v);
    return copysign(fabs(whole) + truth(fabs(v - whole) >= 0.5), v);
}

/* Gives a remainder of either sign the sign of `divisor`. */
HOST_DEVICE double with_sign_of_divisor(double remainder, double divisor)
{
    const double turned = remainder * copysign(1.0, divisor) < 0 ? remainder + divisor : remainder;
    return remainder == 0 ? copysign(0.0, divisor) : turned;
}

/* fmod() works bit by bit. While the quotient is a whole number that a double holds, a fused
 * multiply-add gives the same exact remainder at once. */
HOST_DEVICE bool modulo_is_quick(double a, double b)
{
    return (fabs(a) < 0x1p51 * fabs(b)) & is_finite(b);
}

/* If the division rounds up to a whole number, the remainder is off by one `b`, but still exact. */
HOST_DEVICE double quick_modulo(double a, double b)
{
    return with_sign_of_divisor(fma(-trunc(a / b), b, a), b);
}

HOST_DEVICE double modulo(double a, double b)
{
    return modulo_is_quick(a, b) ? quick_modulo(a, b) : with_sign_of_divisor(fmod(a, b), b);
}

/* By repeated squaring, so that every back end rounds alike. */
HOST_DEVICE double power_whole(double base, int exponent)
{
    double product = 1;
    for (int rest = exponent < 0 ? -exponent : exponent; rest != 0; rest >>= 1) {
        if (rest & 1)
            product *= base;
        base *= base;
    }
    return exponent < 0 ? 1 / product : product;
}

/* The hypot of libmvec and of CUDA may miss by a bit, which would put 3,4 outside a circle of
 * radius 5. Scaling by a power of two changes no digit. */
HOST_DEVICE double hypotenuse(double a, double b)
{
    if (fabs(a) == INFINITY || fabs(b) == INFINITY)
        return INFINITY;
    const double size = fabs(a) + fabs(b);
    const double scale = size > 0x1p500 ? 0x1p-600 : size < 0x1p-500 ? 0x1p600 : 1;
    return sqrt((a * scale) * (a * scale) + (b * scale) * (b * scale)) / scale;
}

HOST_DEVICE double sinc(double v)
{
    const double ratio = sin(M_PI * v) / (M_PI * v);
    return v == 0 ? 1 : ratio;
}

/* Below 1e-8 the quotient is 1 to the last bit, and j1 would underflow before v does. */
HOST_DEVICE double jinc(double v)
{
    const double ratio = 2 * j1(v) / v;
    return fabs(v) < 1e-8 ? 1 : ratio;
}

/* CUDA's jn() is NaN at and very near 0, where the series' first term is all that counts. */
HOST_DEVICE double bessel_n(int order, double v)
{
    if (!(fabs(v) < 1e-8))
        return fabs(v) == INFINITY ? 0 : jn(order, v);
    double term = 1;
    for (int k = 1; k <= order; k++)
        term *= v / (2 * k);
    return term;
}

HOST_DEVICE double linear_light(double v)
{
    const double knee = 0.04045;
    const double curve = pow((greatest(v, knee) + 0.055) / 1.055, 2.4);
    return v <= knee ? v / 12.92 : curve;
}

HOST_DEVICE double srgb(double v)
{
    const double knee = 0.0031308;
    const double curve = 1.055 * pow(greatest(v, knee), 1 / 2.4) - 0.055;
    return v <= knee ? 12.92 * v : curve;
}

#endif
