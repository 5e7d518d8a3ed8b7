/* Splits a formula into tokens. */
#ifndef SERVER_FORMULA_LEXER_H
#define SERVER_FORMULA_LEXER_H

#include "base/text.h"
#include "radial/error.h"

enum token_kind {
    TOKEN_END,
    TOKEN_NUMBER,
    TOKEN_NAME,
    TOKEN_OPEN,
    TOKEN_CLOSE,
    TOKEN_COMMA,
    TOKEN_SEMICOLON,
    TOKEN_DEFINE,
    TOKEN_QUESTION,
    TOKEN_COLON,
    TOKEN_OR,
    TOKEN_AND,
    TOKEN_LESS,
    TOKEN_LESS_EQUAL,
    TOKEN_GREATER,
    TOKEN_GREATER_EQUAL,
    TOKEN_EQUAL,
    TOKEN_UNEQUAL,
    TOKEN_PLUS,
    TOKEN_MINUS,
    TOKEN_TIMES,
    TOKEN_DIVIDE,
    TOKEN_NOT,
    TOKEN_POWER,
    TOKEN_SQUARED,
    TOKEN_CUBED,
    TOKEN_KINDS
};

struct token {
    enum token_kind kind;
    const char *text; /* in the formula; but `π` and `θ` become "pi" and "theta" */
    uint32_t bytes, column;
    bool starts_line; /* a line break comes before it */

    /* The parser records the grouping here, for formula_echo(). */
    uint16_t opens, closes; /* how many operations start, and end, with this token */
    bool is_sign;
    bool implies_semicolon; /* the line break before it ends a definition */
    bool is_omitted;        /* a bracket that belongs to no call, or syntax of another language */
};

#define QUOTED_TOKEN(token) QUOTED((token)->text, (token)->bytes)

struct lexer {
    const char *at, *end;
    uint32_t column; /* of `at` */
};

/* Gives TOKEN_END once the text is used up. Fails at an unsupported character. */
bool lexer_next(struct lexer *lexer, struct token *token, struct error *error);

/* The value of a TOKEN_NUMBER of at most FORMULA_MAX_BYTES. */
double token_number(const struct token *token);

bool token_is(const struct token *token, const char *text);
bool token_is_digits(const struct token *token);
bool token_starts_operand(const struct token *token);

/* Whether no space lies between a token and the next. */
bool token_touches(const struct token *token, const struct token *next);

/* Whether it is a word such as `float`, with which other languages start a definition. */
bool token_declares(const struct token *token);

/* A TOKEN_NAME that reads a column of the points is this prefix, then a header or a number. */
#define POINT_COLUMN_PREFIX "point."
bool token_is_point_column(const struct token *token);

/* The only other names with a dot are this prefix and a channel. */
#define IMAGE_CHANNEL_PREFIX "image."

/* Fills `error` with ERROR_BAD_FORMULA at the token's column. Returns false. */
bool refuse(struct error *error, const struct token *token, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

#endif
