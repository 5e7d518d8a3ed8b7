/* Huffman coding: turns a slice's tokens into a deflate block. Each thread counts the bits of its
 * tokens, a prefix sum tells it where they go, and all write at once. */
#ifndef CUDA_DEFLATE_PACK_CUH
#define CUDA_DEFLATE_PACK_CUH

#include <cub/block/block_scan.cuh>

#include "deflate/slice.cuh"
#include "radial/huffman.h"

/* Bits 0 to 15: a symbol's code. 16 to 23: its length. 24 up: that length plus the extra bits. */
struct huffman_code {
    uint32_t word;

    __device__ uint32_t bits() const
    {
        return word >> 24;
    }

    __device__ uint32_t with(uint32_t extra) const
    {
        return (word & 0xffff) | extra << (word >> 16 & 0xff);
    }
};

/* The symbols of one prefix code, by the lengths of their codes. It starts as zeros. */
struct length_sets {
    uint32_t sizes[MAX_CODE_BITS + 1];
    uint32_t members[MAX_CODE_BITS + 1][DIVIDE_UP(SYMBOLS, 32)]; /* a bit for each symbol */

    __device__ void add(uint32_t symbol, uint32_t length)
    {
        if (length == 0)
            return;
        atomicAdd(&sizes[length], 1);
        atomicOr(&members[length][symbol / 32], 1U << symbol % 32);
    }

    /* Canonical codes count up by length, and then by symbol. */
    __device__ huffman_code code_of(uint32_t symbol, uint32_t length, uint32_t extra_bits) const
    {
        uint32_t value = 0;
        for (uint32_t shorter = 1; shorter < length; shorter++)
            value = 2 * (value + sizes[shorter]);
        for (uint32_t word = 0; word < symbol / 32; word++)
            value += __popc(members[length][word]);
        value += __popc(members[length][symbol / 32] & ((1U << symbol % 32) - 1));
        return {reverse_code(value, length) | length << 16 | (length + extra_bits) << 24};
    }
};

template <uint32_t SIZE> struct alphabet {
    uint32_t counts[SIZE];
    huffman_code codes[SIZE];
    uint8_t bits[SIZE];
};

using bit_scan = cub::BlockScan<uint64_t, SLICE_THREADS, cub::BLOCK_SCAN_WARP_SCANS>;

struct pack_memory {
    alphabet<SYMBOLS + 1> symbols; /* the last is TOKEN_PADDING */
    alphabet<HEADER_SYMBOLS> header;
    struct {
        length_sets litlen, distance, header;
    } sets;
    uint32_t run_starts[DIVIDE_UP(SYMBOLS + 1, WARP)]; /* a bit a symbol, and one at the end */
    bit_scan::TempStorage scan;
};

/* Calls `visit(symbol, extra)` for this lane's part of its warp's tokens. */
template <typename Visit> __device__ void for_my_tokens(const token_list &list, Visit visit)
{
    const uint32_t groups = list.count / TOKEN_GROUP;
    const uint32_t per_lane = DIVIDE_UP(groups, WARP);
    const uint32_t end = min((lane_index() + 1) * per_lane, groups);
    for (uint32_t group = lane_index() * per_lane; group < end; group++) {
        const uint4 loaded = reinterpret_cast<const uint4 *>(list.tokens_dev)[group];
        const uint32_t pairs[] = {loaded.x, loaded.y, loaded.z, loaded.w};
#pragma unroll
        for (uint32_t i = 0; i < TOKEN_GROUP; i++) {
            const uint32_t packed = pairs[i / 2] >> 16 * (i % 2) & 0xffff;
            deflate_token token = {packed % (1U << TOKEN_EXTRA_SHIFT), packed >> TOKEN_EXTRA_SHIFT,
                                   0};
            if (packed >= TOKEN_IS_DISTANCE)
                token = distance_token(packed - TOKEN_IS_DISTANCE + 1);
            visit(token.symbol, token.extra);
        }
    }
}

/* The same for the header's tokens. The thread of a run's first symbol takes the whole `run`. */
template <typename Visit>
__device__ void for_my_header_tokens(const pack_memory &memory, uint32_t run, Visit visit)
{
    for (uint32_t left = run; left > 0;) {
        const deflate_token token =
            header_token(memory.symbols.bits[threadIdx.x], left < run, &left);
        visit(token.symbol, token.extra);
    }
}

