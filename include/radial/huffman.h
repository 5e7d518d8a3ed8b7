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

SHARED int32_t fixed_log2(uint32_t count)
{
    const float single = (float)count;
    int32_t bits = 0;
    memcpy(&bits, &single, sizeof bits);
    return (bits >> (23 - LOG_SHIFT)) - 127 * LOG_UNIT;
}

SHARED uint32_t bits_at_scale(uint32_t count, int32_t scale, uint32_t max_bits)
{
    const int32_t bits = GREATER(scale - fixed_log2(count), LOG_UNIT) >> LOG_SHIFT;
    return count == 0 ? 0 : LESSER((uint32_t)bits, max_bits);
}

/* The share of a code of `bits` bits in a code space of 2^max_bits. */
SHARED uint32_t code_space(uint32_t bits, uint32_t max_bits)
{
    return bits == 0 ? 0 : 1U << (max_bits - bits);
}

SHARED uint32_t space_at_scale(const uint32_t *counts, uint32_t symbols, int32_t scale,
                               uint32_t max_bits)
{
    uint32_t space = 0;
    for (uint32_t s = lane_index(); s < symbols; s += LANES)
        space += code_space(bits_at_scale(counts[s], scale, max_bits), max_bits);
    return lanes_sum(space);
}

/* Decoders want the code space filled. What is free is a multiple of the longest code's share, so
 * some code can always lose a bit. */
SHARED void fill_code_space(const uint32_t *counts, uint32_t symbols, uint32_t max_bits,
                            uint32_t free_space, uint8_t *bits)
{
    while (free_space > 0) {
        uint32_t best = 0;
        for (uint32_t s = lane_index(); s < symbols; s += LANES) {
            const uint32_t gain = (uint32_t)fixed_log2(counts[s]) + bits[s] * LOG_UNIT;
            const bool fits = (bits[s] > 1) & (code_space(bits[s], max_bits) <= free_space);
            const uint32_t bid = fits ? gain << 16 | s : 0;
            best = GREATER(best, bid);
        }
        const uint32_t winner = lanes_max(best) & 0xffff;
        uint32_t taken = 0;
        if (winner % LANES == lane_index())
            taken = code_space(bits[winner]--, max_bits);
        free_space -= lanes_sum(taken);
    }
}

/* All lanes call this together. A code needs two symbols, so the first two may be counted once. */
SHARED void huffman_lengths(uint32_t *counts, uint32_t symbols, uint32_t max_bits, uint8_t *bits)
{
    uint32_t used = 0;
    for (uint32_t s = lane_index(); s < symbols; s += LANES)
        used += counts[s] != 0;
    if (lanes_sum(used) < 2)
        for (uint32_t s = lane_index(); s < 2; s += LANES)
            counts[s] = GREATER(counts[s], 1);

    int32_t too_low = 0;
    for (int32_t step = 16 * LOG_UNIT; step > 0; step /= 2)
        if (space_at_scale(counts, symbols, too_low + step, max_bits) > 1U << max_bits)
            too_low += step;

    const int32_t scale = too_low + 1;
    for (uint32_t s = lane_index(); s < symbols; s += LANES)
        bits[s] = (uint8_t)bits_at_scale(counts[s], scale, max_bits);
    const uint32_t free_space = (1U << max_bits) - space_at_scale(counts, symbols, scale, max_bits);
    fill_code_space(counts, symbols, max_bits, free_space, bits);
    lanes_sync();
}

/* Deflate packs a code from its top bit, and all else from the bottom. */
SHARED uint32_t reverse_code(uint32_t code, uint32_t bits)
{
    code = (code & 0x5555) << 1 | (code >> 1 & 0x5555);
    code = (code & 0x3333) << 2 | (code >> 2 & 0x3333);
    code = (code & 0x0f0f) << 4 | (code >> 4 & 0x0f0f);
    code = (code & 0x00ff) << 8 | (code >> 8 & 0x00ff);
    return code >> (16 - bits);
}

#endif
