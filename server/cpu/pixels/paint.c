#include "cpu/pixels/paint.h"

#include <stdalign.h>

#include "base/simd.h"
#include "cpu/pixels/constant_size.h"
#include "cpu/pixels/gradient.h"
#include "radial/shade.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "a pixel's word is copied as it is");

/* place_of() for each value, in `buffer`. The usual range needs no division, and its values serve
 * as they are, since painting holds a place between 0 and 1 anyway. */
HOST_DEVICE const double *find_places(const struct shading shading, const double *values,
                                      size_t count, double *buffer)
{
    if (shading.tone == TONE_WRAP)
        FOR_EACH (i, count)
            buffer[i] = place_in_period(&shading, values[i]);
    else if (shading.low != 0 || shading.high != 1)
        FOR_EACH (i, count)
            buffer[i] = place_in_range(&shading, values[i]);
    else
        return values;
    return buffer;
}

/* For the values from `first` on of a row that has `results`, a constant, for each pixel. */
HOST_DEVICE void find_thresholds(const struct scene *scene, uint32_t results, size_t first,
                                 uint32_t row, size_t count, double *thresholds)
{
    const uint32_t down = scene->y.first + row;
    FOR_EACH (i, count)
        thresholds[i] = dither_threshold(scene->x.first + (uint32_t)(first + i) / results, down);
}

HOST_DEVICE void store_levels(const int32_t *levels, size_t count, uint32_t depth, uint8_t *out)
{
    if (depth == 8)
        FOR_EACH (i, count)
            out[i] = (uint8_t)levels[i];
    else
        FOR_EACH (i, count) {
            out[2 * i] = (uint8_t)(levels[i] >> 8);
            out[2 * i + 1] = (uint8_t)levels[i];
        }
}

/* level_in_range() or level_in_period(). A place is scaled before it is held within its bounds,
 * which changes no result and lets the compiler use its minimum and maximum instructions. */
HOST_DEVICE void paint_levels(const struct shading shading, const double *places,
                              const double *thresholds, size_t count, uint8_t *out)
{
    alignas(64) int32_t levels[BATCH];
    const int32_t level_count =
        (int32_t)(shading.tone == TONE_WRAP ? shading.levels : 1U << shading.depth);
    const double top = shading.tone == TONE_WRAP ? level_count : level_count - 1;
    FOR_EACH (i, count) {
        const double scaled = places[i] * top;
        const double above = scaled > 0 ? scaled : 0;
        const int32_t level = (int32_t)((above < top ? above : top) + thresholds[i]);
        levels[i] = level == level_count ? 0 : level;
    }
    store_levels(levels, count, shading.depth, out);
}

/* Keeps three of each pixel's four levels, which take `bytes` in all. A whole pixel is one move,
 * and the next overwrites its alpha. */
HOST_DEVICE void drop_alphas(const void *rgba, size_t count, size_t bytes, uint8_t *out)
{
    const uint8_t *const in = rgba;
    const size_t kept = bytes / 4 * 3, last = count - 1;
    for (size_t i = 0; i < last; i++)
        memcpy(out + i * kept, in + i * bytes, bytes);
    memcpy(out + last * kept, in + last * bytes, kept);
}

/* `depth` is a constant. A pixel's four levels are joined in words, which needs no shuffles. */
HOST_DEVICE void store_colours(double rgba[4][BATCH], const double *thresholds, size_t count,
                               uint32_t depth, uint32_t size, uint8_t *out)
{
    const struct shading shading = {.depth = depth};
    const size_t pixel_words = depth / 8, word_levels = 32 / depth;
    alignas(64) uint32_t words[2 * BATCH];
    FOR_EACH (i, count) {
        for (size_t k = 0; k < pixel_words; k++) {
            uint32_t word = 0;
            for (size_t c = 0; c < word_levels; c++) {
                const uint32_t level =
                    (uint32_t)level_in_range(&shading, rgba[k * word_levels + c][i], thresholds[i]);
                /* level_word(), whose 64 bits would take a fifth longer. */
                word |= (depth == 8 ? level : level >> 8 | (level & 0xff) << 8) << c * depth;
            }
            words[i * pixel_words + k] = word;
        }
    }
    if (size == pixel_words * sizeof *words)
        memcpy(out, words, count * size);
    else
        drop_alphas(words, count, pixel_words * sizeof *words, out);
}

