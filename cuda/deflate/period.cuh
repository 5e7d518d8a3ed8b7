/* Finds by autocorrelation the distances at which a whole slice repeats, as a grating does. The
 * hash tables miss those: they lack the last few thousand bytes, and hold only the latest position
 * of a string, where a longer match may lie further back. */
#ifndef CUDA_DEFLATE_PERIOD_CUH
#define CUDA_DEFLATE_PERIOD_CUH

#include "deflate/slice.cuh"

/* A period is seldom a whole number of pixels, and then several of its multiples come close. */
constexpr uint32_t PERIODS = 4;

/* Of a few 16-byte probes into the slice, how many words repeat the bytes `distance` back. */
__device__ inline uint32_t repeated_words(const slice &slice, uint32_t distance)
{
    constexpr uint32_t PROBES = 12;
    uint32_t count = 0;
#pragma unroll 4
    for (uint32_t i = 1; i <= PROBES; i++) {
        /* Multiples of the golden ratio spread the probes evenly over the slice. */
        const uint32_t at = __umulhi(i * 0x9e3779b9U, slice.bytes) / VECTOR_BYTES * VECTOR_BYTES;
        if (distance > at + slice.history)
            continue;
        const uint4 here = *reinterpret_cast<const uint4 *>(slice.data_dev + at);
        const auto there =
            load_words<VECTOR_WORDS>(slice.data_dev, static_cast<int32_t>(at - distance));
        count += (here.x == there.words[0]) + (here.y == there.words[1]) +
                 (here.z == there.words[2]) + (here.w == there.words[3]);
    }
    return count;
}

/* The even warps try each number of pixels along a row. The odd ones try a sample of the
 * hash tables' candidates, which reach into the rows above. */
__device__ inline uint32_t distance_to_try(const band_arguments &band, const slice &slice)
{
    constexpr uint32_t FEWEST_PIXELS = 3; /* the parser tries fewer by itself */
    const uint32_t warp = threadIdx.x / WARP;
    if (warp % 2 == 0)
        return (FEWEST_PIXELS + warp / 2 * WARP + lane_index()) * band.pixel_bytes;
    const uint32_t candidate =
        slice.candidates_dev[threadIdx.x * (slice.bytes / 2) / SLICE_THREADS];
    return max(candidate, FEWEST_PIXELS * band.pixel_bytes);
}

/* Finds PERIODS good distances. Lane i returns the one with the number i mod PERIODS. */
__device__ inline uint32_t find_period(const band_arguments &band, const slice &slice,
                                       uint32_t best_of_warp[SLICE_WARPS])
{
    const uint32_t distance = distance_to_try(band, slice);
    /* Packed so that more repeats compare greater, and then the shorter distance. */
    uint32_t best = lanes_max(repeated_words(slice, distance) << 16 | (0xffff - distance));
    if (lane_index() == 0)
        best_of_warp[threadIdx.x / WARP] = best;
    __syncthreads();

    best = best_of_warp[lane_index()];
    for (uint32_t apart = PERIODS; apart < WARP; apart *= 2)
        best = max(best, __shfl_xor_sync(WHOLE_WARP, best, static_cast<int>(apart)));
    return ~best & 0xffff;
}

#endif
