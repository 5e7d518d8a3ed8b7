/* The unit of the GPU's coder. A band's filtered rows are cut into slices; one thread block turns a
 * slice into one deflate block in one PNG chunk, and each of its warps parses one segment. */
#ifndef CUDA_DEFLATE_SLICE_CUH
#define CUDA_DEFLATE_SLICE_CUH

#include "radial/deflate.h"
#include "radial/lanes.h"
#include "radial/png.h"
#include "radial/store.h"

constexpr uint32_t WARP = 32, SLICE_WARPS = 32, SLICE_THREADS = SLICE_WARPS * WARP;

/* A match ends where its segment does, so a segment holds a whole number of the longest ones. */
constexpr uint32_t MAX_SEGMENT = 16 * MAX_MATCH;
constexpr uint32_t MAX_SLICE_BYTES = SLICE_WARPS * MAX_SEGMENT;

/* One wave of blocks on an H100, and just enough for 4096 rows of 4096 bytes. */
constexpr uint32_t MAX_SLICES = 128;
constexpr uint32_t MAX_BAND_BYTES = MAX_SLICES * MAX_SLICE_BYTES;

/* What the host learns of a slice. */
struct slice_report {
    uint32_t bytes; /* of its chunk */
    uint32_t adler; /* of its filtered bytes */
};

struct band_arguments {
    const uint8_t *pixels_dev;
    uint32_t row_bytes, rows, pixel_bytes;
    uint32_t segment_bytes;
    chunk_run run;
    uint8_t *scratch_dev; /* slice_scratch_bytes() for each slice */

    /* Where the chunks go: pinned blocks, from byte `output_start` of the first. */
    uint8_t *output_blocks[MAX_BAND_BYTES / BLOCK_BYTES + 4];
    uint32_t output_start;
    volatile uint32_t *sizes_dev; /* of each chunk; 0 until its slice knows it */
    uint32_t *next_sizes_dev;     /* to be cleared for the next launch */
    slice_report *reports;
};

/* A row and its filter byte. */
HOST_DEVICE uint32_t band_stride(const band_arguments &band)
{
    return band.row_bytes + 1;
}

HOST_DEVICE uint32_t slice_capacity(const band_arguments &band)
{
    return SLICE_WARPS * band.segment_bytes;
}

/* Tokens are 16 bits: a symbol with a length's extra bits above it, or a flagged distance. A match
 * is a length and then a distance. */
constexpr uint32_t TOKEN_EXTRA_SHIFT = 9, TOKEN_IS_DISTANCE = 0x8000;
constexpr uint32_t TOKEN_GROUP = 8;         /* how many are loaded at a time */
constexpr uint32_t TOKEN_PADDING = SYMBOLS; /* fills the last group, and has a code of no bits */

struct token_list {
    uint16_t *tokens_dev;
    uint32_t count;
};

/* Spare bytes after a slice's data and after its chunk, for reads past the end and for framing. */
constexpr uint32_t SLICE_MARGIN = 128;
constexpr uint32_t VECTOR_WORDS = 4, VECTOR_BYTES = 4 * VECTOR_WORDS;

/* The most tokens that a warp makes of its segment. */
HOST_DEVICE uint32_t segment_tokens(const band_arguments &band)
{
    return ROUND_UP(band.segment_bytes, TOKEN_GROUP);
}

HOST_DEVICE uint32_t slice_scratch_bytes(const band_arguments &band)
{
    return MAX_DISTANCE + 2 * (slice_capacity(band) + SLICE_MARGIN) +
           SLICE_WARPS * segment_tokens(band) * sizeof(uint16_t);
}

/* One block's view of its slice. The scratch is global memory that stays in the caches: shared
 * memory would hold it on few GPUs. */
struct slice {
    uint32_t start, bytes; /* within the band's filtered rows */
    uint32_t history;      /* how many bytes before `data_dev` matches may reach back to */
    uint8_t *data_dev;
    uint16_t *tokens_dev; /* segment_tokens() for each warp */
    uint32_t *chunk_dev;
    uint16_t *candidates_dev;    /* a distance for every two bytes; shares the chunk's memory */
    volatile uint32_t *size_dev; /* the slices after this one wait for it */
};

/* `reach` is the longest distance that will be tried. */
__device__ inline slice slice_of_block(const band_arguments &band, uint32_t reach)
{
    const uint32_t capacity = slice_capacity(band);
    const uint32_t start = blockIdx.x * capacity;
    uint8_t *const data_dev =
        band.scratch_dev + blockIdx.x * slice_scratch_bytes(band) + MAX_DISTANCE;
    uint8_t *const chunk_dev = data_dev + capacity + SLICE_MARGIN;
    return {start,
            MIN(capacity, band.rows * band_stride(band) - start),
            MIN(start, ROUND_UP(reach, VECTOR_BYTES)),
            data_dev,
            reinterpret_cast<uint16_t *>(chunk_dev + capacity + SLICE_MARGIN),
            reinterpret_cast<uint32_t *>(chunk_dev),
            reinterpret_cast<uint16_t *>(chunk_dev),
            band.sizes_dev + blockIdx.x};
}

template <uint32_t COUNT> struct word_array {
    uint32_t words[COUNT];

    __device__ uint8_t byte(uint32_t i) const
    {
        return static_cast<uint8_t>(words[i / 4] >> 8 * (i % 4));
    }

    __device__ bool operator==(const word_array &other) const
    {
        bool equal = true;
#pragma unroll
        for (uint32_t i = 0; i < COUNT; i++)
            equal &= words[i] == other.words[i];
        return equal;
    }
};

template <uint32_t COUNT>
__device__ word_array<COUNT> load_aligned_words(const uint8_t *aligned_dev, int32_t at)
{
    return *reinterpret_cast<const word_array<COUNT> *>(aligned_dev + at);
}

/* Loads from any byte `at` of an array that is aligned to a word. Reads up to four bytes more. */
template <uint32_t COUNT>
__device__ word_array<COUNT> load_words(const uint8_t *aligned_dev, int32_t at)
{
    const uint32_t *const from_dev = reinterpret_cast<const uint32_t *>(aligned_dev) + (at >> 2);
    word_array<COUNT> loaded;
#pragma unroll
    for (uint32_t i = 0; i < COUNT; i++)
        loaded.words[i] =
            __funnelshift_r(from_dev[i], from_dev[i + 1], 8 * static_cast<uint32_t>(at));
    return loaded;
}

#endif
