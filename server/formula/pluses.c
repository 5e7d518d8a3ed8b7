/* People type 0.5+0.5*cos(r) into a URL, while encoders send a space as `+`. The tokens on both
 * sides tell which is meant. */
#include <string.h>

#include "formula/formula.h"
#include "formula/functions.h"

/* The words that a plus may not follow, unless a definition has made them values. */
struct defined_words {
    bool functions[MAX_FUNCTIONS];
    bool keyword; /* `return`, or any that declares */
};

static bool is_keyword(const struct token *token)
{
    return token_is(token, "return") || (token_declares(token) && !token_is(token, "half"));
}

static void note_definition(const struct token *name, struct defined_words *defined)
{
    const struct function *const function = name->kind == TOKEN_NAME ? function_named(name) : NULL;
    if (function != NULL)
        defined->functions[function_index(function)] = true;
    defined->keyword |= name->kind == TOKEN_NAME && is_keyword(name);
}

/* Whether a plus between the two tokens has an operand on each side. `lexer` is just past `after`.
 */
static bool are_operands(const struct token *before, const struct token *after,
                         const struct lexer *lexer, const struct defined_words *defined)
{
    const enum token_kind kind = before->kind;
    if (kind != TOKEN_NUMBER && kind != TOKEN_NAME && kind != TOKEN_CLOSE &&
        kind != TOKEN_SQUARED && kind != TOKEN_CUBED)
        return false;
    if (kind == TOKEN_NAME && is_keyword(before) && !defined->keyword)
        return false;
    if (kind == TOKEN_NAME && after->kind == TOKEN_OPEN) {
        const struct function *const function = function_named(before);
        return function == NULL || defined->functions[function_index(function)];
    }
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
    struct defined_words defined = {0};
    char *plus = NULL; /* the first since `before` */
    while (lexer_next(&lexer, &token, &ignored) && token.kind != TOKEN_END) {
        if (token.kind == TOKEN_PLUS) {
            char *const here = text + (token.text - text);
            *here = ' ';
            plus = plus != NULL ? plus : here;
            continue;
        }
        if (plus != NULL && are_operands(&before, &token, &lexer, &defined))
            *plus = '+';
        if (token.kind == TOKEN_DEFINE)
            note_definition(&before, &defined);
        before = token;
        plus = NULL;
    }
}
