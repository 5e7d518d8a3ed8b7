#include "tape_check.h"

#include "radial/pixel.h"

uint32_t tape_count(const struct tape *tape, enum op op)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < tape->step_count; i++)
        count += tape->steps[i].op == op;
    return count;
}

double tape_at(const struct tape *tape, double x, double y, double t)
{
    struct knot knots[] = {{0, 0, 1}, {10, 10}};
    uint32_t knots_before[] = {0, 1, 2};
    const struct scene scene = {
        .table = {2, 1, 0.2, knots, knots_before},
        .x.pitch = 1,
        .y.pitch = 1,
        .frames = 1,
        .results = {tape->results[0], tape->results[1], tape->results[2], tape->results[3]},
        .step_count = tape->step_count,
        .steps = tape->steps,
        .constants = tape->constants};
    const struct sample sample = sample_of(x, y, t);
    return tape_value(&scene, &sample, 0);
}

static bool is_whole_constant(const struct tape *tape, uint32_t operand, int low, int high)
{
    const double value =
        operand >= OPERAND_CONSTANT ? tape->constants[operand - OPERAND_CONSTANT] : NAN;
    return value >= low && value <= high && value == floor(value);
}

enum slot_state { EMPTY, UNREAD, READ };

static const char *read_fault(const struct tape *tape, uint32_t at, uint32_t operand,
                              enum slot_state slots[TAPE_MAX_SLOTS])
{
    if (operand >= OPERAND_CONSTANT)
        return operand - OPERAND_CONSTANT < tape->constant_count ? NULL : "a missing constant";
    if (operand == OPERAND_LAST)
        return at > 0 ? NULL : "a read of the step before the first";
    if (slots[operand] == EMPTY)
        return "a read of an empty slot";
    slots[operand] = READ;
    return operand == tape->steps[at - 1].keep ? "a slot where OPERAND_LAST would do" : NULL;
}

static bool is_read_next(const struct tape *tape, uint32_t at)
{
    if (at + 1 == tape->step_count) {
        bool is_result = false;
        for (uint32_t i = 0; i < tape->result_count; i++)
            is_result |= tape->results[i] == OPERAND_LAST;
        return is_result;
    }
    const struct step *const next = &tape->steps[at + 1];
    for (int k = 0; k < op_traits(next->op).arity; k++) {
        if (next->operands[k] == OPERAND_LAST)
            return true;
    }
    return false;
}

static const char *step_fault(const struct tape *tape, uint32_t at,
                              enum slot_state slots[TAPE_MAX_SLOTS])
{
    const struct step *const step = &tape->steps[at];
    if (step->op >= OP_COUNT)
        return "an unknown operation";
    for (int k = 0; k < 3; k++) {
        if (k >= op_traits(step->op).arity && step->operands[k] != OPERAND_LAST)
            return "an operand past the arity";
        const char *const fault =
            k < op_traits(step->op).arity ? read_fault(tape, at, step->operands[k], slots) : NULL;
        if (fault != NULL)
            return fault;
    }
    if ((step->op == OP_POWER_WHOLE && !is_whole_constant(tape, step->operands[1], -64, 64)) ||
        ((step->op == OP_JN || step->op == OP_LAGUERRE) &&
         !is_whole_constant(tape, step->operands[0], 0, 64)))
        return "an exponent or order that is no small whole constant";

    if (step->keep == KEEP_NOWHERE)
        return is_read_next(tape, at) ? NULL : "a result that is lost";
    if (step->keep >= tape->slot_count)
        return "a slot past the count";
    if (slots[step->keep] == UNREAD)
        return "a kept result that is overwritten unread";
    slots[step->keep] = UNREAD;
    return NULL;
}

const char *tape_fault(const struct tape *tape)
{
    if (tape->step_count == 0 || tape->step_count > TAPE_MAX_STEPS ||
        tape->constant_count > TAPE_MAX_CONSTANTS || tape->slot_count > TAPE_MAX_SLOTS ||
        tape->result_count == 0 || tape->result_count > TAPE_MAX_RESULTS)
        return "a count out of range";
    enum slot_state slots[TAPE_MAX_SLOTS] = {EMPTY};
    for (uint32_t at = 0; at < tape->step_count; at++) {
        const char *const fault = step_fault(tape, at, slots);
        if (fault != NULL)
            return fault;
    }
    for (uint32_t i = 0; i < tape->result_count; i++) {
        const char *const fault = read_fault(tape, tape->step_count, tape->results[i], slots);
        if (fault != NULL)
            return fault;
    }
    for (uint32_t slot = 0; slot < tape->slot_count; slot++) {
        if (slots[slot] != READ)
            return "a slot that is never read";
    }
    const bool radial = tape_count(tape, OP_X) + tape_count(tape, OP_Y) == 0;
    return ((tape->reads & READS_OFFSET) == 0) == radial ? NULL : "a wrong claim of symmetry";
}
