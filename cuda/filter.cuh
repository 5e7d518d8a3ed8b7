/* Chooses how a band is coded, and filters a slice of it. */
#ifndef CUDA_FILTER_CUH
#define CUDA_FILTER_CUH

#include "slice.cuh"

/* The filter also stands for the search that goes with it:
 *
 *   None  flat areas with hard edges  matches near the same place in the rows above
 *   Sub   smooth slopes               the same; a contour shifts little from row to row
 *   Up    busy patterns               short matches anywhere, found by hashing
 *
 * Matches cross slices, so every block must choose alike: each looks at the same samples. */
__device__ inline filter choose_filter(const band_arguments &band)
{
    constexpr uint32_t ROUNDS = 4, SMALL_STEP = 4;
    const uint32_t step = band.pixel_bytes;
    if (band.row_bytes < 3 * step)
        return FILTER_UP;

    bool rough[ROUNDS], edge[ROUNDS], slope[ROUNDS];
#pragma unroll
    for (uint32_t round = 0; round < ROUNDS; round++) {
        /* Each warp reads neighbouring bytes; a low-discrepancy sequence places the warps. */
        const uint32_t patch = round * SLICE_WARPS + threadIdx.x / WARP + 1;
        const uint32_t columns = band.row_bytes - 2 * step;
        const uint32_t row = __umulhi(patch * 0x91e10da5U, band.rows);
        const uint32_t column = (__umulhi(patch * 0xc13fa9a9U, columns) + lane_index()) % columns;
        const uint8_t *const at_dev = band.pixels_dev + row * band.row_bytes + column;
        const int before = at_dev[step] - at_dev[0];
        const int after = at_dev[2 * step] - at_dev[step];
        rough[round] = abs(static_cast<int8_t>(after - before)) > 1;
        edge[round] = before == 0 && abs(after) > static_cast<int>(SMALL_STEP);
        slope[round] = after != 0 && !edge[round];
    }
    uint32_t roughs = 0, edges = 0, slopes = 0;
#pragma unroll
    for (uint32_t round = 0; round < ROUNDS; round++) {
        roughs += __syncthreads_count(rough[round]);
        edges += __syncthreads_count(edge[round]);
        slopes += __syncthreads_count(slope[round]);
    }
    return roughs > ROUNDS * SLICE_THREADS / 8 ? FILTER_UP
           : slopes > edges                    ? FILTER_SUB
                                               : FILTER_NONE;
}

/* `column` counts the filter byte. The band's first row has none above it to use. */
__device__ inline uint32_t filtered_byte(const band_arguments &band, filter filter, uint32_t row,
                                         uint32_t column)
{
    const bool uses_up = filter == FILTER_UP && row > 0;
    if (column == 0)
        return filter == FILTER_UP && row == 0 ? FILTER_NONE : filter;
    const uint8_t *const at_dev = band.pixels_dev + (row * band.row_bytes + column - 1);
    const bool predicted = uses_up || (filter == FILTER_SUB && column > band.pixel_bytes);
    const uint32_t back = uses_up ? band.row_bytes : band.pixel_bytes;
    return (__ldg(at_dev) - (predicted ? __ldg(at_dev - back) : 0)) & 0xff;
}

constexpr uint32_t VECTOR_WORDS = 4, VECTOR_BYTES = 4 * VECTOR_WORDS;

/* Sixteen bytes from any address. Reads up to four more. */
__device__ inline void load_vector(const uint8_t *at_dev, uint32_t words[VECTOR_WORDS])
{
    const uint32_t offset = reinterpret_cast<uintptr_t>(at_dev) % 4;
    const auto *const words_dev = reinterpret_cast<const uint32_t *>(at_dev - offset);
#pragma unroll
    for (uint32_t i = 0; i < VECTOR_WORDS; i++)
        words[i] = __funnelshift_r(__ldg(words_dev + i), __ldg(words_dev + i + 1), 8 * offset);
}

/* The filtered bytes from `column` of `row` on. Returns false, with nothing done, for a vector
 * near the edge of a row or of the band. */
__device__ inline bool filter_vector(const band_arguments &band, filter filter, uint32_t row,
                                     uint32_t column, uint32_t words[VECTOR_WORDS])
{
    const uint32_t back = filter == FILTER_UP ? band.row_bytes : band.pixel_bytes;
    const uint32_t index = row * band.row_bytes + column - 1;
    if (column <= band.pixel_bytes || column + VECTOR_BYTES > band_stride(band) || index < back ||
        index + VECTOR_BYTES + 4 > band.rows * band.row_bytes)
        return false;

    uint32_t predicted[VECTOR_WORDS] = {};
    load_vector(band.pixels_dev + index, words);
    if (filter != FILTER_NONE)
        load_vector(band.pixels_dev + index - back, predicted);
#pragma unroll
    for (uint32_t i = 0; i < VECTOR_WORDS; i++)
        words[i] = __vsub4(words[i], predicted[i]);
    return true;
}

/* The same for any vector, with zeros past the band's end. */
__device__ inline void filter_vector_bytewise(const band_arguments &band, filter filter,
                                              uint32_t row, uint32_t column,
                                              uint32_t words[VECTOR_WORDS])
{
#pragma unroll
    for (uint32_t i = 0; i < VECTOR_BYTES; i++) {
        const uint32_t byte = row < band.rows ? filtered_byte(band, filter, row, column) : 0;
        words[i / 4] = (i % 4 == 0 ? 0 : words[i / 4]) | byte << 8 * (i % 4);
        column = column == band.row_bytes ? 0 : column + 1;
        row += column == 0;
    }
}

/* What Adler-32 adds up: the bytes, and each times its distance from the end. */
struct adler_sums {
    uint64_t plain, weighted;

    __device__ adler_sums operator+(const adler_sums &other) const
    {
        return {plain + other.plain, weighted + other.weighted};
    }

    __device__ uint32_t checksum(uint32_t bytes) const
    {
        return static_cast<uint32_t>((weighted + bytes) % ADLER_MODULUS << 16 |
                                     (plain + ADLER_START) % ADLER_MODULUS);
    }
};

/* Fills the slice's data, its history and a few bytes past its end, which loads of whole words
 * touch. Returns this thread's part of the checksum. */
__device__ inline adler_sums filter_slice(const band_arguments &band, filter filter,
                                          const slice &slice)
{
    const auto bytes = static_cast<int32_t>(slice.bytes);
    adler_sums sums = {0, 0};
    for (auto at = static_cast<int32_t>(VECTOR_BYTES * threadIdx.x - slice.history);
         at < bytes + 32; at += VECTOR_BYTES * SLICE_THREADS) {
        const uint32_t row = (slice.start + at) / band_stride(band);
        const uint32_t column = (slice.start + at) % band_stride(band);
        uint32_t words[VECTOR_WORDS];
        if (!filter_vector(band, filter, row, column, words))
            filter_vector_bytewise(band, filter, row, column, words);
        *reinterpret_cast<uint4 *>(slice.data_dev + at) = {words[0], words[1], words[2], words[3]};
        if (at < 0 || at >= bytes)
            continue;

        uint32_t sum = 0, by_offset = 0;
#pragma unroll
        for (uint32_t i = 0; i < VECTOR_WORDS; i++) {
            sum = __dp4a(words[i], 0x01010101U, sum);
            by_offset = __dp4a(words[i], 0x03020100U + i * 0x04040404U, by_offset);
        }
        sums = sums + adler_sums{sum, sum * static_cast<uint32_t>(bytes - at) - by_offset};
    }
    return sums;
}

#endif
