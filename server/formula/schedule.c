/* Puts the nodes that the results need in order, and gives slots to those that must wait. */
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
    const struct results *results;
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
    if (!graph_is_constant(schedule->graph, result) && !schedule->plans[result].ordered)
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
    for (uint32_t i = 0; i < schedule->results->count; i++) {
        const node_id result = schedule->results->nodes[i];
        if (!comes_just_before(schedule, result, schedule->count))
            schedule->plans[result].last_read = (uint16_t)schedule->count;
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

/* A polynomial's cost is for each stage of its recurrence, and its first operand is a constant. */
static double node_cost_ns(const struct graph *graph, const struct node *node)
{
    const double first = graph->nodes[node->operands[0]].value;
    int stages = 1;
    if (node->op == OP_LAGUERRE)
        stages += (int)first;
    if (node->op == OP_ZERNIKE)
        stages += zernike_term_at((int)first).degree + zernike_term_at((int)first).frequency / 2;
    return stages * op_traits(node->op).cost_ns;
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
        tape->cost_ns += node_cost_ns(schedule->graph, node);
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

/* Where all results are constants, a copy of the first is the tape's one step. */
static void write_copy(struct schedule *schedule, struct tape *tape)
{
    const uint16_t constant = operand_for(schedule, schedule->results->nodes[0], 0, tape);
    tape->steps[tape->step_count++] =
        (struct step){OP_COPY, KEEP_NOWHERE, {constant, OPERAND_LAST, OPERAND_LAST}};
    tape->cost_ns = op_traits(OP_COPY).cost_ns;
    tape->results[0] = OPERAND_LAST;
}

static void write_results(struct schedule *schedule, struct tape *tape)
{
    tape->result_count = schedule->results->count;
    for (uint32_t i = 0; i < TAPE_MAX_RESULTS; i++) {
        const node_id result = i < tape->result_count ? schedule->results->nodes[i] : NO_NODE;
        tape->results[i] = operand_for(schedule, result, schedule->count, tape);
    }
    if (schedule->count == 0)
        write_copy(schedule, tape);
}

bool graph_schedule(const struct graph *graph, const struct results *results, struct tape *tape,
                    struct error *error)
{
    struct schedule schedule; /* no initialiser, which would clear all of `order` */
    schedule.graph = graph;
    schedule.results = results;
    schedule.count = 0;
    schedule.plans = calloc(graph->count, sizeof *schedule.plans);
    if (schedule.plans == NULL)
        return fail_out_of_memory(error);

    find_needs(&schedule);
    for (uint32_t i = 0; i < results->count; i++)
        order_neediest_first(&schedule, results->nodes[i]);
    bool fits = write_steps(&schedule, tape);
    if (!fits) {
        /* Two running totals of the same terms need few slots only if they advance together. */
        reorder_as_written(&schedule);
        fits = write_steps(&schedule, tape);
    }
    if (fits)
        write_results(&schedule, tape);
    free(schedule.plans);
    return fits || fail(error, ERROR_TOO_LARGE,
                        "The formula keeps more than %d values alive at once. Use each part soon "
                        "after it is defined, or use fewer.",
                        TAPE_MAX_SLOTS);
}
