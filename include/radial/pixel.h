/* The value of a pixel, in the plain version that the back ends are judged by. */
#ifndef RADIAL_PIXEL_H
#define RADIAL_PIXEL_H

#include "radial/ops.h"

static inline double tape_value(const struct scene *scene, const struct sample *sample)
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
        slots[OPERAND_LAST] = op_traits(op).arity == 0 ? op_input(op, scene, sample)
                                                       : op_apply(op, in[0], in[1], in[2], scene);
        slots[step->keep] = slots[OPERAND_LAST];
    }
    return slots[OPERAND_LAST];
}

/* The mean over the samples of a pixel whose centre is at dx, dy, normalised. */
static inline double pixel_value(const struct scene *scene, double dx, double dy)
{
    const uint32_t samples = scene->samples;
    double sum = -0.0; /* adding to this changes no value, not even a zero's sign */
    for (uint32_t i = 0; i < samples * samples; i++) {
        struct sample sample = {dx + sample_offset(i % samples, samples),
                                dy + sample_offset(i / samples, samples)};
        const double value = tape_value(scene, &sample);
        sum += sample_retry(scene, value, &sample) ? tape_value(scene, &sample) : value;
    }
    return sum / (samples * samples) / scene->divisor;
}

#endif
