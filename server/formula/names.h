/* What the names in a formula mean: its own definitions first, then the built-ins. */
#ifndef SERVER_FORMULA_NAMES_H
#define SERVER_FORMULA_NAMES_H

#include "formula/graph.h"
#include "formula/lexer.h"
#include "formula/scope.h"

struct value {
    node_id node;
    bool is_radius; /* the built-in r, whose square takes no root */
};

struct definition {
    const struct token *name;
    struct value value;
    bool used;
};

struct names {
    const struct formula_scope *scope;
    bool constants_only; /* the formula has no pixel */
    struct definition *definitions;
    uint32_t definition_count;
};

struct function {
    enum op op;
    int arity;
    struct formula_term term;
};

/* The built-in name or function at `index`, for help. Past the last it is NULL. */
const struct formula_term *built_in_term(size_t index);
const struct formula_term *function_term(size_t index);

/* The built-in function of that name, or NULL. */
const struct function *function_named(const struct token *name);

/* For a name that a bracket follows. Succeeds with a NULL function if the name is a value. */
bool names_find_function(const struct names *names, const struct token *name,
                         const struct function **function, struct error *error);

bool names_find_value(struct names *names, const struct token *name, struct graph *graph,
                      struct value *value, struct error *error);

/* Refuses an unused definition of `x` or `y`, whose writer expects it to change `r`. */
bool names_check_unused(const struct names *names, struct error *error);

#endif
