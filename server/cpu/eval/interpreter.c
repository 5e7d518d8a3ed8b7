#include "cpu/eval/interpreter.h"

#include <string.h>

#include "cpu/eval/apply.h"

VECTORISED
static void read_input(const struct scene *shared, enum op op, const struct sample_batch *batch,
                       size_t first, size_t end, double *out)
{
    switch (op) {
#define OP_CASE(name, ...)                                                                         \
    case OP_##name: {                                                                              \
        const struct scene scene = *shared; /* which the compiler knows `out` cannot overwrite */  \
        for (size_t i = first; i < end; i++) {                                                     \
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

/* In a mirrored batch, how the first half of some values follows from the second. */
enum symmetry {
    SYMMETRY_NONE,
    SYMMETRY_EVEN,  /* it is the same, backwards */
    SYMMETRY_X,     /* it is that negated, and the second half is positive */
    SYMMETRY_ANGLE, /* it has the angles mirrored in the y axis */
};

struct slot {
    double *values;
    enum symmetry symmetry;
    bool is_half; /* the first half is filled in only if a step needs it */
};

VECTORISED
static void fill_first_half(struct slot *slot, size_t half)
{
    double *const values = slot->values;
    const double *const last = values + 2 * half - 1;
    const double sign = slot->symmetry == SYMMETRY_X ? -1 : 1;
    if (slot->symmetry == SYMMETRY_ANGLE)
        FOR_EACH (i, half)
            values[i] = copysign(M_PI - fabs(*(last - i)), *(last - i));
    else
        FOR_EACH (i, half)
            values[i] = sign * *(last - i);
    slot->is_half = false;
}

struct tape_state {
    const struct scene *scene;
    size_t count;
    struct slot slots[TAPE_MAX_SLOTS + 1], *last;
};

/* NULL for a constant. */
HOST_DEVICE struct slot *slot_of(struct tape_state *state, uint32_t operand)
{
    return operand >= OPERAND_CONSTANT ? NULL
           : operand == OPERAND_LAST   ? state->last
                                       : &state->slots[operand];
}

/* The operand's values from `first` on, which is 0 or half of the count. */
HOST_DEVICE struct operand fetch(struct tape_state *state, uint32_t operand, size_t first)
{
    struct slot *const slot = slot_of(state, operand);
    if (slot == NULL)
        return (struct operand){NULL, state->scene->constants[operand - OPERAND_CONSTANT]};
    if (slot->is_half && first == 0)
        fill_first_half(slot, state->count / 2);
    return (struct operand){slot->values + first};
}

#define IF_DIRECTED(name, arity, reads, ...) +(READS_##reads == READS_OFFSET) /* NOLINT */
_Static_assert(INPUT_OPS(IF_DIRECTED) == 2, "symmetry_of() knows x and y, and must know any other");

/* Of the step's result in a mirrored batch. */
HOST_DEVICE enum symmetry symmetry_of(struct tape_state *state, enum op op,
                                      const uint16_t *operands, int arity)
{
    if (arity == 0) /* of the inputs that a mirrored batch has, only x tells left from right */
        return op == OP_X ? SYMMETRY_X : SYMMETRY_EVEN;
    for (int k = 0; k < arity; k++) {
        const struct slot *const slot = slot_of(state, operands[k]);
        if (slot != NULL && slot->symmetry != SYMMETRY_EVEN)
            return op == OP_ATAN2 && k == 1 && slot->symmetry == SYMMETRY_X &&
                           gives_levels(state->scene)
                       ? SYMMETRY_ANGLE
                       : SYMMETRY_NONE;
    }
    return SYMMETRY_EVEN;
}

/* Whether `step` multiplies by a constant only for the next step, which adds to that or takes it
 * away from something. If so, this gives the operands of apply_multiply_add(). */
HOST_DEVICE bool fuses(const struct step *step, uint16_t operands[3])
{
    const struct step *const next = step + 1;
    const bool is_first = step->operands[0] >= OPERAND_CONSTANT,
               is_left = next->operands[0] == OPERAND_LAST;
    if (step->op != OP_MULTIPLY || step->keep != KEEP_NOWHERE ||
        is_first == (step->operands[1] >= OPERAND_CONSTANT) ||
        is_left == (next->operands[1] == OPERAND_LAST) ||
        (next->op != OP_ADD && (next->op != OP_SUBTRACT || is_left)))
        return false;
    operands[0] = step->operands[is_first], operands[1] = step->operands[!is_first];
    operands[2] = next->operands[is_left];
    return true;
}

/* A step writes to the one buffer that no slot has, and trades it for that of its slot. So it never
 * overwrites what it reads. */
static void run_tape(struct interpreter *interpreter, const struct scene *scene,
                     const struct sample_batch *batch, double *results)
{
    struct tape_state state;
    const size_t count = state.count = ROUND_UP(batch->count, BATCH_STEP);
    state.scene = scene, state.last = &state.slots[KEEP_NOWHERE];
    for (uint32_t k = 0; k < scene->slot_count; k++)
        state.slots[k] = (struct slot){interpreter->buffers[k]};
    *state.last = (struct slot){interpreter->buffers[scene->slot_count]};
    double *spare = interpreter->buffers[scene->slot_count + 1];

    const bool in_place = scene->result_count == 1 && scene->results[0] == OPERAND_LAST;
    for (const struct step *step = scene->steps, *const final = step + scene->step_count - 1;
         step <= final; step++) {
        uint16_t fused[3];
        const bool is_fused = step < final && fuses(step, fused);
        const uint16_t *const operands = is_fused ? fused : step->operands;
        step += is_fused;
        const int arity = is_fused ? 3 : op_traits(step->op).arity;
        const enum symmetry symmetry =
            batch->mirrored ? symmetry_of(&state, step->op, operands, arity) : SYMMETRY_NONE;
        const size_t first = symmetry != SYMMETRY_NONE ? count / 2 : 0;
        double *const out = in_place && step == final ? results : spare;
        struct operand in[3];
        for (int k = 0; k < 3; k++)
            in[k] = k < arity ? fetch(&state, operands[k], first)
                              : (struct operand){state.last->values};

        if (is_fused && step->op == OP_SUBTRACT)
            in[1].constant = -in[1].constant;
        if (is_fused)
            apply_multiply_add(in, count - first, out + first);
        else if (arity == 0)
            read_input(scene, step->op, batch, first, count, out);
        else
            apply_op(step->op, in, count - first, scene, interpreter->bessel, out + first);
        state.last = &state.slots[step->keep];
        spare = state.last->values;
        *state.last = (struct slot){out, symmetry, first > 0};
    }
    for (size_t c = 0; c < scene->result_count; c++) {
        const struct operand result = fetch(&state, scene->results[c], 0);
        if (!in_place)
            memcpy(results + c * BATCH, operand_values(&result, count, spare),
                   count * sizeof *results);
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
