/* Chooses a band's PNG filter and its LZ77 search, from a sample of its pixels. Matches cross
 * slices, so every block must choose alike: each looks at the same sample.
 *
 * The usual rule, the least sum of residuals, suits a coder without matches. Under Sub a row
 * depends on no other, so it repeats more often than under Up or Paeth, and the file is a fifth to
 * a third smaller although its residuals are no less. So Sub is the default here. */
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
    /* The significant bits of the difference between a residual and the one on its left. They tell
     * a steady slope, which has large residuals and yet compresses well, from noise. */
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
        /* The R2 sequence, which covers any rectangle evenly, places groups of neighbours. */
        const uint32_t group = (round * SLICE_THREADS + threadIdx.x) / NEIGHBOURS + 1;
        const uint32_t row = __umulhi(group * 0x91e10da5U, band.rows);
        const uint32_t column =
            min(__umulhi(group * 0xc13fa9a9U, band.row_bytes) + threadIdx.x % NEIGHBOURS,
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

/* Whether two of three 16-byte strings recur within deflate's window, as they do in a grating. */
__device__ inline bool band_repeats(const band_arguments &band)
{
    constexpr uint32_t PROBES = 3, SPAN = MAX_DISTANCE + VECTOR_BYTES;
    const uint32_t bytes = band.rows * band.row_bytes;
    uint32_t misses = bytes >= SPAN ? 0 : PROBES;
    for (uint32_t i = 1; i <= PROBES && misses <= 1; i++) {
        /* Multiples of the golden ratio spread the probes evenly over the band. */
        const uint8_t *const window_dev =
            band.pixels_dev + __umulhi(i * 0x9e3779b9U, bytes - SPAN) / 4 * 4;
        const auto probe = load_aligned_words<VECTOR_WORDS>(window_dev, MAX_DISTANCE);
        bool found = false;
#pragma unroll 2
        for (uint32_t at = 4 * threadIdx.x; at < MAX_DISTANCE; at += 4 * SLICE_THREADS) {
#pragma unroll
            for (uint32_t byte = 0; byte < 4; byte++)
                found |= load_words<VECTOR_WORDS>(window_dev + at, byte) == probe;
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

/* Steps are counts of the sampled bytes, and bits are sums over them. Judge any change to the
 * thresholds by tests/bench/size_survey.py. */
constexpr uint32_t FEW_STEPS = SAMPLE_BYTES / 256, MANY_STEPS = SAMPLE_BYTES / 64;
constexpr uint32_t FLAT_MAX_STEPS = SAMPLE_BYTES / 8;
constexpr uint32_t ONE_AXIS_RATIO = 32, NEGLIGIBLE_BITS = SAMPLE_BYTES / 128;
constexpr uint32_t BUSY_BITS = SAMPLE_BYTES * 11 / 4, UNEVEN_BITS = SAMPLE_BYTES;

__device__ inline band_coding choose_coding(const band_sample &sample, const band_arguments &band)
{
    const uint32_t sub = sample.sub_bits, up = sample.up_bits, least = min(sub, up);
    const uint32_t sub_change = sample.sub_change_bits, up_change = sample.up_change_bits;
    const bool varies_along_one_axis = ONE_AXIS_RATIO * least + NEGLIGIBLE_BITS < max(sub, up);
    if (varies_along_one_axis)
        return {least == up ? FILTER_UP : FILTER_PAETH, SEARCH_LONG};
    const bool rows_repeat_out_of_reach = band_stride(band) > MAX_DISTANCE && 2 * up < sub;
    if (rows_repeat_out_of_reach)
        return {FILTER_UP, SEARCH_LONG};

    const bool steps_are_mostly_edges = 4 * sample.edges >= 3 * sample.steps;
    if (sample.steps <= FLAT_MAX_STEPS && steps_are_mostly_edges) {
        const bool edges_are_vertical = 3 * up < sub || 4 * up_change < sub_change;
        if (edges_are_vertical && sample.steps > FEW_STEPS)
            return {FILTER_UP, SEARCH_LONG};
        return {FILTER_NONE, sample.steps > MANY_STEPS ? SEARCH_LONG : SEARCH_NEARBY};
    }
    const bool detail_is_vertical = 4 * up < 3 * sub && 8 * up_change < 5 * sub_change;
    if (detail_is_vertical)
        return {FILTER_UP, SEARCH_LONG};
    /* Large, uneven steps at most pixels leave only short matches, unless they are periodic. */
    if (least > BUSY_BITS && up_change > UNEVEN_BITS && !band_repeats(band))
        return {FILTER_UP, SEARCH_SHORT};
    return {FILTER_SUB, SEARCH_LONG};
}

#endif