HOST_DEVICE void paint_colours(const struct scene *scene, const double *places,
                               const double *thresholds, size_t count, uint32_t size, uint8_t *out)
{
    alignas(64) double rgba[4][BATCH];
    gradient_colours(scene, places, count, rgba);
    if (scene->shading.depth == 8)
        store_colours(rgba, thresholds, count, 8, size, out);
    else
        store_colours(rgba, thresholds, count, 16, size, out);
}

/* `depth` and `big_endian` are constants. */
HOST_DEVICE void store_floats(const double *values, size_t count, uint32_t depth, bool big_endian,
                              uint8_t *out)
{
    const struct scene format = {.shading.depth = depth, .big_endian_floats = big_endian};
    for (size_t i = 0; i < count; i++) {
        const uint64_t word = float_word(&format, values[i]);
        memcpy(out + i * depth / 8, &word, depth / 8);
    }
}

HOST_DEVICE void paint_floats(const struct scene *scene, const double *values, size_t count,
                              uint8_t *out)
{
    alignas(64) double buffer[BATCH];
    if (scene->shading.tone == TONE_WRAP) {
        for (size_t i = 0; i < count; i++)
            buffer[i] = wrapped(&scene->shading, values[i]);
        values = buffer;
    }
    const bool is_single = scene->shading.depth == 32;
    if (is_single && scene->big_endian_floats)
        store_floats(values, count, 32, true, out);
    else if (is_single)
        store_floats(values, count, 32, false, out);
    else if (scene->big_endian_floats)
        store_floats(values, count, 64, true, out);
    else
        store_floats(values, count, 64, false, out);
}

/* Gives a batch of values `size` bytes each. */
HOST_DEVICE void paint_batch(const struct scene *scene, const double *values,
                             const double *thresholds, size_t count, uint32_t size, uint8_t *out)
{
    if (scene->shading.depth >= 32) {
        paint_floats(scene, values, count, out);
        return;
    }
    alignas(64) double buffer[BATCH];
    const double *const places = find_places(scene->shading, values, count, buffer);
    if (scene->shading.stop_count == 0)
        paint_levels(scene->shading, places, thresholds, count, out);
    else
        paint_colours(scene, places, thresholds, count, size, out);
}

HOST_DEVICE void paint_alphas(const struct scene *scene, const double *values,
                              const double *thresholds, size_t count, size_t bytes, uint8_t *out)
{
    for (size_t i = ALPHA_CHANNEL; i < count; i += TAPE_MAX_RESULTS) {
        const uint64_t word = alpha_word(scene, values[i], thresholds[i]);
        memcpy(out + i * bytes, &word, bytes);
    }
}

/* The channels of rgb() are painted as a grey row that is three times as long. */
VECTORISED
void paint_values(const struct scene *scene, const double *values, size_t count, uint32_t row,
                  uint8_t *pixels)
{
    /* A copy, which the compiler knows that `pixels` cannot overwrite. */
    const struct scene copy = {.x = scene->x,
                               .y = scene->y,
                               .shading = scene->shading,
                               .big_endian_floats = scene->big_endian_floats,
                               .stops = scene->stops};
    const uint32_t results = scene->result_count, size = pixel_bytes(&copy.shading) / results;
    const size_t all = count * results;
    alignas(64) double thresholds[BATCH];
    FOR_EACH (i, MIN(all, BATCH))
        thresholds[i] = 0.5;

    for (size_t done = 0; done < all; done += BATCH) {
        const size_t batch = MIN(all - done, BATCH);
        uint8_t *const out = pixels + done * size;
        if (copy.shading.dither && results == 1)
            find_thresholds(&copy, 1, done, row, batch, thresholds);
        else if (copy.shading.dither)
            find_thresholds(&copy, results, done, row, batch, thresholds);
        paint_batch(&copy, values + done, thresholds, batch, size, out);
        if (results > ALPHA_CHANNEL)
            WITH_CONSTANT_SIZE(size,
                               paint_alphas(&copy, values + done, thresholds, batch, bytes, out))
    }
}
