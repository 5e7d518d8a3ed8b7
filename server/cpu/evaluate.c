#include "cpu/evaluate.h"

#include <string.h>

#include "cpu/libmvec.h"
#include "radial/pixel.h"

/* One step over a batch. `out` may be any of the operands. */
struct operands {
    const double *a, *b, *c;
    double *out;
    size_t count;
};

VECTORISED
static void apply_plainly(enum op op, const struct operands in, const struct table *table)
{
    switch (op) {
#define OP_CASE(name, arity, ...)                                                                  \
    case OP_##name:                                                                                \
        FOR_EACH (i, in.count) {                                                                   \
            __attribute__((unused)) const double a = in.a[i], b = in.b[i], c = in.c[i];            \
            in.out[i] = OP_MEANING(__VA_ARGS__, );                                                 \
        }                                                                                          \
        break;
        COMPUTED_OPS(OP_CASE)
#undef OP_CASE
    default:
        break;
    }
}

/* libmvec takes an argument that underflows aside, to slow scalar code, and most of a narrow
 * Gaussian does. */
VECTORISED
static void apply_exp(const struct operands in, double *spare)
{
    const double underflow = -746;
    FOR_EACH (i, in.count)
        spare[i] = in.a[i] < underflow ? 0 : in.a[i];
    FOR_EACH (i, in.count)
        spare[i] = exp(spare[i]);
    FOR_EACH (i, in.count)
        in.out[i] = in.a[i] < underflow ? 0 : spare[i];
}

/* The multiplications of power_whole(), each over the batch. */
VECTORISED
static void apply_power_whole(const struct operands in, double *base)
{
    const int exponent = (int)in.b[0];
    FOR_EACH (i, in.count) {
        base[i] = in.a[i];
        in.out[i] = 1;
    }
    for (int rest = exponent < 0 ? -exponent : exponent; rest != 0; rest >>= 1) {
        if (rest & 1)
            FOR_EACH (i, in.count)
                in.out[i] *= base[i];
        if (rest > 1)
            FOR_EACH (i, in.count)
                base[i] *= base[i];
    }
    if (exponent < 0)
        FOR_EACH (i, in.count)
            in.out[i] = 1 / in.out[i];
}

/* Returns false, having done nothing, if any pair needs fmod(). */
VECTORISED
static bool apply_quick_modulo(const struct operands in)
{
    int64_t slow = 0;
    for (size_t i = 0; i < in.count; i++)
        slow |= modulo_is_quick(in.a[i], in.b[i]) ? 0 : 1;
    if (slow)
        return false;
    FOR_EACH (i, in.count)
        in.out[i] = quick_modulo(in.a[i], in.b[i]);
    return true;
}

VECTORISED
static void apply_bessel(enum op op, const struct operands in, struct evaluator *evaluator)
{
    double *const j = evaluator->spare;
    bessel_evaluate(&evaluator->bessel[op != OP_J0], in.a, in.count, j);
    if (op == OP_JINC)
        FOR_EACH (i, in.count)
            in.out[i] = jinc_from_j1(j[i], in.a[i]);
    else
        memcpy(in.out, j, in.count * sizeof *j);
}

static void apply(struct evaluator *evaluator, const struct scene *scene, enum op op,
                  const struct operands in)
{
    if (op == OP_EXP)
        apply_exp(in, evaluator->spare);
    else if (op == OP_POWER_WHOLE)
        apply_power_whole(in, evaluator->spare);
    else if (op == OP_J0 || op == OP_J1 || op == OP_JINC)
        apply_bessel(op, in, evaluator);
    else if (op != OP_MOD || !apply_quick_modulo(in))
        apply_plainly(op, in, &scene->table);
}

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
#define OP_CASE(name)                                                                              \
    case OP_##name:                                                                                \
        FOR_EACH (i, points.count)                                                                 \
            out[i] = input_at(&scene, OP_##name, points.dx[i], points.dy);                         \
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
        if (op_arity(step->op) == 0)
            read_input(scene, step->op, points, result);
        else
            apply(evaluator, scene, step->op,
                  (struct operands){in[0], in[1], in[2], result, points.count});
        last = result;
    }
}

static void evaluate_points(struct evaluator *evaluator, const struct scene *scene,
                            struct points points, double *out)
{
    run_tape(evaluator, scene, points, out);
    if (input_at(scene, OP_R2, 0, points.dy) != 0)
        return;
    for (size_t i = 0; i < points.count; i++) {
        if (!needs_nudge(scene, out[i], points.dx[i], points.dy))
            continue;
        double dx[BATCH_STEP];
        double nudged[BATCH_STEP];
        spread(points.dx[i] + CENTRE_NUDGE, BATCH_STEP, dx);
        run_tape(evaluator, scene, (struct points){dx, points.dy, BATCH_STEP}, nudged);
        out[i] = nudged[0];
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
    const double all = samples * samples;
    FOR_EACH (i, centres.count)
        out[i] /= all;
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
        if (scene->divisor != 1) {
            const double *const divisor = spread(scene->divisor, centres.count, evaluator->spare);
            apply_plainly(OP_DIVIDE, (struct operands){out, divisor, divisor, out, centres.count},
                          NULL);
        }
    }
    return true;
}
