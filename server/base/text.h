/* A caller's text: bytes with a length, read as UTF-8 whatever the locale. */
#ifndef SERVER_BASE_TEXT_H
#define SERVER_BASE_TEXT_H

#include <string.h>

#include "radial/portable.h"

struct text {
    const char *bytes;
    size_t length;
};

#define TEXT_OF(literal) ((struct text){literal, sizeof(literal) - 1})

static inline struct text text_between(const char *start, const char *end)
{
    return (struct text){start, (size_t)(end - start)};
}

static inline const char *text_end(struct text text)
{
    return text.bytes + text.length;
}

static inline bool text_equals(struct text a, struct text b)
{
    return a.length == b.length && memcmp(a.bytes, b.bytes, a.length) == 0;
}

static inline bool text_starts_with(struct text text, const char *prefix)
{
    return text.length >= strlen(prefix) && memcmp(text.bytes, prefix, strlen(prefix)) == 0;
}

/* Without any of `blanks`, a list that ends in NULL, at its ends. */
struct text text_without(struct text text, const char *const *blanks);

/* Without the white space and no-break spaces at its ends. */
struct text text_trimmed(struct text text);

/* Makes `text` into a string that is short enough to quote. */
enum { SHOWN_CAPACITY = 52 };
void show_text(struct text text, char shown[SHOWN_CAPACITY]);

/* The arguments for a "%.*s" that quotes a caller's text, cut so that the advice after it fits. */
#define QUOTED(text, bytes) (int)MIN((size_t)(bytes), (size_t)48), (text)
#define SHOWN(text)         QUOTED((text).bytes, (text).length)

/* Puts a question mark for each byte of a string that is not printable UTF-8. */
void make_printable(char *text);

/* Whether `text` is `word`, whatever the case of its ASCII letters. A NULL word matches nothing. */
bool equals_ignoring_case(const char *text, size_t bytes, const char *word);

/* The value of a character that isxdigit() accepts. */
static inline int hex_digit(char digit)
{
    return digit <= '9' ? digit - '0' : (digit | 0x20) - 'a' + 10;
}

struct character {
    uint32_t code, bytes;
};

/* All zeros at `end`, and for bytes that are cut short, out of place or overlong. Whether the code
 * is one that Unicode allows is for the caller to judge. */
struct character character_at(const char *at, const char *end);

#endif
