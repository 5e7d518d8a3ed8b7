/* Writes a slice's chunk to the file's pinned blocks, just after the chunk of the slice before. A
 * file whose chunks lay in any order would have too many spans to be sent without copying. */
#ifndef CUDA_DEFLATE_SEND_CUH
#define CUDA_DEFLATE_SEND_CUH

#include "deflate/slice.cuh"

/* Adds up the sizes of the chunks before this block's, and may have to wait for them. As in CUB's
 * scan, that cannot deadlock, because blocks start in the order of their numbers. */
__device__ inline uint32_t bytes_before(const band_arguments &band, uint32_t &total)
{
    if (threadIdx.x == 0)
        total = 0;
    if (blockIdx.x == 0 && threadIdx.x < MAX_SLICES)
        band.next_sizes_dev[threadIdx.x] = 0;
    __syncthreads();

    if (threadIdx.x < blockIdx.x) {
        while (band.sizes_dev[threadIdx.x] == 0)
            __nanosleep(100);
        atomicAdd(&total, band.sizes_dev[threadIdx.x]);
    }
    __syncthreads();
    return total;
}

/* The 16 bytes from byte `at`, wherever in a word that is. */
__device__ inline uint4 load_vector(const uint32_t *words_dev, uint32_t at)
{
    const uint32_t *const from_dev = words_dev + at / 4;
    const uint32_t shift = 8 * (at % 4);
    const uint32_t last = shift != 0 ? from_dev[4] : 0;
    return {__funnelshift_r(from_dev[0], from_dev[1], shift),
            __funnelshift_r(from_dev[1], from_dev[2], shift),
            __funnelshift_r(from_dev[2], from_dev[3], shift),
            __funnelshift_r(from_dev[3], last, shift)};
}

__device__ inline uint8_t *output_at(const band_arguments &band, uint32_t offset)
{
    return band.output_blocks[offset / BLOCK_BYTES] + offset % BLOCK_BYTES;
}

/* The 16-byte stores start at a multiple of 128, so that PCIe carries whole cache lines. */
__device__ inline void send_chunk(const band_arguments &band, const slice &slice, uint32_t offset,
                                  uint32_t bytes)
{
    constexpr uint32_t LINE_BYTES = 128;
    const uint32_t head = min(ROUND_UP(offset, LINE_BYTES) - offset, bytes);
    const uint32_t body = (bytes - head) / 16 * 16;
    for (uint32_t at = head + 16 * threadIdx.x; at < head + body; at += 16 * SLICE_THREADS)
        *reinterpret_cast<uint4 *>(output_at(band, offset + at)) = load_vector(slice.chunk_dev, at);

    const uint32_t at = threadIdx.x < head ? threadIdx.x : threadIdx.x + body;
    if (at < bytes)
        *output_at(band, offset + at) = reinterpret_cast<const uint8_t *>(slice.chunk_dev)[at];
}

#endif
