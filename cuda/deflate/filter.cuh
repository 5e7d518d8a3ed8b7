/* Filters a slice of a band, and takes its checksum. */
#ifndef CUDA_DEFLATE_FILTER_CUH
#define CUDA_DEFLATE_FILTER_CUH

#include "deflate/slice.cuh"

using vector = word_array<VECTOR_WORDS>;

/* The band's first row has none above it to use. */
__device__ inline filter filter_of_row(filter filter, uint32_t row)
{
    return row == 0 && filter >= FILTER_UP ? FILTER_SUB : filter;
}

/* `column` counts the filter byte. */
__device__ inline uint8_t filtered_byte(const band_arguments &band, filter filter, uint32_t row,
                                        uint32_t column)
{
    if (column == 0)
        return filter;
    const uint8_t *const at_dev = band.pixels_dev + (row * band.row_bytes + column - 1);
    const bool uses_left = column > band.pixel_bytes && filter != FILTER_UP;
    const bool uses_up = filter >= FILTER_UP;
    const uint8_t left = uses_left ? *(at_dev - band.pixel_bytes) : 0;
    const uint8_t up = uses_up ? *(at_dev - band.row_bytes) : 0;
    const uint8_t up_left =
        uses_left && uses_up ? *(at_dev - band.row_bytes - band.pixel_bytes) : 0;
    return *at_dev - filter_prediction(filter, left, up, up_left);
}

__device__ inline vector paeth_vector(const vector &left, const vector &up, const vector &up_left)
{
    vector predicted = {};
#pragma unroll
    for (uint32_t i = 0; i < VECTOR_BYTES; i++)
        predicted.words[i / 4] |= uint32_t{paeth(left.byte(i), up.byte(i), up_left.byte(i))}
                                  << 8 * (i % 4);
    return predicted;
}

/* Whether the vector at `column` of `row` is clear of the edges of its row and of the band. */
__device__ inline bool is_interior(const band_arguments &band, uint32_t row, uint32_t column)
{
    return column > band.pixel_bytes && column + VECTOR_BYTES <= band_stride(band) &&
           row * band.row_bytes + column + VECTOR_BYTES + 3 <= band.rows * band.row_bytes;
}

__device__ inline uint4 filtered_vector(const band_arguments &band, filter filter, uint32_t row,
                                        uint32_t column)
{
    const auto load = [&](uint32_t back) {
        return load_words<VECTOR_WORDS>(
            band.pixels_dev, static_cast<int32_t>(row * band.row_bytes + column - 1 - back));
    };
    const vector pixels = load(0);
    vector predicted = {};
    if (filter != FILTER_NONE)
        predicted = load(filter == FILTER_UP ? band.row_bytes : band.pixel_bytes);
    if (filter == FILTER_PAETH)
        predicted =
            paeth_vector(predicted, load(band.row_bytes), load(band.row_bytes + band.pixel_bytes));
    const auto residual = [&](int i) { return __vsub4(pixels.words[i], predicted.words[i]); };
    return {residual(0), residual(1), residual(2), residual(3)};
}

/* The vectors that are not interior. They are left for a second pass, with a thread for each byte,
 * since one of them would hold up its whole warp. */
struct edge_vectors {
    uint32_t count;
    int16_t indices[(MAX_DISTANCE + MAX_SLICE_BYTES + SLICE_MARGIN) / VECTOR_BYTES];
};

/* Fills the slice's data, its history and its margin, with zeros past the band's end. */
__device__ inline void filter_slice(const band_arguments &band, filter filter, const slice &slice,
                                    edge_vectors &edges)
{
    constexpr int32_t STEP = VECTOR_BYTES;
    const uint32_t stride = band_stride(band);
    if (threadIdx.x == 0)
        edges.count = 0;
    __syncthreads();
    for (auto at = static_cast<int32_t>(STEP * threadIdx.x - slice.history);
         at < static_cast<int32_t>(slice.bytes + SLICE_MARGIN - STEP); at += STEP * SLICE_THREADS) {
        const uint32_t row = (slice.start + at) / stride, column = (slice.start + at) % stride;
        if (is_interior(band, row, column))
            *reinterpret_cast<uint4 *>(slice.data_dev + at) =
                filtered_vector(band, filter_of_row(filter, row), row, column);
        else
            edges.indices[atomicAdd(&edges.count, 1)] = static_cast<int16_t>(at / STEP);
    }
    __syncthreads();
    for (uint32_t i = threadIdx.x; i < STEP * edges.count; i += SLICE_THREADS) {
        const int32_t at = STEP * edges.indices[i / STEP] + static_cast<int32_t>(i % STEP);
        const uint32_t row = (slice.start + at) / stride, column = (slice.start + at) % stride;
        slice.data_dev[at] =
            row < band.rows ? filtered_byte(band, filter_of_row(filter, row), row, column) : 0;
    }
    __syncthreads();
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

/* This thread's part. Only the band's last slice ends within a vector, and zeros follow it. */
__device__ inline adler_sums my_adler_sums(const slice &slice)
{
    adler_sums sums = {0, 0};
    for (uint32_t at = VECTOR_BYTES * threadIdx.x; at < slice.bytes;
         at += VECTOR_BYTES * SLICE_THREADS) {
        const uint4 loaded = *reinterpret_cast<const uint4 *>(slice.data_dev + at);
        const uint32_t words[] = {loaded.x, loaded.y, loaded.z, loaded.w};
        uint32_t sum = 0, by_offset = 0;
#pragma unroll
        for (uint32_t i = 0; i < VECTOR_WORDS; i++) {
            sum = __dp4a(words[i], 0x01010101U, sum);
            by_offset = __dp4a(words[i], 0x03020100U + i * 0x04040404U, by_offset);
        }
        sums = sums + adler_sums{sum, sum * (slice.bytes - at) - by_offset};
    }
    return sums;
}

#endif
