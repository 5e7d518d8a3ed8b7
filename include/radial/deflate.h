/* The alphabets and block formats of deflate (RFC 1951), as both coders use them. */
#ifndef RADIAL_DEFLATE_H
#define RADIAL_DEFLATE_H

#include "radial/portable.h"

enum {
    MIN_MATCH = 3,
    MAX_MATCH = 258,
    MAX_DISTANCE = 32768,

    END_OF_BLOCK = 256,
    LITLEN_SYMBOLS = 286,
    DISTANCE_SYMBOLS = 30,
    /* Distance symbols are numbered after the others, in the order of a block's header. */
    FIRST_DISTANCE = LITLEN_SYMBOLS,
    SYMBOLS = LITLEN_SYMBOLS + DISTANCE_SYMBOLS,
    HEADER_SYMBOLS = 19,

    /* One less than deflate allows, so that four codes and seven waiting bits fit in a word. */
    MAX_CODE_BITS = 14,
    MAX_HEADER_CODE_BITS = 7,
    MAX_HEADER_BYTES = (17 + 3 * HEADER_SYMBOLS + MAX_HEADER_CODE_BITS * SYMBOLS + 7) / 8,

    STORED_MAX_BYTES = 65535,
    STORED_HEAD_BYTES = 5,
};

/* A symbol, and the bits that follow its code. */
struct deflate_token {
    uint32_t symbol, extra, extra_bits;
};

HOST_DEVICE uint32_t floor_log2(uint32_t v)
{
#ifdef __CUDA_ARCH__
    return 31 - __clz((int)v);
#else
    return 31 - (uint32_t)__builtin_clz(v);
#endif
}

HOST_DEVICE struct deflate_token length_token(uint32_t length)
{
    const uint32_t rest = length - MIN_MATCH;
    const uint32_t bits = floor_log2(rest | 4) - 2;
    const struct deflate_token token = {257 + 4 * bits + (rest >> bits), rest & ((1U << bits) - 1),
                                        bits};
    const struct deflate_token longest = {285, 0, 0};
    return length == MAX_MATCH ? longest : token;
}

HOST_DEVICE struct deflate_token distance_token(uint32_t distance)
{
    const uint32_t rest = distance - 1;
    const uint32_t bits = floor_log2(rest | 2) - 1;
    const struct deflate_token token = {FIRST_DISTANCE + 2 * bits + (rest >> bits),
                                        rest & ((1U << bits) - 1), bits};
    return token;
}

/* The `extra_bits` of the tokens that have `symbol`. */
HOST_DEVICE uint32_t symbol_extra_bits(uint32_t symbol)
{
    if (symbol >= FIRST_DISTANCE)
        return MAX((symbol - FIRST_DISTANCE) / 2, 1) - 1;
    return symbol >= 261 && symbol < 285 ? (symbol - 261) / 4 : 0;
}

HOST_DEVICE uint32_t header_extra_bits(uint32_t symbol)
{
    return symbol < 16 ? 0 : symbol == 18 ? 7 : symbol - 14;
}

/* A dynamic block's header holds the code lengths in run-length coding. Returns the next token for
 * a run with `*left` lengths to go. `begun` says that the run's first length has been written. */
HOST_DEVICE struct deflate_token header_token(uint32_t code_bits, bool begun, uint32_t *left)
{
    const bool repeats = *left >= 3 && (code_bits == 0 || begun);
    const uint32_t taken = !repeats ? 1 : MIN(*left, code_bits == 0 ? 138U : 6U);
    *left -= taken;

    const struct deflate_token plain = {code_bits, 0, 0};
    const struct deflate_token again = {16, taken - 3, 2};
    const struct deflate_token few_zeros = {17, taken - 3, 3};
    const struct deflate_token many_zeros = {18, taken - 11, 7};
    return !repeats ? plain : code_bits != 0 ? again : taken <= 10 ? few_zeros : many_zeros;
}

/* A dynamic block that is not the last, with every symbol of the three alphabets listed. */
enum {
    DYNAMIC_HEAD = 2 << 1 | (LITLEN_SYMBOLS - 257) << 3 | (DISTANCE_SYMBOLS - 1) << 8 |
                   (HEADER_SYMBOLS - 4) << 13,
    DYNAMIC_HEAD_BITS = 17,
};

/* The header's own code lengths follow that head in a fixed order. This is the `i`th symbol. */
HOST_DEVICE uint32_t header_symbol_at(uint32_t i)
{
    /* 16 17 18 0, then outwards from 8: 8 7 9 6 10 ... 1 15. */
    return i < 3 ? 16 + i : i == 3 ? 0 : i % 2 == 0 ? 6 + i / 2 : 9 - i / 2;
}

/* An empty stored block brings a dynamic one to the end of a byte, so that blocks can be joined
 * without shifting: three zero bits, zeros up to the next byte, and then these 32 bits. */
#define EMPTY_STORED_LENGTHS 0xffff0000U

/* A stored block that starts on a byte and is not the last. */
HOST_DEVICE void stored_put_head(uint8_t *out, uint32_t bytes)
{
    out[0] = 0;
    out[1] = (uint8_t)bytes;
    out[2] = (uint8_t)(bytes >> 8);
    out[3] = (uint8_t)~out[1];
    out[4] = (uint8_t)~out[2];
}

/* The size of `bytes` in stored blocks, which no coder's output exceeds. */
HOST_DEVICE size_t stored_bytes(size_t bytes)
{
    return bytes + DIVIDE_UP(bytes, STORED_MAX_BYTES) * STORED_HEAD_BYTES;
}

#endif
