/* The errors for a name that is neither defined nor built in. Each returns false. */
#ifndef SERVER_FORMULA_UNKNOWN_NAMES_H
#define SERVER_FORMULA_UNKNOWN_NAMES_H

#include "formula/names.h"

/* For a name that a bracket follows. */
bool refuse_unknown_function(const struct formula_context *context, const struct token *name);

bool refuse_unknown_value(const struct formula_context *context, const struct names *names,
                          const struct token *name);

#endif
