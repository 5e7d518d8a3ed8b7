#include "cpu/evaluate.h"

#include "cpu/apply.h"

/* Points of one row, in pixels from the centre. */
struct points {
    const double *dx;
    double dy;
    size_t count;
};

VECTORISED
static void read_input(const struct scene *shared, enum op op, const struct points points,
                       double *out)
{
    /* A copy, which the compiler knows that `out` cannot overwrite. */
    const struct scene scene = {.x = shared->x, .y = shared->y, .t = shared->t};
    switch (op) {
#define OP_CASE(name, ...)                                                                         \
    case OP_##name:                                                                                \
        FOR_EACH (i, points.count)                                                                 \
            out[i] = op_input(OP_##name, &scene, &(struct sample){points.dx[i], points.dy});       \
        break;
        INPUT_OPS(OP_CASE)
#undef OP_CASE
    default:
        break;
    }
}

VECTORISED
static const double *spread(double value, size_t count, double *out)
{
    FOR_EACH (i, count)
        out[i] = value;
    return out;
}

VECTORISED
static void divide(double *values, size_t count, double divisor)
{
    FOR_EACH (i, count)
        values[i] /= divisor;
}

/* The last step leaves its result in `out`. */
static void run_tape(struct evaluator *evaluator, const struct scene *scene, struct points points,
                     double *out)
{
    const double *last = points.dx;
    for (uint32_t i = 0; i < scene->step_count; i++) {
        const struct step *const step = &scene->steps[i];
        const double *in[3];
        for (int k = 0; k < 3; k++) {
            const uint32_t operand = step->operands[k];
            in[k] = operand < OPERAND_LAST    ? evaluator->slots[operand]
                    : operand == OPERAND_LAST ? last
                                              : spread(scene->constants[operand - OPERAND_CONSTANT],
                                                       points.count, evaluator->constants[k]);
        }
        double *const result = i + 1 == scene->step_count ? out : evaluator->slots[step->keep];
        if (op_traits(step->op).arity == 0)
            read_input(scene, step->op, points, result);
        else
            apply_op(step->op, (struct operands){in[0], in[1], in[2], result, points.count}, scene,
                     evaluator->bessel, evaluator->spare);
        last = result;
    }
}

static void evaluate_points(struct evaluator *evaluator, const struct scene *scene,
                            struct points points, double *out)
{
    run_tape(evaluator, scene, points, out);
    if (squared_distance(scene, 0, points.dy) != 0)
        return;
    for (size_t i = 0; i < points.count; i++) {
        struct sample sample = {points.dx[i], points.dy};
        if (!sample_retry(scene, out[i], &sample))
            continue;
        double dx[BATCH_STEP];
        double retried[BATCH_STEP];
        spread(sample.dx, BATCH_STEP, dx);
        run_tape(evaluator, scene, (struct points){dx, points.dy, BATCH_STEP}, retried);
        out[i] = retried[0];
    }
}

VECTORISED
static bool evaluate_samples(struct evaluator *evaluator, const struct scene *scene,
                             const struct points centres, double *out)
{
    const uint32_t samples = scene->samples;
    alignas(64) double dx[BATCH];
    alignas(64) double values[BATCH];
    spread(-0.0, centres.count, out);
    for (uint32_t sample = 0; sample < samples * samples; sample++) {
        if (is_cancelled(evaluator->cancel))
            return false;
        const double across = sample_offset(sample % samples, samples);
        const double down = sample_offset(sample / samples, samples);
        FOR_EACH (i, centres.count)
            dx[i] = centres.dx[i] + across;
        evaluate_points(evaluator, scene, (struct points){dx, centres.dy + down, centres.count},
                        values);
        FOR_EACH (i, centres.count)
            out[i] += values[i];
    }
    divide(out, centres.count, samples * samples);
    return true;
}

bool evaluate_row(struct evaluator *evaluator, const struct scene *scene, const double *dx,
                  size_t count, double dy, double *values)
{
    for (size_t done = 0; done < count; done += BATCH) {
        const struct points centres = {dx + done, dy,
                                       ROUND_UP(MIN(count - done, BATCH), BATCH_STEP)};
        double *const out = values + done;
        if (scene->samples == 1)
            evaluate_points(evaluator, scene, centres, out);
        else if (!evaluate_samples(evaluator, scene, centres, out))
            return false;
        if (is_cancelled(evaluator->cancel))
            return false;
        if (scene->divisor != 1)
            divide(out, centres.count, scene->divisor);
    }
    return true;
}
