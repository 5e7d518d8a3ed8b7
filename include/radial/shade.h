/* From a pixel's value to its bytes. */
#ifndef RADIAL_SHADE_H
#define RADIAL_SHADE_H

#include <string.h>

#include "radial/maths.h"
#include "radial/scene.h"

/* NaN gives 0. */
HOST_DEVICE double unit_interval(double p)
{
    const double above = p > 0 ? p : 0;
    return above < 1 ? above : 1;
}

HOST_DEVICE double place_in_range(const struct shading *shading, double value)
{
    return unit_interval((value - shading->low) / (shading->high - shading->low));
}

HOST_DEVICE double place_in_period(const struct shading *shading, double value)
{
    const double turns = value / shading->period;
    return unit_interval(turns - floor(turns));
}

/* From 0 to 1. */
HOST_DEVICE double place_of(const struct shading *shading, double value)
{
    return shading->tone == TONE_WRAP ? place_in_period(shading, value)
                                      : place_in_range(shading, value);
}

/* Ordered dither by the R2 low-discrepancy sequence, whose multipliers are powers of the plastic
 * number's inverse. A threshold is strictly between 0 and 1, so whole levels stay as they are. */
HOST_DEVICE double dither_threshold(uint32_t canvas_column, uint32_t canvas_row)
{
    const uint32_t phase = canvas_column * 0xc13fa9a9U + canvas_row * 0x91e10da5U;
    return ((int32_t)(phase >> 8) + 0.5) * 0x1p-24;
}

HOST_DEVICE double rounding_threshold(const struct scene *scene, uint32_t column, uint32_t row)
{
    const double threshold = dither_threshold(scene->x.first + column, scene->y.first + row);
    return scene->shading.dither ? threshold : 0.5;
}

HOST_DEVICE int32_t level_in_range(const struct shading *shading, double p, double threshold)
{
    return (int32_t)(p * (int32_t)((1U << shading->depth) - 1) + threshold);
}

HOST_DEVICE int32_t level_in_period(const struct shading *shading, double p, double threshold)
{
    const int32_t levels = (int32_t)shading->levels;
    const int32_t level = (int32_t)(p * levels + threshold);
    return level < levels ? level : 0;
}

/* The visible stop nearest to `p`, which lies just below the stop `above`. NULL if none is. */
HOST_DEVICE const struct stop *nearest_visible(const struct scene *scene, uint32_t above, double p)
{
    const struct stop *const stops = scene->stops;
    uint32_t before = above;
    uint32_t after = above;
    while (before > 0 && stops[before - 1].rgba[3] == 0)
        before--;
    while (after < scene->shading.stop_count && stops[after].rgba[3] == 0)
        after++;
    if (after == scene->shading.stop_count)
        return before > 0 ? &stops[before - 1] : NULL;
    if (before > 0 && p - stops[before - 1].position <= stops[after].position - p)
        return &stops[before - 1];
    return &stops[after];
}

/* How many stops lie at or below `p`. */
HOST_DEVICE uint32_t stops_reached(const struct scene *scene, double p)
{
    const struct stop *const stops = scene->stops;
    const uint32_t count = scene->shading.stop_count;
    /* Right at once for evenly spaced stops, which the long lists are. */
    uint32_t reached = (uint32_t)(int32_t)(p * (int32_t)(count - 1)) + 1;
    while (reached > 0 && stops[reached - 1].position > p)
        reached--;
    while (reached < count && stops[reached].position <= p)
        reached++;
    return reached;
}

/* How far `p` is on the way from one stop to the next. */
HOST_DEVICE double stop_share(const struct stop *from, const struct stop *to, double p)
{
    return from == to ? 0 : (p - from->position) / (to->position - from->position);
}

HOST_DEVICE double blend(double from, double to, double share)
{
    return from + (to - from) * share;
}

