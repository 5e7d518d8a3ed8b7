/* One frame of a job with nothing left to work out, small enough to be a kernel's argument. */
#ifndef RADIAL_SCENE_H
#define RADIAL_SCENE_H

#include <math.h>

#include "radial/job.h"

/* The pointers lead into the job or, in the CUDA back end's copy, into device memory. */
struct scene {
    struct axis x, y;
    uint32_t samples;
    double t;
    double divisor; /* what `normalize` divides by; else 1 */
    struct shading shading;
    bool big_endian_floats;

    bool radial;
    uint32_t step_count;
    const struct step *steps;
    const double *constants;
    struct table table;
    const struct stop *stops;
};

HOST_DEVICE size_t scene_row_bytes(const struct scene *scene)
{
    return (size_t)scene->x.count * pixel_bytes(&scene->shading);
}

/* How many pixels the output's column or row `index` lies from the centre. */
HOST_DEVICE double axis_offset(const struct axis *axis, uint32_t index)
{
    const int32_t place = (int32_t)(axis->first + index);
    const int32_t far_half = axis->wraps ? (int32_t)(axis->canvas + 1) / 2 : INT32_MAX;
    return (place >= far_half ? place - (int32_t)axis->canvas : place) - axis->centre;
}

/* The columns or rows that have to be evaluated: `count` of them, from `start` by `direction`. Each
 * of the others has the same values as its mirror image, which is `mirror_sum` less itself. */
struct fold {
    int32_t start, direction, count;
    int32_t mirror_sum; /* FOLD_NO_MIRROR where nothing repeats */
};

enum { FOLD_NO_MIRROR = -1 };

HOST_DEVICE struct fold fold_none(uint32_t count)
{
    const struct fold none = {0, 1, (int32_t)count, FOLD_NO_MIRROR};
    return none;
}

/* A fold that has a mirror starts at the pixel nearest the centre and moves away from it. */
HOST_DEVICE struct fold fold_axis(const struct axis *axis, bool radial)
{
    const double sum = (axis->wraps ? axis->canvas : 2 * axis->centre) - 2.0 * axis->first;
    const int32_t last = (int32_t)axis->count - 1;
    if (!radial || sum != floor(sum) || sum <= 0 || sum >= 2.0 * last)
        return fold_none(axis->count);

    const int32_t mirror_sum = (int32_t)sum;
    const int32_t low = mirror_sum <= last ? (mirror_sum + 1) / 2 : 0;
    const int32_t high = mirror_sum <= last ? last : mirror_sum / 2;
    const bool rises =
        fabs(axis_offset(axis, (uint32_t)low)) <= fabs(axis_offset(axis, (uint32_t)high));
    const struct fold fold = {rises ? low : high, rises ? 1 : -1, high - low + 1, mirror_sum};
    return fold;
}

/* The column or row of the fold's entry `k`. */
HOST_DEVICE int32_t fold_index(const struct fold *fold, int32_t k)
{
    return fold->start + fold->direction * k;
}

/* The fold's entry that has the values of column or row `index`. */
HOST_DEVICE int32_t fold_entry(const struct fold *fold, int32_t index)
{
    const int32_t k = (index - fold->start) * fold->direction;
    if (k >= 0 && k < fold->count)
        return k;
    return (fold->mirror_sum - index - fold->start) * fold->direction;
}

#endif
