#include "source/raster/pixels.h"

#include "radial/image.h"

#include <math.h>

#include "base/simd.h"

VECTORISED bool raster_next_change(const struct raster *raster, struct raster_span *span)
{
    enum { MIN_SPAN = 8 };
    const size_t size = raster_pixel_bytes(raster), end = span->first + span->count;
    const size_t first =
        raster->rows_read == 1
            ? end
            : next_difference(raster->row, raster->above, end * size, raster->width * size) / size;
    /* Spans grow while the rows go on differing, as those of a soft mask do. */
    const uint32_t count = MAX(first < end + MIN_SPAN ? 2 * span->count : 0, MIN_SPAN);
    *span = (struct raster_span){(uint32_t)first, MIN(count, RASTER_MAX_SPAN)};
    span->count = MIN(span->count, raster->width - span->first);
    return span->count > 0;
}

static inline double half_float(uint64_t bits)
{
    const uint32_t exponent = bits >> 10 & 31, fraction = bits & 1023;
    const double size = exponent == 31  ? (fraction == 0 ? INFINITY : NAN)
                        : exponent == 0 ? fraction * 0x1p-24
                                        : (1024 + fraction) * 0x1p-25 * (1U << exponent);
    return bits >> 15 != 0 ? -size : size;
}

HOST_DEVICE double sample_at(const uint8_t *bytes, size_t size, enum sample_type type,
                             bool big_endian)
{
    uint64_t bits = 0;
    memcpy(&bits, bytes, size);
    bits = big_endian && size > 1 ? be64toh(bits) >> (64 - 8 * size) : le64toh(bits);
    const uint32_t low_bits = (uint32_t)bits;
    const uint64_t sign = UINT64_C(1) << (8 * size - 1);
    float single;
    double full;
    memcpy(&single, &low_bits, sizeof single);
    memcpy(&full, &bits, sizeof full);
    if (type == SAMPLE_FLOAT)
        return size == 2 ? half_float(bits) : (size == 4 ? single : full);
    if (type == SAMPLE_SIGNED)
        return (double)(int64_t)((bits ^ sign) - sign);
    return type == SAMPLE_BOOLEAN ? bits != 0 : (double)bits;
}

VECTORISED void raster_samples(const struct raster *raster, struct raster_span span,
                               uint32_t sample, double *restrict values)
{
    const size_t size = raster->sample_bytes, step = raster_pixel_bytes(raster);
    const uint8_t *const bytes = raster->row + span.first * step + sample * size;
    const enum sample_type type = raster->type;
    /* Each size is a constant in its own call, so that the compiler can simplify it. */
    if (step == 1 && type == SAMPLE_UNSIGNED)
        for (size_t i = 0; i < span.count; i++)
            values[i] = bytes[i];
    else
        for (size_t i = 0; i < span.count; i++)
            values[i] = size == 1   ? sample_at(bytes + i * step, 1, type, false)
                        : size == 2 ? sample_at(bytes + i * step, 2, type, raster->big_endian)
                        : size == 4 ? sample_at(bytes + i * step, 4, type, raster->big_endian)
                                    : sample_at(bytes + i * step, 8, type, raster->big_endian);
}

VECTORISED static void stored_levels(const struct raster *raster, struct raster_span span,
                                     enum raster_channel channel, double *restrict levels)
{
    const uint32_t colours = raster->samples_per_pixel < 3 ? 1 : 3;
    double rgb[3][RASTER_MAX_SPAN];
    if (raster->palette_size > 0) {
        for (size_t i = 0; i < span.count; i++) {
            const uint8_t *const entry = raster->palette[raster->row[span.first + i]];
            levels[i] =
                channel == RASTER_GREY ? grey_of(entry[0], entry[1], entry[2]) : entry[channel];
        }
    } else if (channel == RASTER_ALPHA && raster->samples_per_pixel > colours) {
        raster_samples(raster, span, colours, levels);
    } else if (channel == RASTER_ALPHA) {
        for (size_t i = 0; i < span.count; i++)
            levels[i] = raster->has_alpha ? 0 : raster->full_scale;
        for (uint32_t k = 0; k < colours && raster->has_alpha; k++) {
            raster_samples(raster, span, k, rgb[k]);
            for (size_t i = 0; i < span.count; i++)
                levels[i] = rgb[k][i] != raster->colour_key[k] ? raster->full_scale : levels[i];
        }
    } else if (channel != RASTER_GREY || colours == 1) {
        raster_samples(raster, span, colours == 1 ? 0 : channel, levels);
    } else {
        for (uint32_t k = 0; k < colours; k++)
            raster_samples(raster, span, k, rgb[k]);
        for (size_t i = 0; i < span.count; i++)
            levels[i] = grey_of(rgb[0][i], rgb[1][i], rgb[2][i]);
    }
}

void raster_levels(const struct raster *raster, struct raster_span span,
                   enum raster_channel channel, double *levels)
{
    stored_levels(raster, span, channel, levels);
    if (channel == RASTER_ALPHA)
        return;
    if (raster->is_premultiplied) {
        double alphas[RASTER_MAX_SPAN];
        stored_levels(raster, span, RASTER_ALPHA, alphas);
        for (size_t i = 0; i < span.count; i++)
            levels[i] = alphas[i] > 0 ? levels[i] * raster->full_scale / alphas[i] : levels[i];
    }
    for (size_t i = 0; i < span.count && raster->white_is_zero; i++)
        levels[i] = raster->full_scale - levels[i];
}
