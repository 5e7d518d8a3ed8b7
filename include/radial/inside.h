/* Scanline filling by the even-odd rule, with a bit for each sample of a row. Every edge that
 * crosses the row flips the bit of the first sample to its right. A prefix XOR then marks those
 * inside. */
#ifndef RADIAL_INSIDE_H
#define RADIAL_INSIDE_H

#include "radial/sample.h"

HOST_DEVICE uint32_t inside_words(const struct sample_axis *columns)
{
    return DIVIDE_UP(sample_count(columns), 32);
}

/* The first sample past `place`, or the count of them if there is none. */
HOST_DEVICE uint32_t first_sample_past(const struct sample_axis *axis, double place)
{
    const double sample =
        floor((place + 0.5) * axis->samples + 0.5) - (double)axis->first * axis->samples;
    return (uint32_t)MAX(0.0, MIN(sample, (double)sample_count(axis)));
}

/* The sample whose bit `edge` flips in the row at `y`, or the count of them if it flips none. An
 * edge includes its upper end and not its lower one, so a vertex on the row counts only once. */
HOST_DEVICE uint32_t flipped_sample(const struct sample_axis *columns, const struct edge *edge,
                                    double y)
{
    const struct point from = edge->from, to = edge->to;
    if ((from.y <= y) == (to.y <= y))
        return sample_count(columns);
    return first_sample_past(columns, from.x + (y - from.y) / (to.y - from.y) * (to.x - from.x));
}

/* Whether an edge in `box` can flip a sample in the rows from `top` to `bottom`. One that is a
 * pixel past the last column cannot, however it is rounded. */
HOST_DEVICE bool box_may_flip(const struct bounds *box, const struct sample_axis *columns,
                              double top, double bottom)
{
    return box->min.y <= bottom && box->max.y > top &&
           box->min.x <= columns->first + columns->count + 1.0;
}

/* Sets each bit to the XOR of itself and all lower ones. */
HOST_DEVICE uint32_t prefix_xor(uint32_t word)
{
    for (int shift = 1; shift < 32; shift *= 2)
        word ^= word << shift;
    return word;
}

HOST_DEVICE void accumulate_flips(uint32_t *words, uint32_t count)
{
    for (uint32_t i = 0, carry = 0; i < count; i++) {
        words[i] = prefix_xor(words[i]) ^ carry;
        carry = 0 - (words[i] >> 31);
    }
}

HOST_DEVICE bool is_inside(const uint32_t *words, uint32_t sample)
{
    return (words[sample / 32] >> sample % 32 & 1) != 0;
}

#endif
