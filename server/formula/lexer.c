#include "formula/lexer.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "formula/scope.h"

/* A symbol comes before the shorter ones that it starts with. */
static const struct symbol {
    const char *text;
    enum token_kind kind;
} symbols[] = {
    {"(", TOKEN_OPEN},       {")", TOKEN_CLOSE},          {"**", TOKEN_POWER},
    {"*", TOKEN_TIMES},      {"/", TOKEN_DIVIDE},         {"+", TOKEN_PLUS},
    {"-", TOKEN_MINUS},      {"^", TOKEN_POWER},          {",", TOKEN_COMMA},
    {";", TOKEN_SEMICOLON},  {"<=", TOKEN_LESS_EQUAL},    {"<", TOKEN_LESS},
    {"==", TOKEN_EQUAL},     {">=", TOKEN_GREATER_EQUAL}, {">", TOKEN_GREATER},
    {"=", TOKEN_DEFINE},     {"!=", TOKEN_UNEQUAL},       {"!", TOKEN_NOT},
    {"?", TOKEN_QUESTION},   {":", TOKEN_COLON},          {"||", TOKEN_OR},
    {"&&", TOKEN_AND},       {"−", TOKEN_MINUS},          {"–", TOKEN_MINUS},
    {"×", TOKEN_TIMES},      {"·", TOKEN_TIMES},          {"≥", TOKEN_GREATER_EQUAL},
    {"≤", TOKEN_LESS_EQUAL}, {"²", TOKEN_SQUARED},        {"³", TOKEN_CUBED},
};

/* What to write in place of a character that the language lacks. */
static const struct {
    const char *characters, *advice;
} unsupported[] = {
    {"%", "Write mod(a,b) for a remainder; as an operator, a URL would swallow r%20."},
    {"&", "Write and, or && outside a URL."},
    {"|", "Write abs(v) for a magnitude, and or between conditions."},
    {"[]{}", "Use round brackets to group, and none around a list."},
    {".", "A point belongs in a number, and a function needs no prefix: write exp(v)."},
    {"\"'`‘’“”", "Leave the quotes out."},
    {"÷⁄∕", "Write / to divide."},
    {"∗⋅∙•", "Write * to multiply."},
    {"—‐‑", "Write - to subtract."},
    {"√", "Write sqrt(v)."},
    {"≠", "Write != to compare."},
    {"°", "Angles are in radians: write 30*pi/180."},
    {"⁰¹⁴⁵⁶⁷⁸⁹⁻", "Write a power as r^4 or r^-2."},
};

/* Line breaks, so that a formula can come from a file; the last three are no-break spaces. */
static bool is_space(uint32_t code)
{
    return code == ' ' || code == '\t' || code == '\n' || code == '\r' || code == 0xa0 ||
           code == 0x2007 || code == 0x202f;
}

static bool is_letter(uint32_t code)
{
    if (code < 0x80)
        return isalpha((int)code) || code == '_';
    const bool greek = code >= 0x391 && code <= 0x3d6 && code != 0x3a2;
    /* Keyboards and typesetters have their own micro, rho, epsilon and ohm. */
    return greek || code == 0xb5 || code == 0x3f1 || code == 0x3f5 || code == 0x2126;
}

static bool continues_name(uint32_t code)
{
    return is_letter(code) || (code >= '0' && code <= '9');
}

static const char *skip_while(bool (*test)(uint32_t), const char *at, const char *end)
{
    for (;;) {
        const struct character next = character_at(at, end);
        if (!test(next.code))
            return at;
        at += next.bytes;
    }
}

static const struct symbol *symbol_at(const char *at, const char *end)
{
    for (size_t i = 0; i < COUNT_OF(symbols) && at < end; i++) {
        const char *const text = symbols[i].text;
        if (text[0] == *at && strlen(text) <= (size_t)(end - at) &&
            memcmp(text, at, strlen(text)) == 0)
            return &symbols[i];
    }
    return NULL;
}

static const char *skip_digits(const char *at, const char *end)
{
    while (at < end && isdigit((unsigned char)*at))
        at++;
    return at;
}

/* An `e` without digits after it is the name of the constant. */
static const char *skip_exponent(const char *at, const char *end)
{
    if (at == end || (*at != 'e' && *at != 'E'))
        return at;
    const char *digits = at + 1;
    const struct symbol *const sign = symbol_at(digits, end);
    if (sign != NULL && (sign->kind == TOKEN_PLUS || sign->kind == TOKEN_MINUS))
        digits += strlen(sign->text);
    const char *const after = skip_digits(digits, end);
    return after > digits ? after : at;
}