/* The header holds the code lengths in run-length coding. Returns the length of the run that starts
 * at the symbol with this thread's number, or 0. */
__device__ inline uint32_t find_my_run(pack_memory &memory)
{
    const uint8_t *const bits = memory.symbols.bits;
    const uint32_t thread = threadIdx.x;
    const bool is_first = thread < SYMBOLS && (thread == 0 || bits[thread - 1] != bits[thread]);
    const uint32_t starts = __ballot_sync(WHOLE_WARP, is_first || thread == SYMBOLS);
    if (thread <= SYMBOLS && lane_index() == 0)
        memory.run_starts[thread / WARP] = starts;
    __syncthreads();
    if (!is_first)
        return 0;

    uint32_t word = thread / WARP;
    uint32_t later = starts & ~1U << lane_index();
    while (later == 0)
        later = memory.run_starts[++word];
    return word * WARP + __ffs(static_cast<int>(later)) - 1 - thread;
}

/* Makes all three codes. Returns the length of the header's run that is this thread's, or 0. */
__device__ inline uint32_t build_codes(pack_memory &memory, const token_list &list)
{
    auto &symbols = memory.symbols;
    auto &header = memory.header;
    const uint32_t thread = threadIdx.x;
    if (thread <= SYMBOLS)
        symbols.counts[thread] = thread == END_OF_BLOCK;
    if (thread < HEADER_SYMBOLS)
        header.counts[thread] = 0;
    if (thread < sizeof memory.sets / sizeof(uint32_t))
        reinterpret_cast<uint32_t *>(&memory.sets)[thread] = 0;
    __syncthreads();

    for_my_tokens(list, [&](uint32_t symbol, uint32_t) { atomicAdd(&symbols.counts[symbol], 1); });
    __syncthreads();

    if (thread < 2 * WARP) {
        const uint32_t first = thread < WARP ? 0 : FIRST_DISTANCE;
        huffman_lengths(symbols.counts + first, thread < WARP ? LITLEN_SYMBOLS : DISTANCE_SYMBOLS,
                        MAX_CODE_BITS, symbols.bits + first);
    }
    __syncthreads();

    /* The last warps take the symbols, while the first take the header. */
    const uint32_t mine = SLICE_THREADS - 1 - thread;
    length_sets &sets = mine < FIRST_DISTANCE ? memory.sets.litlen : memory.sets.distance;
    if (mine < SYMBOLS)
        sets.add(mine, symbols.bits[mine]);
    const uint32_t run = find_my_run(memory);
    for_my_header_tokens(memory, run,
                         [&](uint32_t symbol, uint32_t) { atomicAdd(&header.counts[symbol], 1); });
    if (mine < SYMBOLS)
        symbols.codes[mine] = sets.code_of(mine, symbols.bits[mine], symbol_extra_bits(mine));
    if (mine == TOKEN_PADDING)
        symbols.codes[mine] = {0};
    __syncthreads();

    if (thread < WARP) {
        huffman_lengths(header.counts, HEADER_SYMBOLS, MAX_HEADER_CODE_BITS, header.bits);
        const uint32_t length = thread < HEADER_SYMBOLS ? header.bits[thread] : 0;
        memory.sets.header.add(thread, length);
        __syncwarp();
        if (thread < HEADER_SYMBOLS)
            header.codes[thread] =
                memory.sets.header.code_of(thread, length, header_extra_bits(thread));
    }
    __syncthreads();
    return run;
}

/* Writes into zeroed words. Its first and last may be shared with other writers. */
class atomic_bit_writer
{
  public:
    __device__ atomic_bit_writer(uint32_t *words_dev, uint32_t first_bit)
        : first_dev_(words_dev + first_bit / 32), next_dev_(first_dev_), count_(first_bit % 32)
    {
    }

    __device__ void add(uint32_t bits, uint32_t count)
    {
        buffer_ |= uint64_t{bits} << count_;
        count_ += count;
        if (count_ < 32)
            return;
        if (next_dev_ == first_dev_)
            atomicOr(next_dev_, static_cast<uint32_t>(buffer_));
        else
            *next_dev_ = static_cast<uint32_t>(buffer_);
        next_dev_++;
        buffer_ >>= 32;
        count_ -= 32;
    }

    __device__ void add(huffman_code code, uint32_t extra)
    {
        add(code.with(extra), code.bits());
    }

