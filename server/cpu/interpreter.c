#include "cpu/interpreter.h"

#include <string.h>

#include "cpu/apply.h"

VECTORISED
static void read_input(const struct scene *shared, enum op op, const struct sample_batch *batch,
                       size_t count, double *out)
{
    switch (op) {
#define OP_CASE(name, ...)                                                                         \
    case OP_##name: {                                                                              \
        const struct scene scene = *shared; /* which the compiler knows `out` cannot overwrite */  \
        for (size_t i = 0; i < count; i++) {                                                       \
            const struct sample sample = batch_get(batch, i, scene.frame);                         \
            out[i] = op_input(OP_##name, &scene, &sample);                                         \
        }                                                                                          \
    } break;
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

static const double *fetch(struct interpreter *interpreter, const struct scene *scene,
                           uint32_t operand, const double *last, size_t count, int k)
{
    if (operand < OPERAND_CONSTANT)
        return operand == OPERAND_LAST ? last : interpreter->slots[operand];
    return spread(scene->constants[operand - OPERAND_CONSTANT], count, interpreter->constants[k]);
}

static void run_tape(struct interpreter *interpreter, const struct scene *scene,
                     const struct sample_batch *batch, double *results)
{
    const size_t count = ROUND_UP(batch->count, BATCH_STEP);
    const bool in_place = scene->result_count == 1 && scene->results[0] == OPERAND_LAST;
    const double *last = batch->dx;
    for (uint32_t i = 0; i < scene->step_count; i++) {
        const struct step *const step = &scene->steps[i];
        const double *in[3];
        for (int k = 0; k < 3; k++)
            in[k] = fetch(interpreter, scene, step->operands[k], last, count, k);
        double *const out =
            in_place && i + 1 == scene->step_count ? results : interpreter->slots[step->keep];
        if (op_traits(step->op).arity == 0)
            read_input(scene, step->op, batch, count, out);
        else
            apply_op(step->op, (struct operands){in[0], in[1], in[2], out, count}, scene,
                     interpreter->bessel, interpreter->spare);
        last = out;
    }
    for (size_t c = 0; c < scene->result_count && !in_place; c++)
        memcpy(results + c * BATCH, fetch(interpreter, scene, scene->results[c], last, count, 0),
               count * sizeof *results);
}

VECTORISED
static bool any_needs_retry(const struct scene *scene, const struct sample_batch *batch,
                            const double *values)
{
    int64_t any = 0;
    for (size_t i = 0; i < batch->count; i++)
        any |= needs_retry(scene, values[i], batch->dx[i], batch->dy[i]) ? 1 : 0;
    return any != 0;
}

void interpret(struct interpreter *interpreter, const struct scene *scene,
               struct sample_batch *batch, bool may_be_zero, double *results)
{
    batch_fill(batch, batch->count, ROUND_UP(batch->count, BATCH_STEP), batch_get(batch, 0, 0));
    run_tape(interpreter, scene, batch, results);

    for (size_t c = 0; c < scene->result_count && may_be_zero; c++) {
        double *const values = results + c * BATCH;
        if (!any_needs_retry(scene, batch, values))
            continue;
        for (size_t i = 0; i < batch->count; i++) {
            struct sample sample = batch_get(batch, i, 0);
            if (!sample_retry(scene, values[i], &sample))
                continue;
            interpreter->retried.count = BATCH_STEP;
            batch_fill(&interpreter->retried, 0, BATCH_STEP, sample);
            run_tape(interpreter, scene, &interpreter->retried, interpreter->retried_results);
            values[i] = interpreter->retried_results[c * BATCH];
        }
    }
}
