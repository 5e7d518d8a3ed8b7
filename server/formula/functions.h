/* The built-in functions, and the nodes that a call of each becomes. */
#ifndef SERVER_FORMULA_FUNCTIONS_H
#define SERVER_FORMULA_FUNCTIONS_H

#include "formula/context.h"
#include "formula/lexer.h"

enum { MAX_ARGUMENTS = 4, MAX_FUNCTIONS = 128 };

struct call {
    const struct token *name;
    int count; /* how many arguments were written, which may be more than the arrays hold */
    struct value arguments[MAX_ARGUMENTS];
    const struct token *starts[MAX_ARGUMENTS]; /* the first token of each */
};

/* A name is overloaded by having one of these for each number of arguments. */
struct function {
    struct formula_term term;
    int arity;
    enum op op;
    /* Checks the arguments and adds the nodes. NULL where a call is just `op` on its arguments. */
    bool (*expand)(struct formula_context *context, const struct call *call, node_id *node);
};

/* The function at `index`, for help. Past the last it is NULL. */
const struct formula_term *function_term(size_t index);

/* The first function of that name, or NULL. */
const struct function *function_named(const struct token *name);

/* The function's place in the table, which is below MAX_FUNCTIONS. */
size_t function_index(const struct function *function);

/* Whether it is rgb(), rgba(), msdf() or mtsdf(), which give all of a formula's results. */
bool function_makes_channels(const struct function *function);

/* Those results, for a call of such a function. */
bool function_channels(struct formula_context *context, const struct call *call,
                       struct results *results);

/* The function of the call's name and count of arguments. NULL, with the error filled, if none. */
const struct function *function_for_call(const struct formula_context *context,
                                         const struct call *call);

/* Fails where the arguments, or the request, do not suit the function. */
bool function_call(struct formula_context *context, const struct call *call, struct value *value);

/* Like graph_apply(), but computes the square of the built-in r as x*x + y*y. */
struct value apply(struct formula_context *context, enum op op, struct value a, struct value b,
                   struct value c);

#endif
