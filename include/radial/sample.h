/* One place at which a formula is evaluated. Every evaluator takes its inputs from this. */
#ifndef RADIAL_SAMPLE_H
#define RADIAL_SAMPLE_H

#include "radial/scene.h"

struct sample {
    double dx, dy;      /* in pixels, from the centre or from the nearest place on the source */
    double sign;        /* -1 inside a shape or mask, and otherwise 1 */
    double column, row; /* on the canvas */
    double frame;
    double index;   /* of the point, or the label of the object */
    double second2; /* squared_distance() from the second-nearest point */
};

/* A sample with nothing but an offset. */
HOST_DEVICE struct sample sample_of(double dx, double dy, double frame)
{
    const struct sample sample = {dx, dy, 1, NAN, NAN, frame, NAN, INFINITY};
    return sample;
}

/* From a pixel's centre to its sample `i` along one axis, in pixels. */
HOST_DEVICE double sample_offset(uint32_t i, uint32_t samples)
{
    return (2.0 * i + 1 - samples) / (2.0 * samples);
}

/* Of an offset in pixels, in the units of the pitch. */
HOST_DEVICE double squared_distance(const struct scene *scene, double dx, double dy)
{
    const double x = dx * scene->x.pitch;
    const double y = dy * scene->y.pitch;
    return x * x + y * y;
}

/* Never below r, which rounding could otherwise make it where two points tie. */
HOST_DEVICE double second_distance(const struct scene *scene, const struct sample *sample)
{
    return sqrt(MAX(sample->second2, squared_distance(scene, sample->dx, sample->dy)));
}

/* The samples of `count` columns or rows of the canvas, from `first` on. */
struct sample_axis {
    uint32_t first, count, samples;
};

HOST_DEVICE uint32_t sample_count(const struct sample_axis *axis)
{
    return axis->count * axis->samples;
}

HOST_DEVICE double sample_place(const struct sample_axis *axis, uint32_t i)
{
    const uint32_t pixel = axis->first + i / axis->samples;
    return axis->samples == 1 ? pixel : pixel + sample_offset(i % axis->samples, axis->samples);
}

/* A formula that is NaN where r is 0, as sin(r)/r is, gets one more try just beside that place. */
HOST_DEVICE bool needs_retry(const struct scene *scene, double value, double dx, double dy)
{
    return (value != value) & (squared_distance(scene, dx, dy) == 0);
}

/* If `value` needs that retry, moves the sample to where it is made, and returns true. */
HOST_DEVICE bool sample_retry(const struct scene *scene, double value, struct sample *sample)
{
    if (value == value || !needs_retry(scene, value, sample->dx, sample->dy))
        return false;
    sample->dx += 1e-5;
    sample->sign = 1;
    return true;
}

/* From the sum of a pixel's samples to its value. Alpha is not normalised. */
HOST_DEVICE double pixel_mean(const struct scene *scene, double sum, size_t result, double divisor)
{
    return sum / (scene->samples * scene->samples) / (result == ALPHA_CHANNEL ? 1 : divisor);
}

#endif
