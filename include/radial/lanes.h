/* For code that a warp runs together on the GPU, and one thread alone on the CPU. */
#ifndef RADIAL_LANES_H
#define RADIAL_LANES_H

#include "radial/portable.h"

#define WHOLE_WARP 0xffffffffU

#ifdef __CUDA_ARCH__
#define LANES 32U
#else
#define LANES 1U
#endif

HOST_DEVICE uint32_t lane_index(void)
{
#ifdef __CUDA_ARCH__
    return threadIdx.x % LANES;
#else
    return 0;
#endif
}

HOST_DEVICE uint32_t lanes_sum(uint32_t value)
{
#if __CUDA_ARCH__ >= 800
    value = __reduce_add_sync(WHOLE_WARP, value);
#elif defined(__CUDA_ARCH__)
    for (int distance = LANES / 2; distance > 0; distance /= 2)
        value += __shfl_xor_sync(WHOLE_WARP, value, distance);
#endif
    return value;
}

HOST_DEVICE uint32_t lanes_max(uint32_t value)
{
#if __CUDA_ARCH__ >= 800
    value = __reduce_max_sync(WHOLE_WARP, value);
#elif defined(__CUDA_ARCH__)
    for (int distance = LANES / 2; distance > 0; distance /= 2)
        value = max(value, __shfl_xor_sync(WHOLE_WARP, value, distance));
#endif
    return value;
}

HOST_DEVICE uint32_t lanes_or(uint32_t value)
{
#if __CUDA_ARCH__ >= 800
    value = __reduce_or_sync(WHOLE_WARP, value);
#elif defined(__CUDA_ARCH__)
    for (int distance = LANES / 2; distance > 0; distance /= 2)
        value |= __shfl_xor_sync(WHOLE_WARP, value, distance);
#endif
    return value;
}

HOST_DEVICE bool lanes_any(bool value)
{
#ifdef __CUDA_ARCH__
    value = __any_sync(WHOLE_WARP, value);
#endif
    return value;
}

/* Lets each lane see what the others wrote. */
HOST_DEVICE void lanes_sync(void)
{
#ifdef __CUDA_ARCH__
    __syncwarp();
#endif
}

#endif
