/* The tokens of SVG and CSS. All text here ends in a NUL. A scan_ function moves `*at`
 * past what it reads, or returns false and leaves it. */
#ifndef SERVER_SOURCE_VECTOR_SCANNER_H
#define SERVER_SOURCE_VECTOR_SCANNER_H

#include <string.h>

#include "base/text.h"

#define SPACES " \t\n\r\f"

static inline bool is_space(char c)
{
    return c == ' ' || c == '\t' || c == '\n' || c == '\r' || c == '\f';
}

static inline const char *skip_space(const char *at)
{
    while (is_space(*at))
        at++;
    return at;
}

/* Spaces with at most one comma among them. */
static inline const char *skip_separator(const char *at)
{
    at = skip_space(at);
    return *at == ',' ? skip_space(at + 1) : at;
}

static inline bool same_text(struct text a, struct text b)
{
    return a.length == b.length && memcmp(a.bytes, b.bytes, a.length) == 0;
}

/* In any letter case. */
bool scan_word(const char **at, const char *word);

/* A decimal number. The e of 2em is no part of it. */
bool scan_number(const char **at, double *number);

/* In radians. A number with no unit is in degrees. */
bool scan_angle(const char **at, double *angle);

/* The next of a list of words with spaces between them. */
bool scan_token(const char **at, struct text *token);

/* A name of CSS, which is empty if there is none. */
struct text scan_identifier(const char **at);

/* Up to `most` numbers, and the separator after each. Returns how many. */
int scan_numbers(const char **at, double *numbers, int most);

#endif
