/* One place at which a formula is evaluated. Every evaluator takes its inputs from this. */
#ifndef RADIAL_SAMPLE_H
#define RADIAL_SAMPLE_H

#include "radial/scene.h"

struct sample {
    double dx, dy; /* from the centre, in pixels */
};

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

/* A formula that is NaN where r is 0, as sin(r)/r is, gets one more try just beside that place. If
 * `value` calls for that, this moves the sample there and returns true. */
HOST_DEVICE bool sample_retry(const struct scene *scene, double value, struct sample *sample)
{
    if (value == value || squared_distance(scene, sample->dx, sample->dy) != 0)
        return false;
    sample->dx += 1e-5;
    return true;
}

#endif
