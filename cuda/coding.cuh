/* Chooses how a band is coded, from a sample of its pixels. Matches cross slices, so every block
 * must choose alike: each looks at the same sample.
 *
 * The usual rule, the least sum of residuals, suits a coder of literals. Matches change the order:
 * under Sub a row depends on no other, so it repeats more often than under Up or Paeth, and makes a
 * file a fifth to a third smaller although its residuals are no less. */
#ifndef CUDA_CODING_CUH
#define CUDA_CODING_CUH

#include <cstdlib>

#include "slice.cuh"

constexpr uint32_t SAMPLE_ROUNDS = 4, SAMPLE_BYTES = SAMPLE_ROUNDS * SLICE_THREADS;

/* Sums over the sampled bytes. */
struct band_sample {
    uint32_t steps;             /* bytes that differ from the pixel on their left */
    uint32_t edges;             /* those that differ by much */
    uint32_t sub_bits, up_bits; /* the significant bits of the residuals under Sub and Up */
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
        const int byte = *at_dev;
        const int left = *(at_dev - (column >= band.pixel_bytes ? band.pixel_bytes : 0));
        const int up = *(at_dev - (row > 0 ? band.row_bytes : 0));
        mine.steps += byte != left;
        mine.edges += abs(byte - left) > SMALL_STEP;
        mine.sub_bits += residual_bits(byte, left);
        mine.up_bits += residual_bits(byte, up);
    }
    __syncthreads();
    mine = {lanes_sum(mine.steps), lanes_sum(mine.edges), lanes_sum(mine.sub_bits),
            lanes_sum(mine.up_bits)};
    if (lane_index() == 0) {
        atomicAdd(&total.steps, mine.steps);
        atomicAdd(&total.edges, mine.edges);
        atomicAdd(&total.sub_bits, mine.sub_bits);
        atomicAdd(&total.up_bits, mine.up_bits);
    }
    __syncthreads();
    return total;
}

/* Whether each of a few stretches of pixels has a copy within reach, as in a grating. */
__device__ inline bool band_repeats(const band_arguments &band)
{
    constexpr uint32_t STRETCHES = 4, SPAN = MAX_DISTANCE + VECTOR_BYTES;
    const uint32_t bytes = band.rows * band.row_bytes;
    bool repeats = bytes >= SPAN;
    for (uint32_t i = 1; i <= STRETCHES && repeats; i++) {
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
        repeats = __syncthreads_or(found);
    }
    return repeats;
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

__device__ inline band_coding choose_coding(const band_sample &sample, const band_arguments &band)
{
    const uint32_t least_bits = min(sample.sub_bits, sample.up_bits);
    /* It changes almost only along one axis. */
    if (32 * least_bits + SAMPLE_BYTES / 128 < max(sample.sub_bits, sample.up_bits))
        return {FILTER_PAETH, SEARCH_LONG};
    /* The row above is much alike, and too far back for a match. */
    if (band_stride(band) > MAX_DISTANCE && 2 * sample.up_bits < sample.sub_bits)
        return {FILTER_PAETH, SEARCH_LONG};
    /* Large steps at most pixels leave only short matches, unless the pattern is periodic. */
    if (least_bits > 3 * SAMPLE_BYTES && !band_repeats(band))
        return {FILTER_UP, SEARCH_SHORT};
    /* Areas of one colour, with hard edges. */
    if (sample.steps <= SAMPLE_BYTES / 8 && 4 * sample.edges >= 3 * sample.steps)
        return {FILTER_NONE, sample.steps > SAMPLE_BYTES / 64 ? SEARCH_LONG : SEARCH_NEARBY};
    return {FILTER_SUB, SEARCH_LONG};
}

#endif