/* Blends premultiplied, as CSS does, and gives straight alpha. */
HOST_DEVICE void colour_at(const struct scene *scene, double p, double rgba[4])
{
    const uint32_t reached = stops_reached(scene, p);
    const struct stop *const from = &scene->stops[reached > 0 ? reached - 1 : 0];
    const struct stop *const to = &scene->stops[MIN(reached, scene->shading.stop_count - 1)];
    double share = stop_share(from, to, p);

    rgba[3] = blend(from->rgba[3], to->rgba[3], share);
    if (rgba[3] == 0) {
        const struct stop *const visible = nearest_visible(scene, reached, p);
        for (int i = 0; i < 3; i++)
            rgba[i] = (visible != NULL ? visible : from)->rgba[i];
        return;
    }
    /* Premultiplying, blending and dividing by alpha is a blend in which the more opaque stop
     * weighs more. */
    if (from->rgba[3] != to->rgba[3])
        share = share * to->rgba[3] / rgba[3];
    for (int i = 0; i < 3; i++)
        rgba[i] = blend(from->rgba[i], to->rgba[i], share);
}

/* A value is encoded in at most 8 bytes, which the functions below return in one word, low first.
 */
HOST_DEVICE uint64_t reverse_bytes(uint64_t word, uint32_t bytes)
{
    uint64_t reversed = 0;
    for (uint32_t i = 0; i < bytes; i++)
        reversed = reversed << 8 | (word >> 8 * i & 0xff);
    return reversed;
}

/* PNG samples are big-endian. */
HOST_DEVICE uint64_t level_word(const struct shading *shading, int32_t level)
{
    return shading->depth == 16 ? reverse_bytes((uint64_t)level, 2) : (uint64_t)level;
}

/* What a float format stores. */
HOST_DEVICE double wrapped(const struct shading *shading, double value)
{
    return shading->tone == TONE_WRAP ? modulo(value, shading->period) : value;
}

HOST_DEVICE uint64_t float_word(const struct scene *scene, double value)
{
    /* One NaN, since processors differ in the sign and payload that they make. */
    if (scene->shading.depth == 32) {
        const float single = (float)value;
        uint32_t word = 0x7fc00000;
        if (value == value)
            memcpy(&word, &single, sizeof word);
        return scene->big_endian_floats ? reverse_bytes(word, 4) : word;
    }
    uint64_t word = 0x7ff8000000000000;
    if (value == value)
        memcpy(&word, &value, sizeof word);
    return scene->big_endian_floats ? reverse_bytes(word, 8) : word;
}

HOST_DEVICE uint64_t colour_word(const struct scene *scene, double p, double threshold)
{
    const struct shading *const shading = &scene->shading;
    double rgba[4];
    colour_at(scene, p, rgba);
    uint64_t word = 0;
    for (uint32_t i = 0; i < 4; i++)
        word |= level_word(shading, level_in_range(shading, rgba[i], threshold))
                << i * shading->depth;
    return word;
}

/* Alpha runs from 0 to 1, whatever the range and the wrap. */
HOST_DEVICE uint64_t alpha_word(const struct scene *scene, double alpha, double threshold)
{
    const struct shading *const shading = &scene->shading;
    return shading->depth >= 32
               ? float_word(scene, alpha)
               : level_word(shading, level_in_range(shading, unit_interval(alpha), threshold));
}

/* What the tape's `result` gives the output's pixel at `column` and `row`: all of it, or one
 * channel where there are several results. Only that many of the lowest bytes count. */
HOST_DEVICE uint64_t shade(const struct scene *scene, double value, size_t result, uint32_t column,
                           uint32_t row)
{
    const struct shading *const shading = &scene->shading;
    const double threshold = rounding_threshold(scene, column, row);
    if (result == ALPHA_CHANNEL)
        return alpha_word(scene, value, threshold);
    if (shading->depth >= 32)
        return float_word(scene, wrapped(shading, value));

    const double p = place_of(shading, value);
    if (shading->stop_count > 0)
        return colour_word(scene, p, threshold);
    return level_word(shading, shading->tone == TONE_WRAP ? level_in_period(shading, p, threshold)
                                                          : level_in_range(shading, p, threshold));
}

#endif
