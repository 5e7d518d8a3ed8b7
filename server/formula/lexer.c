#include "formula/lexer.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/spelling.h"
#include "formula/characters.h"
#include "formula/scope.h"

/* A symbol comes before the shorter ones that it starts with. */
static const struct symbol {
    const char *text;
    enum token_kind kind;
} symbols[] = {
    {"(", TOKEN_OPEN},          {")", TOKEN_CLOSE},
    {"**", TOKEN_POWER},        {"*", TOKEN_TIMES},
    {"/", TOKEN_DIVIDE},        {"+", TOKEN_PLUS},
    {"-", TOKEN_MINUS},         {"^", TOKEN_POWER},
    {",", TOKEN_COMMA},         {";", TOKEN_SEMICOLON},
    {"<=", TOKEN_LESS_EQUAL},   {"<", TOKEN_LESS},
    {"==", TOKEN_EQUAL},        {">=", TOKEN_GREATER_EQUAL},
    {">", TOKEN_GREATER},       {"=", TOKEN_DEFINE},
    {"!=", TOKEN_UNEQUAL},      {"!", TOKEN_NOT},
    {"?", TOKEN_QUESTION},      {":", TOKEN_COLON},
    {"||", TOKEN_OR},           {"&&", TOKEN_AND},
    {"−", TOKEN_MINUS},         {"–", TOKEN_MINUS},
    {"×", TOKEN_TIMES},         {"·", TOKEN_TIMES},
    {"≥", TOKEN_GREATER_EQUAL}, {"≤", TOKEN_LESS_EQUAL},
    {"²", TOKEN_SQUARED},       {"³", TOKEN_CUBED},
    {".*", TOKEN_TIMES},        {"./", TOKEN_DIVIDE},
    {".^", TOKEN_POWER},        {"~=", TOKEN_UNEQUAL},
    {"~", TOKEN_NOT},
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

/* A header may be in any script, but the blocks of punctuation and symbols hold operators. */
static bool continues_header(uint32_t code)
{
    const bool is_symbol = code == 0xd7 || code == 0xf7 || (code >= 0x2000 && code < 0x3040);
    return continues_name(code) || (code >= 0xc0 && !is_symbol);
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
    const char *end = skip_while(continues_name, lexer->at, lexer->end);
    const struct text word = text_between(lexer->at, end + (end < lexer->end));
    const uint32_t next = character_at(text_end(word), lexer->end).code;
    if (text_equals(word, TEXT_OF(POINT_COLUMN_PREFIX)) && continues_header(next))
        end = skip_while(continues_header, end + 1, lexer->end);
    else if (text_equals(word, TEXT_OF(IMAGE_CHANNEL_PREFIX)) && continues_name(next))
        end = skip_while(continues_name, end + 1, lexer->end);
    take(lexer, end, TOKEN_NAME, token);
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

/* Found here, or an odd character in a comment's text would be refused first. */
static bool check_not_comment(const struct lexer *lexer, struct error *error)
{
    if (lexer->at[-1] != '/' || lexer->at == lexer->end || (*lexer->at != '/' && *lexer->at != '*'))
        return true;
    return refuse(error, &(struct token){.column = lexer->column},
                  "A number, a name or ( is missing before \"%c\". Leave out comments, and write "
                  "floor(a/b) for Python's a//b.",
                  *lexer->at);
}

bool lexer_next(struct lexer *lexer, struct token *token, struct error *error)
{
    const char *const gap = lexer->at;
    advance(lexer, skip_while(is_space, gap, lexer->end));
    *token = (struct token){.kind = TOKEN_END, .text = lexer->at, .column = lexer->column};
    for (const char *at = gap; at < lexer->at; at++)
        token->starts_line |= *at == '\n' || *at == '\r';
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
        return take(lexer, lexer->at + strlen(symbol->text), symbol->kind, token) &&
               check_not_comment(lexer, error);
    refuse_character(first, lexer->at, error);
    error->column = token->column;
    return false;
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

bool token_is_digits(const struct token *token)
{
    return skip_digits(token->text, token->text + token->bytes) == token->text + token->bytes;
}

bool token_touches(const struct token *token, const struct token *next)
{
    return token->text + token->bytes == next->text;
}

bool token_declares(const struct token *token)
{
    return is_listed(token->text, token->bytes,
                     "float double half real const static let var auto lowp mediump highp");
}

bool token_is_point_column(const struct token *token)
{
    return token->kind == TOKEN_NAME &&
           text_starts_with((struct text){token->text, token->bytes}, POINT_COLUMN_PREFIX);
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
