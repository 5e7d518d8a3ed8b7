/* What the parts of the compiler share while they read one formula. */
#ifndef SERVER_FORMULA_CONTEXT_H
#define SERVER_FORMULA_CONTEXT_H

#include "formula/graph.h"
#include "formula/scope.h"

struct formula_context {
    const struct formula_scope *scope;
    bool constants_only; /* set for a parameter's value, which cannot depend on the pixel */
    struct graph graph;
    struct formula_facts facts;
    struct error *error;
};

struct value {
    node_id node;
    bool is_radius; /* set for the built-in r, so that r^2 can skip the square root */
};

#endif
