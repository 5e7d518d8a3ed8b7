/* What lets one header compile both as C11 and as CUDA C++. */
#ifndef RADIAL_PORTABLE_H
#define RADIAL_PORTABLE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Marks a function that the host and the kernels share. */
#ifdef __CUDACC__
#define HOST_DEVICE static __host__ __device__ __forceinline__
#else
#define HOST_DEVICE static inline __attribute__((always_inline, unused))
#endif

#ifdef __cplusplus
#define C_INTERFACE_BEGIN extern "C" {
#define C_INTERFACE_END   }
#else
#define C_INTERFACE_BEGIN
#define C_INTERFACE_END
#endif

#define COUNT_OF(array)  (sizeof(array) / sizeof((array)[0]))
#define MIN(a, b)        ((a) < (b) ? (a) : (b))
#define MAX(a, b)        ((a) > (b) ? (a) : (b))
#define DIVIDE_UP(a, by) (((a) + (by)-1) / (by))
#define ROUND_UP(a, to)  (DIVIDE_UP(a, to) * (to))

#endif
