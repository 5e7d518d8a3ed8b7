#include "formula/graph.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_WHOLE_EXPONENT = 64 };

bool graph_init(struct graph *graph, size_t capacity)
{
    uint32_t bucket_count = 1;
    while (bucket_count < 2 * capacity)
        bucket_count *= 2;
    *graph = (struct graph){
        .nodes = malloc((capacity + 1) * sizeof *graph->nodes),
        .buckets = calloc(bucket_count, sizeof *graph->buckets),
        .bucket_mask = bucket_count - 1,
    };
    if (graph->nodes == NULL || graph->buckets == NULL)
        return false;
    graph->nodes[graph->count++] = (struct node){.op = OP_CONSTANT};
    return true;
}

void graph_free(struct graph *graph)
{
    free(graph->nodes);
    free(graph->buckets);
}

/* With the op, this tells a node from every other; as bits, 0 is not -0 and a NaN is itself. */
static uint64_t key_of(const struct node *node)
{
    uint64_t bits;
    memcpy(&bits, &node->value, sizeof bits);
    return bits | node->operands[0] | (uint64_t)node->operands[1] << 16 |
           (uint64_t)node->operands[2] << 32;
}

static node_id find_or_add(struct graph *graph, struct node node)
{
    const uint64_t key = key_of(&node);
    const uint64_t hash = (key ^ key >> 31 ^ (uint64_t)node.op << 48) * 0x9e3779b97f4a7c15U;
    for (uint32_t probe = (uint32_t)(hash >> 48);; probe++) {
        node_id *const bucket = &graph->buckets[probe & graph->bucket_mask];
        if (*bucket == NO_NODE) {
            *bucket = (node_id)graph->count++;
            graph->nodes[*bucket] = node;
            return *bucket;
        }
        if (graph->nodes[*bucket].op == node.op && key_of(&graph->nodes[*bucket]) == key)
            return *bucket;
    }
}

node_id graph_constant(struct graph *graph, double value)
{
    return find_or_add(graph, (struct node){.op = OP_CONSTANT, .value = value});
}

node_id graph_input(struct graph *graph, enum op input)
{
    return find_or_add(graph, (struct node){.op = input});
}

bool graph_is_whole(const struct graph *graph, node_id node, int low, int high)
{
    const double value = graph->nodes[node].value;
    return graph_is_constant(graph, node) && value >= low && value <= high && value == trunc(value);
}

static node_id fold_or_add(struct graph *graph, enum op op, node_id a, node_id b, node_id c)
{
    const struct node *const nodes = graph->nodes;
    if (op_traits(op).reads == READS_OPERANDS && graph_is_constant(graph, a) &&
        graph_is_constant(graph, b) && graph_is_constant(graph, c))
        return graph_constant(graph,
                              op_apply(op, nodes[a].value, nodes[b].value, nodes[c].value, NULL));
    return find_or_add(graph, (struct node){.op = op, .operands = {a, b, c}});
}

static node_id raise_to_whole(struct graph *graph, node_id base, node_id exponent)
{
    switch ((int)graph->nodes[exponent].value) {
    case 0:
        return graph_constant(graph, 1);
    case 1:
        return base;
    case 2:
        return fold_or_add(graph, OP_MULTIPLY, base, base, NO_NODE);
    default:
        return fold_or_add(graph, OP_POWER_WHOLE, base, exponent, NO_NODE);
    }
}

static bool is_square_of(const struct graph *graph, node_id node, enum op input)
{
    const struct node *const square = &graph->nodes[node];
    return square->op == OP_MULTIPLY && square->operands[0] == square->operands[1] &&
           graph->nodes[square->operands[0]].op == input;
}

static bool has_exact_reciprocal(const struct graph *graph, node_id node)
{
    const double value = graph->nodes[node].value;
    int exponent;
    return graph_is_constant(graph, node) && fabs(frexp(value, &exponent)) == 0.5 &&
           is_finite(1 / value);
}

/* For r, u, or a radius over or times a positive constant: the input that it is the root of. */
static node_id square_under(const struct graph *graph, node_id id)
{
    const struct node *node = &graph->nodes[id];
    const double scale = graph->nodes[node->operands[1]].value;
    if ((node->op == OP_DIVIDE || node->op == OP_MULTIPLY) && scale > 0 && is_finite(scale))
        node = &graph->nodes[node->operands[0]];
    const uint8_t input = graph->nodes[node->operands[0]].op;
    return node->op == OP_SQRT && (input == OP_R2 || input == OP_PIXELS2) ? node->operands[0]
                                                                          : NO_NODE;
}

static double double_of_bits(uint64_t bits)
{
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* The least square at which such a radius passes a finite `bound`, or with `or_meets` meets it. The
 * radius never falls as the square rises, and positive doubles are in the order of their bits. */
static double least_square_past(const struct graph *graph, node_id radius, double bound,
                                bool or_meets)
{
    const struct node *const node = &graph->nodes[radius];
    const double scale = node->op == OP_SQRT ? 1 : graph->nodes[node->operands[1]].value;
    uint64_t low = 0, high = UINT64_C(0x7ff) << 52; /* infinity */
    while (low < high) {
        const uint64_t middle = (low + high) / 2;
        const double root = sqrt(double_of_bits(middle));
        const double value = node->op == OP_DIVIDE ? root / scale : root * scale;
        if (value > bound || (or_meets && value == bound))
            high = middle;
        else
            low = middle + 1;
    }
    return double_of_bits(low);
}

static bool is_finite_constant(const struct graph *graph, node_id node)
{
    return graph_is_constant(graph, node) && is_finite(graph->nodes[node].value);
}

/* The edge of a disc or a ring needs no root. */
static node_id compare(struct graph *graph, enum op op, node_id a, node_id b)
{
    if (square_under(graph, a) != NO_NODE && is_finite_constant(graph, b)) {
        const double end = least_square_past(graph, a, graph->nodes[b].value, op == OP_LESS);
        return fold_or_add(graph, OP_LESS, square_under(graph, a), graph_constant(graph, end),
                           NO_NODE);
    }
    if (square_under(graph, b) != NO_NODE && is_finite_constant(graph, a)) {
        const double start = least_square_past(graph, b, graph->nodes[a].value, op != OP_LESS);
        return fold_or_add(graph, OP_LESS_EQUAL, graph_constant(graph, start),
                           square_under(graph, b), NO_NODE);
    }
    return fold_or_add(graph, op, a, b, NO_NODE);
}

node_id graph_apply(struct graph *graph, enum op op, node_id a, node_id b, node_id c)
{
    if (op == OP_IF && graph_is_constant(graph, a))
        return graph->nodes[a].value != 0 ? b : c;
    if (op == OP_POW && graph_is_whole(graph, b, -MAX_WHOLE_EXPONENT, MAX_WHOLE_EXPONENT))
        return raise_to_whole(graph, a, b);
    if (op == OP_DIVIDE && has_exact_reciprocal(graph, b))
        return fold_or_add(graph, OP_MULTIPLY, a, graph_constant(graph, 1 / graph->nodes[b].value),
                           NO_NODE);
    if (op == OP_LESS || op == OP_LESS_EQUAL)
        return compare(graph, op, a, b);
    /* A formula that spells out the radius is symmetric all the same. */
    if (op == OP_ADD && ((is_square_of(graph, a, OP_X) && is_square_of(graph, b, OP_Y)) ||
                         (is_square_of(graph, a, OP_Y) && is_square_of(graph, b, OP_X))))
        return graph_input(graph, OP_R2);
    return fold_or_add(graph, op, a, b, c);
}