    __device__ void flush()
    {
        if (buffer_ != 0)
            atomicOr(next_dev_, static_cast<uint32_t>(buffer_));
    }

  private:
    uint32_t *first_dev_, *next_dev_;
    uint64_t buffer_ = 0;
    uint32_t count_;
};

__device__ inline void put_stored(const slice &slice, uint8_t *out_dev)
{
    for (uint32_t at = threadIdx.x; at < slice.bytes; at += SLICE_THREADS) {
        uint8_t *const byte_dev = out_dev + at + (at / STORED_MAX_BYTES + 1) * STORED_HEAD_BYTES;
        *byte_dev = slice.data_dev[at];
        if (at % STORED_MAX_BYTES == 0)
            stored_put_head(byte_dev - STORED_HEAD_BYTES,
                            min(slice.bytes - at, uint32_t{STORED_MAX_BYTES}));
    }
}

/* Writes the slice as deflate blocks from byte `start` of its chunk, and returns where they end.
 * Zeros follow, for the CRC and up to a whole vector. The caller synchronises before reading. */
__device__ inline uint32_t pack_slice(pack_memory &memory, const slice &slice,
                                      const token_list &list, uint32_t start)
{
    const uint32_t run = build_codes(memory, list);
    const huffman_code *const codes = memory.symbols.codes;
    const huffman_code *const header_codes = memory.header.codes;

    /* One scan serves both: the header's bits in the high half, the tokens' in the low. */
    uint32_t header_bits = 0, token_bits = 0;
    for_my_header_tokens(memory, run, [&](uint32_t symbol, uint32_t) {
        header_bits += header_codes[symbol].bits();
    });
    for_my_tokens(list, [&](uint32_t symbol, uint32_t) { token_bits += codes[symbol].bits(); });
    uint64_t before = 0, all = 0;
    bit_scan(memory.scan).ExclusiveSum(uint64_t{header_bits} << 32 | token_bits, before, all);

    const uint32_t header_at = 8 * start + DYNAMIC_HEAD_BITS + 3 * HEADER_SYMBOLS;
    const uint32_t tokens_at = header_at + static_cast<uint32_t>(all >> 32);
    const uint32_t tail_at = tokens_at + static_cast<uint32_t>(all);
    const uint32_t aligned_at = ROUND_UP(tail_at + codes[END_OF_BLOCK].bits() + 3, 8);
    const uint32_t coded_end = aligned_at / 8 + 4;
    const uint32_t stored_end = start + static_cast<uint32_t>(stored_bytes(slice.bytes));
    const uint32_t end = min(coded_end, stored_end);
    if (threadIdx.x == 0)
        *slice.size_dev = end + CHUNK_CRC_BYTES;

    for (uint32_t i = threadIdx.x; i < DIVIDE_UP(end + CHUNK_CRC_BYTES, 16); i += SLICE_THREADS)
        reinterpret_cast<uint4 *>(slice.chunk_dev)[i] = {};
    __syncthreads();
    if (stored_end <= coded_end) {
        put_stored(slice, reinterpret_cast<uint8_t *>(slice.chunk_dev) + start);
        return end;
    }

    atomic_bit_writer header(slice.chunk_dev, header_at + static_cast<uint32_t>(before >> 32));
    for_my_header_tokens(memory, run, [&](uint32_t symbol, uint32_t extra) {
        header.add(header_codes[symbol], extra);
    });
    header.flush();
    atomic_bit_writer body(slice.chunk_dev, tokens_at + static_cast<uint32_t>(before));
    for_my_tokens(list, [&](uint32_t symbol, uint32_t extra) { body.add(codes[symbol], extra); });
    body.flush();

    if (threadIdx.x == SLICE_THREADS - 1) {
        atomic_bit_writer head(slice.chunk_dev, 8 * start);
        head.add(DYNAMIC_HEAD, DYNAMIC_HEAD_BITS);
        for (uint32_t i = 0; i < HEADER_SYMBOLS; i++)
            head.add(memory.header.bits[header_symbol_at(i)], 3);
        head.flush();
        atomic_bit_writer tail(slice.chunk_dev, tail_at);
        tail.add(codes[END_OF_BLOCK].with(0), aligned_at - tail_at);
        tail.add(EMPTY_STORED_LENGTHS, 32);
        tail.flush();
    }
    return end;
}

#endif
