/* The built-in functions, and the nodes that a call of each becomes. */
#ifndef SERVER_FORMULA_FUNCTIONS_H
#define SERVER_FORMULA_FUNCTIONS_H

#include "formula/context.h"
#include "formula/lexer.h"

enum { MAX_ARGUMENTS = 4, MAX_FUNCTIONS = 128 };

struct call {
    const struct token *name;
    int count; /* of all that were written, which may be more than the arrays hold */
    struct value arguments[MAX_ARGUMENTS];
    const struct token *starts[MAX_ARGUMENTS]; /* the first token of each */
};

/* A name may have one for each count of arguments. */
struct function {
    struct formula_term term;
    int arity;
    enum op op;
    /* Where a call is more than `op` on its arguments: checks them, and adds the nodes. */
    bool (*expand)(struct formula_context *context, const struct call *call, node_id *node);
};

/* The function at `index`, for help. Past the last it is NULL. */
const struct formula_term *function_term(size_t index);

/* The first function of that name, or NULL. */
const struct function *function_named(const struct token *name);

/* Below MAX_FUNCTIONS. */
size_t function_index(const struct function *function);

/* Whether it is rgb() or rgba(), whose arguments are a formula's results. */
bool function_makes_channels(const struct function *function);

/* The function of the call's name and count of arguments. NULL, with the error filled, if none. */
const struct function *function_for_call(const struct formula_context *context,
                                         const struct call *call);

/* Fails where the arguments, or the request, do not suit the function. */
bool function_call(struct formula_context *context, const struct call *call, struct value *value);

/* graph_apply(), but that the square of the built-in r takes no root. */
struct value apply(struct formula_context *context, enum op op, struct value a, struct value b,
                   struct value c);

#endif
