#include "formula/syntax_errors.h"

#include "base/spelling.h"

static bool refuse_missing_before(struct error *error, const struct token *first,
                                  const struct token *found)
{
    /* The = is not simply skipped, because the same text can mean something else there. */
    if (found == first && found->kind == TOKEN_DEFINE)
        return refuse(error, found,
                      "Leave out a spreadsheet's =. Note that here log is the natural logarithm, "
                      "atan2 takes y first, and -r^2 is -(r^2).");
    if (found->kind == TOKEN_DEFINE && found[-1].kind >= TOKEN_PLUS &&
        found[-1].kind <= TOKEN_DIVIDE)
        return refuse(error, found - 1, "There is no %.*s=. Define the name again: a = a %.*s 2;",
                      QUOTED_TOKEN(found - 1), QUOTED_TOKEN(found - 1));
    if (found->kind == TOKEN_DEFINE || (found->kind >= TOKEN_LESS && found->kind <= TOKEN_UNEQUAL))
        return refuse(
            error, found,
            "An operand is missing before \"%.*s\". The comparisons are < <= > >= == and !=.",
            QUOTED_TOKEN(found));
    if (found->kind == TOKEN_AND || found->kind == TOKEN_OR)
        return refuse(error, found, "\"%.*s\" stands between two conditions: r>1 %.*s x<0",
                      QUOTED_TOKEN(found), QUOTED_TOKEN(found));
    return refuse(error, found, "A number, a name or ( is missing before \"%.*s\".",
                  QUOTED_TOKEN(found));
}

bool refuse_missing_operand(const struct formula_context *context, const struct token *first,
                            const struct token *found)
{
    if (found->kind != TOKEN_END)
        return refuse_missing_before(context->error, first, found);
    if (found == first || found[-1].kind == TOKEN_SEMICOLON)
        return refuse(context->error, found,
                      "The expression is missing. It comes last, after any definitions, and may be "
                      "just a name: s=40; z=exp(-(r/s)^2); z");
    return refuse(context->error, found, "A number, a name or ( is missing after \"%.*s\".",
                  QUOTED_TOKEN(found - 1));
}

static const char *advice_on_symbol(const struct formula_context *context,
                                    const struct token *found)
{
    switch (found->kind) {
    case TOKEN_CLOSE:
        return "It closes no bracket: remove it, or add a ( before it.";
    case TOKEN_COMMA:
        if (found[1].kind == TOKEN_NAME && found[2].kind == TOKEN_DEFINE)
            return "End each definition with a ;";
        return context->constants_only
                   ? "Leave out the brackets around the list."
                   : "Commas separate a function's arguments. Write decimals with a point: 0.5";
    case TOKEN_DEFINE:
        return "Write == to compare. A definition is one name, = and a value, then ;";
    case TOKEN_COLON:
        return "It belongs in a choice: c ? a : b";
    case TOKEN_NOT:
        return "Write != to compare, or gamma(n+1) for a factorial.";
    default:
        return "Write a higher power with ^, as in r^23.";
    }
}

static bool is_word(const struct token *token, const char *words)
{
    return token->kind == TOKEN_NAME && is_listed(token->text, token->bytes, words);
}

/* For two operands in a row, where that is no product with its * left out; else NULL. */
static const char *advice_on_operand(const struct token *found)
{
    const bool is_suffix = found[-1].kind == TOKEN_NUMBER && token_touches(found - 1, found);
    if (is_suffix && is_word(found, "f"))
        return "Put * between them for a product, or drop it if it is a shader's suffix.";
    if (is_suffix && is_word(found, "i j"))
        return "Put * between them for a product. There are no complex numbers: for "
               "exp(1i*phase), draw the phase with wrap=2*pi.";
    if (is_word(found, "if then else"))
        return "A choice is written c ? a : b, or if(c,a,b).";
    if (is_word(found, "mod"))
        return "A remainder is written mod(a,b).";
    if (found->starts_line)
        return "Only a definition ends with its line. Give the part above a name: a=...; or join "
               "the lines with an operator.";
    return NULL;
}

bool refuse_unexpected(const struct formula_context *context, const struct token *found)
{
    struct error *const error = context->error;
    if (!token_starts_operand(found))
        return refuse(error, found, "\"%.*s\" cannot stand here. %s", QUOTED_TOKEN(found),
                      advice_on_symbol(context, found));
    if (found->kind == TOKEN_NAME && found[1].kind == TOKEN_DEFINE)
        return refuse(error, found, "A ; is missing before the definition of \"%.*s\".",
                      QUOTED_TOKEN(found));
    if (is_word(found, "and or"))
        return refuse(error, found, "Write \"%.*s\" in lower case.", QUOTED_TOKEN(found));
    const char *const advice = advice_on_operand(found);
    return refuse(error, found, "An operator is missing between \"%.*s\" and \"%.*s\". %s",
                  QUOTED_TOKEN(found - 1), QUOTED_TOKEN(found),
                  advice != NULL ? advice : "Nothing is multiplied silently: write 2*r, not 2r.");
}

static bool is_closed_later(const struct token *token)
{
    int depth = 1;
    for (; depth > 0 && token->kind != TOKEN_END; token++)
        depth += (token->kind == TOKEN_OPEN) - (token->kind == TOKEN_CLOSE);
    return depth == 0;
}

bool refuse_unclosed(const struct formula_context *context, const struct token *open,
                     const struct token *found)
{
    /* Not simply read as a comma: where spreadsheets write this, 0,5 is one number. */
    if (found->kind == TOKEN_SEMICOLON && is_closed_later(found))
        return refuse(context->error, found,
                      "A ; cannot stand inside brackets. Separate arguments with commas, and write "
                      "decimals with a point: max(0.5, r)");
    if (found->kind == TOKEN_END || found->kind == TOKEN_SEMICOLON)
        return refuse(context->error, open, "This ( is never closed. Add a ) where its part ends.");
    return refuse_unexpected(context, found);
}
