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
     * is positive, and the length of each half is a multiple of BATCH_STEP. */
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

/* A rectangle of pixels, with one sample of each, which a batch holds row by row. It is placed from
 * the window's top left or, in a symmetric frame, by the entries of the folds. */
struct patch {
    uint32_t left, top, columns, rows;
    uint32_t across, down; /* which of a pixel's samples */
};

/* Where the patch's samples lie on the canvas. */
HOST_DEVICE double patch_x(const struct scene *scene, const struct patch *patch, uint32_t column)
{
    return scene->x.first + patch->left + column + sample_offset(patch->across, scene->samples);
}

HOST_DEVICE double patch_y(const struct scene *scene, const struct patch *patch, uint32_t row)
{
    return scene->y.first + patch->top + row + sample_offset(patch->down, scene->samples);
}

#endif
