/* LZ77's hash tables: finds a candidate distance for every two bytes of a slice.
 *
 * Every position is looked up, but only every fourth is inserted. That costs less, and it finds
 * longer matches too: neighbouring positions get different candidates, and the parser tries each
 * candidate at all the bytes of its window. */
#ifndef CUDA_DEFLATE_HASH_CUH
#define CUDA_DEFLATE_HASH_CUH

#include "deflate/slice.cuh"

/* An entry is the index of a word of the data, and below it 16 more bits of the hash, which keep
 * out most false matches. The greatest entry wins, so the threads' order does not count. */
template <uint32_t INDEX_BITS> struct hash_table {
    /* Added to positions: those of the history are negative, and 0 must be out of reach. */
    static constexpr int32_t ORIGIN = 2 * MAX_DISTANCE;
    static_assert((ORIGIN + MAX_SLICE_BYTES) / 4 <= UINT16_MAX, "a word's index must fit");

    uint32_t entries[1U << INDEX_BITS];

    __device__ static uint32_t entry(uint32_t hash, int32_t word_at)
    {
        return static_cast<uint32_t>(word_at + ORIGIN) / 4 << 16 | (hash & 0xffff);
    }

    __device__ void clear()
    {
        for (uint32_t i = threadIdx.x; i < COUNT_OF(entries); i += SLICE_THREADS)
            entries[i] = 0;
    }

    __device__ void insert(uint32_t hash, int32_t word_at)
    {
        atomicMax(&entries[hash >> (32 - INDEX_BITS)], entry(hash, word_at));
    }

    /* The distance from `byte` of a word to the latest word with this hash, or else `otherwise`. */
    __device__ uint32_t find(uint32_t hash, int32_t word_at, uint32_t byte,
                             uint32_t otherwise) const
    {
        const uint32_t difference = entry(hash, word_at) - entries[hash >> (32 - INDEX_BITS)];
        /* Swapped, the halves give the distance in words, or a huge one if the hashes differ. */
        const uint32_t words = __funnelshift_r(difference, difference, 16);
        return words < MAX_DISTANCE / 4 ? 4 * words + byte : otherwise;
    }
};

/* A smooth band has so few different short strings that the latest is seldom the start of a long
 * match. So it is hashed at 8 bytes and at 32, and the longer wins. A busy band is hashed at 5. */
struct hash_tables {
    hash_table<13> of_short;
    hash_table<12> of_long;
};

/* Whether WORDS words from the aligned `at` only repeat the pixel before them. */
template <uint32_t WORDS>
__device__ bool is_run(const band_arguments &band, const slice &slice, int32_t at)
{
    const int32_t left =
        max(at - static_cast<int32_t>(band.pixel_bytes), -static_cast<int32_t>(slice.history));
    return load_aligned_words<WORDS>(slice.data_dev, at) == load_words<WORDS>(slice.data_dev, left);
}

/* The hashes at the four bytes of one word. */
template <bool BUSY> struct word_hashes {
    static constexpr uint32_t WORDS = BUSY ? 2 : 8, SECOND_WORD_MASK = BUSY ? 0xff : UINT32_MAX;
    static constexpr uint32_t MULTIPLIER = 0x9e3779b1;

    int32_t at;
    /* The parser finds runs without help. A short one would crowd the tables, and a candidate in a
     * long one would keep a lane from a better place in the rows above. */
    bool in_short_run, in_long_run;
    uint32_t of_short[4], of_long[4];

    __device__ word_hashes(const band_arguments &band, const slice &slice, int32_t word_at)
        : at(word_at), in_short_run(is_run<2>(band, slice, at)),
          in_long_run(!BUSY && is_run<4>(band, slice, at))
    {
        const auto here = load_aligned_words<WORDS + 1>(slice.data_dev, at);
#pragma unroll
        for (uint32_t byte = 0; byte < 4; byte++) {
            const auto word = [&](uint32_t i) {
                return __funnelshift_r(here.words[i], here.words[i + 1], 8 * byte);
            };
            uint32_t hash = word(0) * 0x85ebca6bU + (word(1) & SECOND_WORD_MASK) * MULTIPLIER;
            of_short[byte] = hash;
#pragma unroll
            for (uint32_t i = 2; i < WORDS; i++)
                hash = (hash + word(i)) * MULTIPLIER;
            of_long[byte] = hash;
        }
    }

    /* For `byte` and the one after it; 0 for none. */
    __device__ uint32_t candidate(const hash_tables &tables, uint32_t byte) const
    {
        uint32_t distance = tables.of_short.find(of_short[byte + 1], at, byte + 1, 0);
        distance = tables.of_short.find(of_short[byte], at, byte, distance);
        if (BUSY)
            return distance;
        distance = tables.of_long.find(of_long[byte + 1], at, byte + 1, distance);
        return tables.of_long.find(of_long[byte], at, byte, distance);
    }

    __device__ void insert(hash_tables &tables) const
    {
        if (!in_short_run)
            tables.of_short.insert(of_short[0], at);
        if (!in_short_run && !BUSY)
            tables.of_long.insert(of_long[0], at);
    }
};

/* The block goes through the slice in steps: all threads look up what earlier steps inserted, and
 * then all insert their words. A step cannot match itself, so the first of a band are short. */
template <bool BUSY>
__device__ void find_candidates(const band_arguments &band, const slice &slice, hash_tables &tables)
{
    constexpr int32_t MIN_STEP = 256, MAX_STEP = 4 * SLICE_THREADS;
    const auto mine = static_cast<int32_t>(4 * threadIdx.x);
    const auto bytes = static_cast<int32_t>(slice.bytes);
    const auto history = static_cast<int32_t>(slice.history);
    tables.of_short.clear();
    tables.of_long.clear();
    __syncthreads();
    for (int32_t at = mine - history; at < 0; at += MAX_STEP)
        word_hashes<BUSY>(band, slice, at).insert(tables);

    for (int32_t start = 0, end = 0; start < bytes; start = end) {
        end = min(start + min(max(start + history, MIN_STEP), MAX_STEP), bytes);
        const bool inside = start + mine < end;
        const word_hashes<BUSY> hashes(band, slice, inside ? start + mine : 0);
        __syncthreads();
        if (inside)
            *reinterpret_cast<uint32_t *>(slice.candidates_dev + hashes.at / 2) =
                hashes.in_long_run
                    ? 0
                    : hashes.candidate(tables, 0) | hashes.candidate(tables, 2) << 16;
        __syncthreads();
        if (inside)
            hashes.insert(tables);
    }
    __syncthreads();
}

#endif
