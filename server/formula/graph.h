/* A formula as a graph of expressions, in which common subexpressions are one node and constants
 * are folded. No rewriting here changes a bit of any result. */
#ifndef SERVER_FORMULA_GRAPH_H
#define SERVER_FORMULA_GRAPH_H

#include "radial/error.h"
#include "radial/ops.h"
#include "radial/tape.h"

/* A node's index, which is above those of its operands. */
typedef uint16_t node_id;

/* NO_NODE fills the operands past an operation's arity, and counts as a constant. */
enum { NO_NODE = 0, OP_CONSTANT = OP_COUNT };

struct node {
    double value; /* of an OP_CONSTANT, else 0 */
    node_id operands[3];
    uint8_t op; /* enum op, or OP_CONSTANT */
};

struct graph {
    struct node *nodes;
    uint32_t count;
    node_id *buckets; /* a hash table of the nodes, with open addressing */
    uint32_t bucket_mask;
};

/* The caller adds at most `capacity` nodes, and frees the graph even if this fails. */
bool graph_init(struct graph *graph, size_t capacity);
void graph_free(struct graph *graph);

node_id graph_constant(struct graph *graph, double value);
node_id graph_input(struct graph *graph, enum op input);
/* Adds at most two nodes. */
node_id graph_apply(struct graph *graph, enum op op, node_id a, node_id b, node_id c);

static inline bool graph_is_constant(const struct graph *graph, node_id node)
{
    return graph->nodes[node].op == OP_CONSTANT;
}

/* Whether `node` is a constant whole number from `low` to `high`. */
bool graph_is_whole(const struct graph *graph, node_id node, int low, int high);

/* What a formula gives: one value, or one for each channel. */
struct results {
    uint32_t count;
    node_id nodes[TAPE_MAX_RESULTS];
};

/* Writes the steps that the results need. Fails if they would keep too many values at once. */
bool graph_schedule(const struct graph *graph, const struct results *results, struct tape *tape,
                    struct error *error);

#endif
