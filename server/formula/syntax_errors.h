/* The errors for a token that is out of place, with the remedy for the habit that usually causes
 * it. Each returns false. */
#ifndef SERVER_FORMULA_SYNTAX_ERRORS_H
#define SERVER_FORMULA_SYNTAX_ERRORS_H

#include "formula/context.h"
#include "formula/lexer.h"

/* For a token that cannot start an operand. `first` is the formula's first token. */
bool refuse_missing_operand(const struct formula_context *context, const struct token *first,
                            const struct token *found);

/* For a token that cannot follow the whole operand before it. */
bool refuse_unexpected(const struct formula_context *context, const struct token *found);

/* For a token that stands where the bracket `open` should close. */
bool refuse_unclosed(const struct formula_context *context, const struct token *open,
                     const struct token *found);

#endif
