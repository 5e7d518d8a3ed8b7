/* The value of a pixel. The back ends build on the small parts; pixel_value() is the plain version
 * that they are judged by. */
#ifndef RADIAL_PIXEL_H
#define RADIAL_PIXEL_H

#include "radial/ops.h"
#include "radial/scene.h"

/* Where a formula is NaN at the centre, it is taken again this many pixels to the right. */
#define CENTRE_NUDGE 1e-5

/* A radial tape is evaluated in one quadrant only, so that a pixel's samples are added in the same
 * order as its mirror image's. */
HOST_DEVICE double pixel_offset(const struct scene *scene, const struct axis *axis, uint32_t index)
{
    const double offset = axis_offset(axis, index);
    return scene->radial ? fabs(offset) : offset;
}

/* From a pixel's centre to its sample `i`, in pixels. */
HOST_DEVICE double sample_offset(uint32_t i, uint32_t samples)
{
    return (2.0 * i + 1 - samples) / (2.0 * samples);
}

/* The input `op` at the point dx, dy, in pixels from the centre. */
HOST_DEVICE double input_at(const struct scene *scene, enum op op, double dx, double dy)
{
    const double x = dx * scene->x.pitch;
    const double y = dy * scene->y.pitch;
    switch (op) {
    case OP_X:
        return x;
    case OP_Y:
        return y;
    case OP_R2:
        return x * x + y * y;
    case OP_D2:
        return dx * dx + dy * dy;
    default:
        return scene->t;
    }
}

HOST_DEVICE bool needs_nudge(const struct scene *scene, double value, double dx, double dy)
{
    return value != value && input_at(scene, OP_R2, dx, dy) == 0;
}

HOST_DEVICE double tape_value(const struct scene *scene, double dx, double dy)
{
    double slots[TAPE_MAX_SLOTS + 1] = {0}; /* the one past the slots is OPERAND_LAST */
    for (uint32_t i = 0; i < scene->step_count; i++) {
        const struct step *const step = &scene->steps[i];
        double in[3];
        for (int k = 0; k < 3; k++) {
            const uint32_t operand = step->operands[k];
            in[k] = operand < OPERAND_CONSTANT ? slots[operand]
                                               : scene->constants[operand - OPERAND_CONSTANT];
        }
        const enum op op = (enum op)step->op;
        slots[OPERAND_LAST] = op_arity(op) == 0 ? input_at(scene, op, dx, dy)
                                                : op_apply(op, in[0], in[1], in[2], &scene->table);
        slots[step->keep] = slots[OPERAND_LAST];
    }
    return slots[OPERAND_LAST];
}

/* The mean over the samples of a pixel whose centre is at dx, dy, normalised. */
HOST_DEVICE double pixel_value(const struct scene *scene, double dx, double dy)
{
    const uint32_t samples = scene->samples;
    double sum = -0.0; /* adding to this changes no value, not even a zero's sign */
    for (uint32_t i = 0; i < samples * samples; i++) {
        const double x = dx + sample_offset(i % samples, samples);
        const double y = dy + sample_offset(i / samples, samples);
        const double value = tape_value(scene, x, y);
        sum += needs_nudge(scene, value, x, y) ? tape_value(scene, x + CENTRE_NUDGE, y) : value;
    }
    return sum / (samples * samples) / scene->divisor;
}

#endif
