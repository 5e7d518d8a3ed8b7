#include "cpu/eval/interpreter.h"

#include <string.h>

#include "cpu/eval/apply.h"

VECTORISED
static enum symmetry read_input(const struct scene *shared, enum op op,
                                const struct sample_batch *batch, size_t count, double *out)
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
    if (!batch->mirrored || op == OP_COLUMN)
        return SYMMETRY_NONE;
    return op == OP_X ? SYMMETRY_X : SYMMETRY_EVEN;
}

struct slot {
    double *values;
    enum symmetry symmetry;
};

HOST_DEVICE void fetch(const struct scene *scene, const struct sample_batch *batch,
                       const struct slot *slots, const struct slot *last, uint32_t operand,
                       struct operand *into)
{
    if (operand >= OPERAND_CONSTANT) {
        into->values = NULL;
        into->constant = scene->constants[operand - OPERAND_CONSTANT];
        into->symmetry = batch->mirrored ? SYMMETRY_EVEN : SYMMETRY_NONE;
    } else {
        const struct slot *const slot = operand == OPERAND_LAST ? last : &slots[operand];
        into->values = slot->values;
        into->constant = 0;
        into->symmetry = slot->symmetry;
    }
}

/* A step writes to the one buffer that no slot has, and trades it for that of its slot. So it never
 * overwrites what it reads. */
static void run_tape(struct interpreter *interpreter, const struct scene *scene,
                     const struct sample_batch *batch, double *results)
{
    struct slot slots[TAPE_MAX_SLOTS + 1];
    for (uint32_t k = 0; k < scene->slot_count; k++)
        slots[k] = (struct slot){interpreter->buffers[k]};
    slots[KEEP_NOWHERE] = (struct slot){interpreter->buffers[scene->slot_count]};
    double *spare = interpreter->buffers[scene->slot_count + 1];

    const size_t count = ROUND_UP(batch->count, BATCH_STEP);
    const bool in_place = scene->result_count == 1 && scene->results[0] == OPERAND_LAST;
    struct slot *last = &slots[KEEP_NOWHERE];
    for (uint32_t i = 0; i < scene->step_count; i++) {
        const struct step *const step = &scene->steps[i];
        struct operand in[3];
        for (int k = 0; k < 3; k++)
            fetch(scene, batch, slots, last, step->operands[k], &in[k]);
        double *const out = in_place && i + 1 == scene->step_count ? results : spare;
        last = &slots[step->keep];
        spare = last->values;
        last->values = out;
        last->symmetry = op_is_input(step->op)
                             ? read_input(scene, step->op, batch, count, out)
                             : apply_op(step->op, in, count, scene, interpreter->bessel, out);
    }
    for (size_t c = 0; c < scene->result_count && !in_place; c++) {
        struct operand result;
        fetch(scene, batch, slots, last, scene->results[c], &result);
        memcpy(results + c * BATCH, operand_values(&result, count, spare), count * sizeof *results);
    }
}

VECTORISED
static bool any_needs_retry(const struct scene *scene, const struct sample_batch *batch,
                            const double *values)
{
    int64_t nans = 0, any = 0;
    for (size_t i = 0; i < batch->count; i++)
        nans += values[i] != values[i];
    for (size_t i = 0; nans > 0 && i < batch->count; i++)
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
            interpreter->retried.mirrored = false;
            batch_fill(&interpreter->retried, 0, BATCH_STEP, sample);
            run_tape(interpreter, scene, &interpreter->retried, interpreter->retried_results);
            values[i] = interpreter->retried_results[c * BATCH];
        }
    }
}
