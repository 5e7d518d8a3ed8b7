#include "http/mime.h"

#include <string.h>

static struct text trimmed_between(const char *start, const char *end)
{
    return text_trimmed((struct text){start, (size_t)(end - start)});
}

static bool is_word(const char *start, const char *end, const char *word)
{
    const struct text text = trimmed_between(start, end);
    return equals_ignoring_case(text.bytes, text.length, word);
}

/* The first `wanted` from `at` on, or `end`. */
static const char *find(const char *at, const char *end, char wanted)
{
    const char *const found = at < end ? memchr(at, wanted, (size_t)(end - at)) : NULL;
    return found != NULL ? found : end;
}

/* A line that starts with white space continues the header before it. */
static const char *end_of_header(const char *at, const char *end)
{
    at = find(at, end, '\n');
    while (end - at > 1 && (at[1] == ' ' || at[1] == '\t'))
        at = find(at + 1, end, '\n');
    return at < end ? at + 1 : end;
}

struct text mime_header(struct text headers, const char *name)
{
    const char *const end = headers.bytes + headers.length;
    for (const char *line = headers.bytes; line < end;) {
        const char *const next = end_of_header(line, end);
        const char *const colon = find(line, next, ':');
        if (colon < next && is_word(line, colon, name))
            return trimmed_between(colon + 1, next);
        line = next;
    }
    return (struct text){NULL, 0};
}

bool mime_is(struct text value, const char *type)
{
    return value.bytes != NULL &&
           is_word(value.bytes, find(value.bytes, value.bytes + value.length, ';'), type);
}

/* The next semicolon outside quotes, or `end`. */
static const char *end_of_parameter(const char *at, const char *end)
{
    for (bool quoted = false; at < end && (quoted || *at != ';'); at++) {
        if (*at == '"')
            quoted = !quoted;
        else if (quoted && *at == '\\' && at + 1 < end)
            at++;
    }
    return at;
}

static struct text unquoted(struct text text)
{
    const bool quoted =
        text.length >= 2 && text.bytes[0] == '"' && text.bytes[text.length - 1] == '"';
    return quoted ? (struct text){text.bytes + 1, text.length - 2} : text;
}

size_t mime_parameter(struct text value, const char *name, struct text *found)
{
    if (value.bytes == NULL)
        return 0;
    size_t count = 0;
    const char *const end = value.bytes + value.length;
    for (const char *at = end_of_parameter(value.bytes, end); at < end;) {
        const char *const next = end_of_parameter(at + 1, end);
        const char *const equals = find(at + 1, next, '=');
        if (equals < next && is_word(at + 1, equals, name)) {
            *found = unquoted(trimmed_between(equals + 1, next));
            count++;
        }
        at = next;
    }
    return count;
}
