/* Tells the compiler that glibc has vector versions of these functions. <math.h> says so only under
 * -ffast-math, which would change our results. */
#ifndef SERVER_CPU_EVAL_LIBMVEC_H
#define SERVER_CPU_EVAL_LIBMVEC_H

#include <math.h>

#if defined(__x86_64__) && !defined(__clang__) && defined(__GLIBC__)
#if __GLIBC_PREREQ(2, 35)
#define HAS_VECTOR_VERSION __attribute__((simd("notinbranch")))
HAS_VECTOR_VERSION double cbrt(double), exp(double), log(double), log2(double), log10(double);
HAS_VECTOR_VERSION double sin(double), cos(double), tan(double);
HAS_VECTOR_VERSION double asin(double), acos(double), atan(double);
HAS_VECTOR_VERSION double sinh(double), cosh(double), tanh(double), erf(double), erfc(double);
HAS_VECTOR_VERSION double pow(double, double), atan2(double, double);
#endif
#endif

#endif
