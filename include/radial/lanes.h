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

/* Reduces `value` over the warp: by one instruction where the GPU has it, or else by shuffles. */
#if __CUDA_ARCH__ >= 800
#define LANES_REDUCE(value, name, combined) ((value) = __reduce_##name##_sync(WHOLE_WARP, value))
#elif defined(__CUDA_ARCH__)
#define LANES_REDUCE(value, name, combined)                                                        \
    for (int distance = LANES / 2; distance > 0; distance /= 2) {                                  \
        const uint32_t other = __shfl_xor_sync(WHOLE_WARP, value, distance);                       \
        (value) = (combined);                                                                      \
    }
#else
#define LANES_REDUCE(value, name, combined)
#endif

HOST_DEVICE uint32_t lanes_sum(uint32_t value)
{
    LANES_REDUCE(value, add, value + other);
    return value;
}

HOST_DEVICE uint32_t lanes_max(uint32_t value)
{
    LANES_REDUCE(value, max, max(value, other));
    return value;
}

HOST_DEVICE uint32_t lanes_or(uint32_t value)
{
    LANES_REDUCE(value, or, value | other);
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
