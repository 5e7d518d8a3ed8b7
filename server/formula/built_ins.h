/* The names that a formula need not define, such as r and pi. */
#ifndef SERVER_FORMULA_BUILT_INS_H
#define SERVER_FORMULA_BUILT_INS_H

#include "formula/context.h"
#include "formula/lexer.h"

/* The built-in name at `index`, for help. Past the last it is NULL. */
const struct formula_term *built_in_term(size_t index);

/* Whether the name is built in, and has a value in this context. */
bool built_in_is_available(const struct formula_context *context, const struct token *name);

bool is_built_in(const struct token *name);

/* For a name that is built in. Fails if it has no value in this context. */
bool built_in_value(struct formula_context *context, const struct token *name, struct value *value);

/* Reads the channel of the image that `name` stands for, at a place. Fails if there is no image. */
bool image_value(struct formula_context *context, const struct token *name, node_id column,
                 node_id row, node_id *node);

#endif
