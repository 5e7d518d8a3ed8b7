/* Puts the nodes that a result needs in order, and gives slots to those that must wait. */
#include "formula/graph.h"

#include <stdlib.h>

struct plan {
    uint16_t need;      /* how many slots the node's operands take, were nothing shared */
    uint16_t last_read; /* the last step that reads the node from a slot; 0 if none does */
    uint16_t operand;   /* the node's slot or constant, once it has one */
    bool ordered;
};

struct schedule {
    const struct graph *graph;
    struct plan *plans; /* one for each node */
    uint32_t count;
    node_id order[TAPE_MAX_STEPS];
};

/* Sethi and Ullman's numbers: while one operand is computed, those before it wait in slots. */
static void find_needs(struct schedule *schedule)
{
    const struct graph *const graph = schedule->graph;
    struct plan *const plans = schedule->plans;
    for (uint32_t id = 0; id < graph->count; id++) {
        const node_id *const operands = graph->nodes[id].operands;
        for (int i = 0; i < 3; i++) {
            int waiting = 0;
            for (int j = 0; j < 3; j++)
                waiting += operands[j] != operands[i] && !graph_is_constant(graph, operands[j]) &&
                           plans[operands[j]].need >= plans[operands[i]].need;
            if (!graph_is_constant(graph, operands[i]))
                plans[id].need = MAX(plans[id].need, plans[operands[i]].need + waiting);
        }
    }
}

static node_id neediest_operand_left(const struct schedule *schedule, node_id id)
{
    const struct plan *const plans = schedule->plans;
    node_id neediest = NO_NODE;
    for (int i = 0; i < 3; i++) {
        const node_id operand = schedule->graph->nodes[id].operands[i];
        if (!graph_is_constant(schedule->graph, operand) && !plans[operand].ordered &&
            (neediest == NO_NODE || plans[operand].need > plans[neediest].need))
            neediest = operand;
    }
    return neediest;
}

/* Depth first, with a stack of our own, since a long sum is thousands of nodes deep. */
static void order_neediest_first(struct schedule *schedule, node_id result)
{
    node_id stack[TAPE_MAX_STEPS];
    uint32_t depth = 0;
    stack[depth++] = result;
    while (depth > 0) {
        const node_id operand = neediest_operand_left(schedule, stack[depth - 1]);
        if (operand != NO_NODE) {
            stack[depth++] = operand;
        } else {
            const node_id ready = stack[--depth];
            schedule->plans[ready].ordered = true;
            schedule->order[schedule->count++] = ready;
        }
    }
}

static void reorder_as_written(struct schedule *schedule)
{
    schedule->count = 0;
    for (uint32_t id = 0; id < schedule->graph->count; id++) {
        const bool needed = schedule->plans[id].ordered;
        schedule->plans[id] = (struct plan){.ordered = needed};
        if (needed)
            schedule->order[schedule->count++] = (node_id)id;
    }
}

static bool comes_just_before(const struct schedule *schedule, node_id id, uint32_t step)
{
    return step > 0 && schedule->order[step - 1] == id;
}

static void find_last_reads(struct schedule *schedule)
{
    for (uint32_t step = 0; step < schedule->count; step++) {
        const node_id *const operands = schedule->graph->nodes[schedule->order[step]].operands;
        for (int i = 0; i < 3; i++) {
            if (!comes_just_before(schedule, operands[i], step))
                schedule->plans[operands[i]].last_read = (uint16_t)step;
        }
    }
}

static uint16_t operand_for(struct schedule *schedule, node_id id, uint32_t step, struct tape *tape)
{
    if (id == NO_NODE || comes_just_before(schedule, id, step))
        return OPERAND_LAST;
    struct plan *const plan = &schedule->plans[id];
    if (graph_is_constant(schedule->graph, id) && plan->operand < OPERAND_CONSTANT) {
        plan->operand = (uint16_t)(OPERAND_CONSTANT + tape->constant_count);
        tape->constants[tape->constant_count++] = schedule->graph->nodes[id].value;
    }
    return plan->operand;
}

/* Returns false if the slots run out. */
static bool write_steps(struct schedule *schedule, struct tape *tape)
{
    find_last_reads(schedule);
    tape->step_count = schedule->count;
    tape->constant_count = tape->slot_count = tape->reads = 0;
    tape->cost_ns = 0;

    uint16_t busy_until[TAPE_MAX_SLOTS] = {0};
    for (uint32_t at = 0; at < schedule->count; at++) {
        const struct node *const node = &schedule->graph->nodes[schedule->order[at]];
        struct plan *const plan = &schedule->plans[schedule->order[at]];
        struct step *const step = &tape->steps[at];
        *step = (struct step){.op = node->op, .keep = KEEP_NOWHERE};
        for (int i = 0; i < 3; i++)
            step->operands[i] = operand_for(schedule, node->operands[i], at, tape);
        tape->reads |= op_traits(node->op).reads;
        tape->cost_ns += op_traits(node->op).cost_ns;
        if (plan->last_read == 0)
            continue;

        uint8_t slot = 0;
        while (slot < TAPE_MAX_SLOTS && busy_until[slot] > at)
            slot++;
        if (slot == TAPE_MAX_SLOTS)
            return false;
        busy_until[slot] = plan->last_read;
        plan->operand = step->keep = slot;
        tape->slot_count = MAX(tape->slot_count, slot + 1U);
    }
    return true;
}

static void write_constant(double value, struct tape *tape)
{
    tape->step_count = tape->constant_count = 1;
    tape->slot_count = tape->reads = 0;
    tape->cost_ns = op_traits(OP_COPY).cost_ns;
    tape->steps[0] =
        (struct step){OP_COPY, KEEP_NOWHERE, {OPERAND_CONSTANT, OPERAND_LAST, OPERAND_LAST}};
    tape->constants[0] = value;
}

bool graph_schedule(const struct graph *graph, node_id result, struct tape *tape,
                    struct error *error)
{
    if (graph_is_constant(graph, result)) {
        write_constant(graph->nodes[result].value, tape);
        return true;
    }

    struct schedule schedule; /* no initialiser, which would clear all of `order` */
    schedule.graph = graph;
    schedule.count = 0;
    schedule.plans = calloc(graph->count, sizeof *schedule.plans);
    if (schedule.plans == NULL)
        return fail_out_of_memory(error);

    find_needs(&schedule);
    order_neediest_first(&schedule, result);
    bool fits = write_steps(&schedule, tape);
    if (!fits) {
        /* Two running totals of the same terms need few slots only if they advance together. */
        reorder_as_written(&schedule);
        fits = write_steps(&schedule, tape);
    }
    free(schedule.plans);
    return fits || fail(error, ERROR_TOO_LARGE,
                        "The formula keeps more than %d values alive at once. Use each part soon "
                        "after it is defined, or use fewer.",
                        TAPE_MAX_SLOTS);
}
