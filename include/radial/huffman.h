/* Prefix codes from symbol counts, with no sorting and no tree, so that a warp makes them as easily
 * as a CPU thread.
 *
 * The best lengths under Kraft's inequality are log2(scale / count), rounded, for some scale. A
 * bisection finds the least scale whose lengths fit, and the code space that is left goes to the
 * symbols that gain most from it. Lengths are limited from the start. */
#ifndef RADIAL_HUFFMAN_H
#define RADIAL_HUFFMAN_H

#include <string.h>

#include "radial/deflate.h"
#include "radial/lanes.h"

/* About log2(count), in fixed point: a float's exponent and the top of its mantissa. Doubling the
 * count adds exactly one unit. */
enum { LOG_SHIFT = 7, LOG_UNIT = 1 << LOG_SHIFT };

HOST_DEVICE int32_t fixed_log2(uint32_t count)
{
    const float single = (float)count;
    int32_t bits = 0;
    memcpy(&bits, &single, sizeof bits);
    return (bits >> (23 - LOG_SHIFT)) - 127 * LOG_UNIT;
}

/* Lane i has the symbols i, i + LANES, i + 2 * LANES and so on. A GPU keeps them in registers. */
struct lane_symbols {
    uint32_t count, max_bits;
    int32_t weights[DIVIDE_UP(LITLEN_SYMBOLS, LANES)]; /* negative for a symbol that is not used */
    int32_t bits[DIVIDE_UP(LITLEN_SYMBOLS, LANES)];
};

#ifdef __CUDA_ARCH__
#define FOR_LANE_SYMBOLS(i, lane)                                                                  \
    _Pragma("unroll") for (uint32_t i = 0; i < COUNT_OF((lane)->bits); i++)
#else
/* NOLINTNEXTLINE(bugprone-macro-parentheses) */
#define FOR_LANE_SYMBOLS(i, lane) for (uint32_t i = 0; i < (lane)->count; i++)
#endif

/* A weight has the count's logarithm in its high bits and the symbol in its low ones. So no two are
 * equal, and raising the scale by 1 changes at most one length. */
enum { SYMBOL_BITS = 9, WEIGHT_SHIFT = LOG_SHIFT + SYMBOL_BITS };

HOST_DEVICE int32_t code_space(const struct lane_symbols *lane, uint32_t i)
{
    const int32_t space = (1 << lane->max_bits) >> lane->bits[i];
    return lane->weights[i] < 0 ? 0 : space;
}

/* Gives every symbol its length at `scale`. Returns the code space left, which may be negative. */
HOST_DEVICE int32_t apply_scale(struct lane_symbols *lane, int32_t scale)
{
    int32_t taken = 0;
    FOR_LANE_SYMBOLS (i, lane) {
        const int32_t bits = MAX(scale - lane->weights[i], 1 << WEIGHT_SHIFT) >> WEIGHT_SHIFT;
        lane->bits[i] = MIN(bits, (int32_t)lane->max_bits);
        taken += code_space(lane, i);
    }
    return (1 << lane->max_bits) - (int32_t)lanes_sum((uint32_t)taken);
}

/* Decoders require a complete code. The free space is a multiple of what the longest code takes,
 * so some code can always be shortened. */
HOST_DEVICE void fill_code_space(struct lane_symbols *lane, int32_t free_space)
{
    while (free_space > 0) {
        int32_t best = 0;
        FOR_LANE_SYMBOLS (i, lane) {
            const int32_t gain = lane->weights[i] + (lane->bits[i] << WEIGHT_SHIFT);
            const bool fits =
                (lane->weights[i] >= 0) & (lane->bits[i] > 1) & (code_space(lane, i) <= free_space);
            const int32_t candidate = fits ? gain : 0;
            best = MAX(best, candidate);
        }
        const uint32_t winner = lanes_max((uint32_t)best) % (1U << SYMBOL_BITS);
        int32_t taken = 0;
        FOR_LANE_SYMBOLS (i, lane) {
            const bool wins = lane_index() + i * LANES == winner;
            const int32_t space = code_space(lane, i);
            taken += wins ? space : 0;
            lane->bits[i] -= wins;
        }
        free_space -= (int32_t)lanes_sum((uint32_t)taken);
    }
}

/* All lanes call this together. A code needs two symbols, so the first two get one if need be. */
HOST_DEVICE void huffman_lengths(const uint32_t *counts, uint32_t symbols, uint32_t max_bits,
                                 uint8_t *bits)
{
    uint32_t used = 0;
    for (uint32_t s = lane_index(); s < symbols; s += LANES)
        used += counts[s] != 0;
    const uint32_t forced = lanes_sum(used) < 2 ? 2 : 0;

    struct lane_symbols lane;
    lane.count = DIVIDE_UP(symbols, LANES);
    lane.max_bits = max_bits;
    FOR_LANE_SYMBOLS (i, &lane) {
        const uint32_t s = lane_index() + i * LANES;
        const uint32_t count = s < symbols ? counts[s] + (s < forced) : 0;
        lane.weights[i] = count == 0 ? -1 : fixed_log2(count) << SYMBOL_BITS | (int32_t)s;
    }

    int32_t too_low = 0;
    for (int32_t step = 16 << WEIGHT_SHIFT; step > 0; step /= 2)
        if (apply_scale(&lane, too_low + step) < 0)
            too_low += step;
    fill_code_space(&lane, apply_scale(&lane, too_low + 1));

    FOR_LANE_SYMBOLS (i, &lane) {
        const uint32_t s = lane_index() + i * LANES;
        if (s < symbols)
            bits[s] = lane.weights[i] < 0 ? 0 : (uint8_t)lane.bits[i];
    }
    lanes_sync();
}

/* Deflate packs a code from its top bit, and all else from the bottom. */
HOST_DEVICE uint32_t reverse_code(uint32_t code, uint32_t bits)
{
    code = (code & 0x5555) << 1 | (code >> 1 & 0x5555);
    code = (code & 0x3333) << 2 | (code >> 2 & 0x3333);
    code = (code & 0x0f0f) << 4 | (code >> 4 & 0x0f0f);
    code = (code & 0x00ff) << 8 | (code >> 8 & 0x00ff);
    return code >> (16 - bits);
}

#endif
