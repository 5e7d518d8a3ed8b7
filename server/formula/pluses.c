/* People type 0.5+0.5*cos(r) into a URL, while encoders send a space as `+`. The tokens on both
 * sides tell which is meant. */
#include <string.h>

#include "formula/formula.h"
#include "formula/names.h"

/* The operation that a token names, or OP_COUNT. */
static enum op op_named(const struct token *token)
{
    const struct function *const function =
        token->kind == TOKEN_NAME ? function_named(token) : NULL;
    return function != NULL ? function->op : OP_COUNT;
}

/* Whether a plus between the two tokens has an operand on each side. `lexer` is just past `after`.
 */
static bool are_operands(const struct token *before, const struct token *after,
                         const struct lexer *lexer, const bool *is_value)
{
    const enum token_kind kind = before->kind;
    if (kind != TOKEN_NUMBER && kind != TOKEN_NAME && kind != TOKEN_CLOSE &&
        kind != TOKEN_SQUARED && kind != TOKEN_CUBED)
        return false;
    if (after->kind == TOKEN_OPEN)
        return is_value[op_named(before)];
    /* Either reading has the same value, so this only makes the echo match what was typed. */
    if (after->kind == TOKEN_MINUS)
        return lexer->at < lexer->end && *lexer->at != '+';
    return token_starts_operand(after) || after->kind == TOKEN_NOT;
}

void formula_settle_pluses(char *text, size_t bytes)
{
    if (memchr(text, '+', bytes) == NULL)
        return;

    struct lexer lexer = {text, text + bytes};
    struct token before = {TOKEN_END}, token;
    struct error ignored; /* compiling stops at the same character, and reports it */
    bool is_value[OP_COUNT + 1] = {[OP_COUNT] = true}; /* a definition may hide a function */
    char *plus = NULL;                                 /* the first since `before` */
    while (lexer_next(&lexer, &token, &ignored) && token.kind != TOKEN_END) {
        if (token.kind == TOKEN_PLUS) {
            char *const here = text + (token.text - text);
            *here = ' ';
            plus = plus != NULL ? plus : here;
            continue;
        }
        if (plus != NULL && are_operands(&before, &token, &lexer, is_value))
            *plus = '+';
        if (token.kind == TOKEN_DEFINE)
            is_value[op_named(&before)] = true;
        before = token;
        plus = NULL;
    }
}
