/* Up to BATCH samples, with an array for each member, so that loops over them are vectorised. */
#ifndef SERVER_CPU_BATCH_H
#define SERVER_CPU_BATCH_H

#include <stdalign.h>

#include "base/simd.h"
#include "radial/sample.h"

/* Only the members that the scene's tape reads need a value, and `dx` and `dy`. */
struct sample_batch {
    size_t count;
    /* Set when the first half is the second in reverse, with `dx` negated. In the second half `dx`
     * is positive, and the length of each half is a multiple of BATCH_STEP. The first half has
     * values only where a sample may have r = 0. */
    bool mirrored;
    alignas(64) double dx[BATCH], dy[BATCH], sign[BATCH];
    alignas(64) double column[BATCH], row[BATCH];
    alignas(64) double index[BATCH], second2[BATCH];
};

HOST_DEVICE struct sample batch_get(const struct sample_batch *batch, size_t i, double frame)
{
    return (struct sample){batch->dx[i],  batch->dy[i], batch->sign[i],  batch->column[i],
                           batch->row[i], frame,        batch->index[i], batch->second2[i]};
}

/* Sets the samples from `first` up to `end`. */
HOST_DEVICE void batch_fill(struct sample_batch *batch, size_t first, size_t end,
                            struct sample sample)
{
    for (size_t i = first; i < end; i++) {
        batch->dx[i] = sample.dx, batch->dy[i] = sample.dy, batch->sign[i] = sample.sign;
        batch->column[i] = sample.column, batch->row[i] = sample.row;
        batch->index[i] = sample.index, batch->second2[i] = sample.second2;
    }
}

/* A rectangle of samples, which a batch holds row by row. Mostly it has one sample of each of its
 * pixels. It is placed from the window's top left or, in a symmetric frame, by the folds' entries.
 */
struct patch {
    uint32_t left, top, columns, rows;
    uint32_t across, down; /* which of a pixel's samples */
    bool adjacent; /* it has every sample: the first four count samples, and the next two are 0 */
};

/* Where the pitch makes rows far closer than columns, a narrower patch may have so many. */
enum { TALL_PATCH_ROWS = 4 * PATCH_ROWS };

HOST_DEVICE struct sample_axis window_columns(const struct scene *scene)
{
    return (struct sample_axis){scene->x.first, scene->x.count, scene->samples};
}

/* Where the patch's samples lie on the canvas. */
HOST_DEVICE double patch_x(const struct scene *scene, const struct patch *patch, uint32_t column)
{
    const struct sample_axis axis = window_columns(scene);
    return patch->adjacent
               ? sample_place(&axis, patch->left + column)
               : axis.first + patch->left + column + sample_offset(patch->across, axis.samples);
}

HOST_DEVICE double patch_y(const struct scene *scene, const struct patch *patch, uint32_t row)
{
    const struct sample_axis axis = {scene->y.first, scene->y.count, scene->samples};
    return patch->adjacent
               ? sample_place(&axis, patch->top + row)
               : axis.first + patch->top + row + sample_offset(patch->down, axis.samples);
}

/* sample_place() for `count` samples from `first` on. It divides doubles, which vectors can. */
HOST_DEVICE void adjacent_places(uint32_t origin, uint32_t samples, uint32_t first, size_t count,
                                 double *places)
{
    const double side = samples;
    if (samples == 1)
        FOR_EACH (i, count)
            places[i] = (int32_t)(origin + first + i);
    else
        FOR_EACH (i, count) {
            const double sample = (int32_t)(first + i), pixel = floor(sample / side);
            places[i] = origin + pixel + (2 * (sample - pixel * side) + 1 - side) / (2 * side);
        }
}

/* patch_x() and patch_y() for a patch of adjacent samples, and on to a whole patch's sides. */
HOST_DEVICE void patch_places(const struct scene *scene, const struct patch *patch, double *xs,
                              double *ys)
{
    adjacent_places(scene->x.first, scene->samples, patch->left, PATCH_COLUMNS, xs);
    adjacent_places(scene->y.first, scene->samples, patch->top, PATCH_ROWS, ys);
    if (patch->rows > PATCH_ROWS)
        adjacent_places(scene->y.first, scene->samples, patch->top, TALL_PATCH_ROWS, ys);
}

#endif
