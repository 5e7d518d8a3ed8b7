/* Chooses how a band is coded, from a sample of its pixels. Matches cross slices, so every block
 * must choose alike: each looks at the same sample.
 *
 * The usual rule, the least sum of residuals, suits a coder of literals. Matches change the order:
 * under Sub a row depends on no other, so it repeats more often than under Up or Paeth, and makes a
 * file a fifth to a third smaller although its residuals are no less. */
#ifndef CUDA_DEFLATE_CODING_CUH
#define CUDA_DEFLATE_CODING_CUH

#include <cstdlib>
#include <initializer_list>

#include "deflate/slice.cuh"

constexpr uint32_t SAMPLE_ROUNDS = 4, SAMPLE_BYTES = SAMPLE_ROUNDS * SLICE_THREADS;

/* Sums over the sampled bytes. */
struct band_sample {
    uint32_t steps;             /* bytes that differ from the pixel on their left */
    uint32_t edges;             /* those that differ by much */
    uint32_t sub_bits, up_bits; /* the significant bits of the residuals under Sub and Up */
    /* The same of the difference between a residual and the one on its left. A steady slope has
     * large residuals and yet codes to little. */
    uint32_t sub_change_bits, up_change_bits;
};

__device__ inline uint32_t residual_bits(int byte, int predicted)
{
    return floor_log2(2 * abs(static_cast<int8_t>(byte - predicted)) + 1);
}

__device__ inline band_sample sample_band(const band_arguments &band, band_sample &total)
{
    constexpr uint32_t NEIGHBOURS = 8;
    constexpr int SMALL_STEP = 4;
    if (threadIdx.x == 0)
        total = {};
    band_sample mine = {};
#pragma unroll
    for (uint32_t round = 0; round < SAMPLE_ROUNDS; round++) {
        /* The R2 sequence, which covers any rectangle evenly, places patches of neighbours. */
        const uint32_t patch = (round * SLICE_THREADS + threadIdx.x) / NEIGHBOURS + 1;
        const uint32_t row = __umulhi(patch * 0x91e10da5U, band.rows);
        const uint32_t column =
            min(__umulhi(patch * 0xc13fa9a9U, band.row_bytes) + threadIdx.x % NEIGHBOURS,
                band.row_bytes - 1);
        const uint8_t *const at_dev = band.pixels_dev + row * band.row_bytes + column;
        const auto neighbour = [&](uint32_t up, uint32_t left) -> int {
            const uint32_t back = column >= 2 * band.pixel_bytes ? left * band.pixel_bytes : 0;
            return *(at_dev - min(up, row) * band.row_bytes - back);
        };
        const int byte = *at_dev, left = neighbour(0, 1), up = neighbour(1, 0);
        mine.steps += byte != left;
        mine.edges += abs(byte - left) > SMALL_STEP;
        mine.sub_bits += residual_bits(byte, left);
        mine.up_bits += residual_bits(byte, up);
        mine.sub_change_bits += residual_bits(byte - left, left - neighbour(0, 2));
        mine.up_change_bits += residual_bits(byte - up, left - neighbour(1, 1));
    }
    __syncthreads();
#pragma unroll
    for (const auto sum :
         {&band_sample::steps, &band_sample::edges, &band_sample::sub_bits, &band_sample::up_bits,
          &band_sample::sub_change_bits, &band_sample::up_change_bits}) {
        const uint32_t of_warp = lanes_sum(mine.*sum);
        if (lane_index() == 0)
            atomicAdd(&(total.*sum), of_warp);
    }
    __syncthreads();
    return total;
}

/* Whether two of three stretches of pixels have a copy within reach, as in a grating. */
__device__ inline bool band_repeats(const band_arguments &band)
{
    constexpr uint32_t STRETCHES = 3, SPAN = MAX_DISTANCE + VECTOR_BYTES;
    const uint32_t bytes = band.rows * band.row_bytes;
    uint32_t misses = bytes >= SPAN ? 0 : STRETCHES;
    for (uint32_t i = 1; i <= STRETCHES && misses <= 1; i++) {
        /* The golden ratio spreads them. */
        const uint8_t *const reach_dev =
            band.pixels_dev + __umulhi(i * 0x9e3779b9U, bytes - SPAN) / 4 * 4;
        const auto stretch = load_aligned_words<VECTOR_WORDS>(reach_dev, MAX_DISTANCE);
        bool found = false;
#pragma unroll 2
        for (uint32_t at = 4 * threadIdx.x; at < MAX_DISTANCE; at += 4 * SLICE_THREADS) {
#pragma unroll
            for (uint32_t byte = 0; byte < 4; byte++)
                found |= load_words<VECTOR_WORDS>(reach_dev + at, byte) == stretch;
        }
        misses += __syncthreads_or(found) == 0;
    }
    return misses <= 1;
}

/* Where matches are looked for. */
enum match_search {
    SEARCH_NEARBY, /* near the same place in the rows above */
    SEARCH_LONG,   /* also by hashes of 8 and 32 bytes */
    SEARCH_SHORT,  /* also by a hash of 5 bytes */
};

struct band_coding {
    enum filter filter;
    match_search search;
};

/* For areas of one colour, with hard edges. */
__device__ inline band_coding coding_of_flat_areas(const band_sample &sample)
{
    const bool upright =
        3 * sample.up_bits < sample.sub_bits || 4 * sample.up_change_bits < sample.sub_change_bits;
    if (upright && sample.steps > SAMPLE_BYTES / 256)
        return {FILTER_UP, SEARCH_LONG};
    return {FILTER_NONE, sample.steps > SAMPLE_BYTES / 64 ? SEARCH_LONG : SEARCH_NEARBY};
}

__device__ inline band_coding choose_coding(const band_sample &sample, const band_arguments &band)
{
    /* It changes almost only along one axis. */
    const uint32_t least_bits = min(sample.sub_bits, sample.up_bits);
    if (32 * least_bits + SAMPLE_BYTES / 128 < max(sample.sub_bits, sample.up_bits))
        return {least_bits == sample.up_bits ? FILTER_UP : FILTER_PAETH, SEARCH_LONG};
    /* The row above is much alike, and too far back for a match. */
    if (band_stride(band) > MAX_DISTANCE && 2 * sample.up_bits < sample.sub_bits)
        return {FILTER_UP, SEARCH_LONG};
    if (sample.steps <= SAMPLE_BYTES / 8 && 4 * sample.edges >= 3 * sample.steps)
        return coding_of_flat_areas(sample);
    /* The detail is upright, as in stripes that fade. */
    if (4 * sample.up_bits < 3 * sample.sub_bits &&
        8 * sample.up_change_bits < 5 * sample.sub_change_bits)
        return {FILTER_UP, SEARCH_LONG};
    /* Large, uneven steps at most pixels leave only short matches, unless they are periodic. */
    if (4 * least_bits > 11 * SAMPLE_BYTES && sample.up_change_bits > SAMPLE_BYTES &&
        !band_repeats(band))
        return {FILTER_UP, SEARCH_SHORT};
    return {FILTER_SUB, SEARCH_LONG};
}

#endif