static const char *skip_number(const char *start, const char *end)
{
    const char *at = skip_digits(start, end);
    const bool has_point = at < end && *at == '.';
    if (has_point)
        at = skip_digits(at + 1, end);
    return at - start > has_point ? skip_exponent(at, end) : start;
}

static void advance(struct lexer *lexer, const char *to)
{
    for (; lexer->at < to; lexer->at++)
        lexer->column += (*lexer->at & 0xc0) != 0x80;
}

static bool take(struct lexer *lexer, const char *to, enum token_kind kind, struct token *token)
{
    token->kind = kind;
    token->bytes = (uint32_t)(to - lexer->at);
    advance(lexer, to);
    return true;
}

static bool take_word(struct lexer *lexer, struct token *token)
{
    take(lexer, skip_while(continues_name, lexer->at, lexer->end), TOKEN_NAME, token);
    if (token_is(token, "and")) {
        token->kind = TOKEN_AND;
    } else if (token_is(token, "or")) {
        token->kind = TOKEN_OR;
    } else if (token_is(token, "π") || token_is(token, "θ")) {
        token->text = token_is(token, "π") ? "pi" : "theta";
        token->bytes = (uint32_t)strlen(token->text);
    }
    return true;
}

static bool refuse_character(const struct token *token, struct character character,
                             struct error *error)
{
    if (character.bytes == 0)
        return refuse(error, token, "The byte 0x%02X is not UTF-8. Send the formula as UTF-8.",
                      (unsigned char)token->text[0]);
    if (character.code < ' ' || (character.code >= 0x7f && character.code < 0xa0))
        return refuse(error, token,
                      "U+%04X is a control character. Remove it; if it came of a %% in a URL, "
                      "write mod(a,b).",
                      character.code);

    const char *advice = "Remove it, or write it with + - * / ^ and functions.";
    for (size_t i = 0; i < COUNT_OF(unsupported); i++) {
        const char *const known = unsupported[i].characters;
        if (memmem(known, strlen(known), token->text, character.bytes) != NULL)
            advice = unsupported[i].advice;
    }
    return refuse(error, token, "\"%.*s\" (U+%04X) has no meaning in a formula. %s",
                  (int)character.bytes, token->text, character.code, advice);
}

bool lexer_next(struct lexer *lexer, struct token *token, struct error *error)
{
    advance(lexer, skip_while(is_space, lexer->at, lexer->end));
    *token = (struct token){.kind = TOKEN_END, .text = lexer->at, .column = lexer->column};
    if (lexer->at == lexer->end)
        return true;

    const struct character first = character_at(lexer->at, lexer->end);
    if (is_letter(first.code))
        return take_word(lexer, token);
    const char *const after_number = skip_number(lexer->at, lexer->end);
    if (after_number > lexer->at)
        return take(lexer, after_number, TOKEN_NUMBER, token);
    const struct symbol *const symbol = symbol_at(lexer->at, lexer->end);
    if (symbol != NULL)
        return take(lexer, lexer->at + strlen(symbol->text), symbol->kind, token);
    return refuse_character(token, first, error);
}

double token_number(const struct token *token)
{
    char plain[FORMULA_MAX_BYTES + 1];
    size_t length = 0;
    for (uint32_t i = 0; i < token->bytes; i++) {
        /* A number's only bytes beyond ASCII are those of a typeset minus in its exponent. */
        if ((token->text[i] & 0x80) == 0)
            plain[length++] = token->text[i];
        else if ((token->text[i] & 0x40) != 0)
            plain[length++] = '-';
    }
    plain[length] = '\0';
    return strtod(plain, NULL);
}

bool token_is(const struct token *token, const char *text)
{
    return strlen(text) == token->bytes && memcmp(token->text, text, token->bytes) == 0;
}

bool token_starts_operand(const struct token *token)
{
    return token->kind == TOKEN_NUMBER || token->kind == TOKEN_NAME || token->kind == TOKEN_OPEN;
}

bool refuse(struct error *error, const struct token *token, const char *format, ...)
{
    char detail[sizeof error->detail];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(detail, sizeof detail, format, arguments);
    va_end(arguments);
    fail(error, ERROR_BAD_FORMULA, "%s", detail);
    error->column = token->column;
    return false;
}
