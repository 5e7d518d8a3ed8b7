/* CRC-32 by a whole block. The CRC is linear: each thread takes one part of the message, and its
 * remainder is then moved on past the bytes that follow, by a multiplication. */
#ifndef CUDA_DEFLATE_CRC_CUH
#define CUDA_DEFLATE_CRC_CUH

#include "deflate/slice.cuh"

/* Polynomials over GF(2), with x^0 in the top bit. */
constexpr uint32_t CRC_POLYNOMIAL = 0xedb88320, CRC_ONE = 0x80000000;
constexpr uint32_t CRC_PART = 144;
static_assert(CRC_PART * SLICE_THREADS >= MAX_SLICE_BYTES + SLICE_MARGIN,
              "the parts cover a chunk");

__host__ __device__ constexpr uint32_t crc_times_x(uint32_t a, uint32_t power = 1)
{
    for (uint32_t i = 0; i < power; i++)
        a = a >> 1 ^ (a & 1 ? CRC_POLYNOMIAL : 0);
    return a;
}

__host__ __device__ constexpr uint32_t crc_multiply(uint32_t a, uint32_t b)
{
    uint32_t product = 0;
    for (uint32_t bit = CRC_ONE; bit != 0; bit >>= 1, b = crc_times_x(b))
        product ^= a & bit ? b : 0;
    return product;
}

/* The powers of x that move a remainder past 0, 1, 2... bytes, and past as many whole parts. */
struct crc_shifts {
    uint32_t bytes[CRC_PART + 1] = {CRC_ONE};
    uint32_t parts[SLICE_THREADS] = {CRC_ONE};

    constexpr crc_shifts()
    {
        for (uint32_t i = 1; i <= CRC_PART; i++)
            bytes[i] = crc_times_x(bytes[i - 1], 8);
        for (uint32_t i = 1; i < SLICE_THREADS; i++)
            parts[i] = crc_multiply(parts[i - 1], bytes[CRC_PART]);
    }
};

static __device__ constexpr crc_shifts crc_shifts_dev;

struct crc_memory {
    uint32_t of_byte[256];
    uint32_t total;
};

/* The CRC of the bytes `first` to `end`, where `first` lies in the first part. Every thread of the
 * block calls this and gets the result. It synchronises before it reads the bytes. */
__device__ inline uint32_t block_crc(crc_memory &memory, const uint32_t *words_dev, uint32_t first,
                                     uint32_t end)
{
    if (threadIdx.x < 256)
        memory.of_byte[threadIdx.x] = crc_times_x(threadIdx.x, 8);
    if (threadIdx.x == 0)
        memory.total = UINT32_MAX;
    __syncthreads();

    const uint32_t start = threadIdx.x * CRC_PART;
    if (start < end) {
        const uint32_t stop = min(start + CRC_PART, end);
        uint32_t crc = threadIdx.x == 0 ? UINT32_MAX : 0;
        for (uint32_t at = start; at < stop; at += 16) {
            const uint4 loaded = reinterpret_cast<const uint4 *>(words_dev)[at / 16];
            const uint32_t words[] = {loaded.x, loaded.y, loaded.z, loaded.w};
#pragma unroll
            for (uint32_t i = 0; i < 16; i++)
                if (at + i >= first && at + i < stop)
                    crc = crc >> 8 ^ memory.of_byte[(crc ^ words[i / 4] >> 8 * (i % 4)) & 0xff];
        }
        const uint32_t after = end - stop;
        crc = crc_multiply(crc, crc_shifts_dev.parts[after / CRC_PART]);
        atomicXor(&memory.total, crc_multiply(crc, crc_shifts_dev.bytes[after % CRC_PART]));
    }
    __syncthreads();
    return memory.total;
}

#endif
