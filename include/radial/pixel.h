/* The value of a pixel, in the plain version that the back ends are judged by. */
#ifndef RADIAL_PIXEL_H
#define RADIAL_PIXEL_H

#include "radial/ops.h"

HOST_DEVICE double operand_value(const struct scene *scene, const double *slots, uint32_t operand)
{
    return operand < OPERAND_CONSTANT ? slots[operand]
                                      : scene->constants[operand - OPERAND_CONSTANT];
}

HOST_DEVICE double tape_value(const struct scene *scene, const struct sample *sample,
                              uint32_t result)
{
    double slots[TAPE_MAX_SLOTS + 1] = {0}; /* the one past the slots is OPERAND_LAST */
    for (uint32_t i = 0; i < scene->step_count; i++) {
        const struct step *const step = &scene->steps[i];
        double in[3];
        for (int k = 0; k < 3; k++)
            in[k] = operand_value(scene, slots, step->operands[k]);
        const enum op op = (enum op)step->op;
        slots[OPERAND_LAST] = op_is_input(op) ? op_input(op, scene, sample)
                                              : op_apply(op, in[0], in[1], in[2], scene);
        slots[step->keep] = slots[OPERAND_LAST];
    }
    return operand_value(scene, slots, scene->results[result]);
}

HOST_DEVICE double sample_value(const struct scene *scene, struct sample sample, uint32_t result)
{
    const double value = tape_value(scene, &sample, result);
    return sample_retry(scene, value, &sample) ? tape_value(scene, &sample, result) : value;
}

/* Sample `i` of the pixel that has `middle` at its middle, measured to the centre. */
HOST_DEVICE struct sample pixel_sample(const struct scene *scene, struct sample middle, uint32_t i)
{
    const double across = sample_offset(i % scene->samples, scene->samples);
    const double down = sample_offset(i / scene->samples, scene->samples);
    middle.dx += across, middle.column += across;
    middle.dy += down, middle.row += down;
    return middle;
}

/* The mean over the samples of that pixel, normalised. */
HOST_DEVICE double pixel_value(const struct scene *scene, struct sample middle, uint32_t result)
{
    double sum = -0.0; /* adding to this changes no value, not even a zero's sign */
    for (uint32_t i = 0; i < scene->samples * scene->samples; i++)
        sum += sample_value(scene, pixel_sample(scene, middle, i), result);
    return pixel_mean(scene, sum, result, scene->divisor);
}

/* The middle of the output's pixel `column`, `row`, measured to the centre. */
HOST_DEVICE struct sample pixel_middle(const struct scene *scene, uint32_t column, uint32_t row)
{
    struct sample middle = sample_of(pixel_offset(scene, &scene->x, column),
                                     pixel_offset(scene, &scene->y, row), scene->frame);
    middle.column = scene->x.first + column;
    middle.row = scene->y.first + row;
    return middle;
}

#endif
