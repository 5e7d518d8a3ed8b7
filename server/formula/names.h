/* What the names in a formula mean: its own definitions first, then the built-ins. */
#ifndef SERVER_FORMULA_NAMES_H
#define SERVER_FORMULA_NAMES_H

#include "formula/context.h"
#include "formula/lexer.h"

struct definition {
    const struct token *name;
    struct value value;
    bool used;
};

struct names {
    struct definition *definitions;
    uint32_t count;
};

/* The latest definition of that name, or NULL. */
struct definition *definition_named(const struct names *names, const struct token *name);

/* Whether the name is defined or built in. That hides any function of the same name. */
bool names_is_value(const struct names *names, const struct token *name);

/* Looks up a name for which names_is_value() holds, and marks its definition as used. */
bool names_value(struct names *names, struct formula_context *context, const struct token *name,
                 struct value *value);

/* Refuses an unused definition of `x` or `y`, whose writer expects it to change `r`. */
bool names_check_unused(const struct names *names, struct error *error);

#endif
