/* A JSON object of parameters. The members are found here, and jansson reads them one at a time, so
 * that no tree is ever made of an upload: that is left as it is, for its own reader. */
#include <string.h>

#include "request/arguments.h"
#include "request/json_member.h"

struct cursor {
    struct text body;
    const char *at, *end;
};

/* The next byte that is not white space, or a NUL at the end. */
static char peek(struct cursor *cursor)
{
    while (cursor->at < cursor->end && *cursor->at != '\0' &&
           strchr(" \t\r\n", *cursor->at) != NULL)
        cursor->at++;
    return (char)(cursor->at < cursor->end ? *cursor->at : '\0');
}

static bool accept(struct cursor *cursor, char mark)
{
    const bool found = peek(cursor) == mark;
    cursor->at += found;
    return found;
}

/* From just after a string's opening quote to its closing one, or NULL. */
static const char *closing_quote(const char *start, const char *end)
{
    for (const char *quote = start; (quote = memchr(quote, '"', (size_t)(end - quote))) != NULL;
         quote++) {
        const char *backslashes = quote;
        while (backslashes > start && backslashes[-1] == '\\')
            backslashes--;
        if ((quote - backslashes) % 2 == 0)
            return quote;
    }
    return NULL;
}

/* Finds the end of a key or a value by its quotes and brackets alone. */
static bool skip_value(struct cursor *cursor, struct text *value, struct error *error)
{
    peek(cursor);
    size_t depth = 0;
    const char *at = cursor->at;
    for (; at < cursor->end; at++) {
        if (*at == '"') {
            const char *const quote = closing_quote(at + 1, cursor->end);
            if (quote == NULL)
                return refuse_json(cursor->body, at, "this string is never closed", error);
            at = quote;
        } else if (*at == '[' || *at == '{') {
            depth++;
        } else if (depth == 0 && (*at == ']' || *at == '}' || *at == ',' || *at == ':')) {
            break;
        } else if (*at == ']' || *at == '}') {
            depth--;
        }
        if (depth == 0 && (*at == '"' || *at == ']' || *at == '}')) {
            at++;
            break;
        }
    }
    if (depth > 0)
        return refuse_json(cursor->body, cursor->at, "this bracket is never closed", error);
    *value = (struct text){cursor->at, (size_t)(at - cursor->at)};
    cursor->at = at;
    return true;
}

static bool add_next_member(struct cursor *cursor, struct arguments *arguments, struct error *error)
{
    struct json_member member = {cursor->body};
    if (peek(cursor) != '"')
        return refuse_json(cursor->body, cursor->at, "a name in double quotes is expected", error);
    if (!skip_value(cursor, &member.key, error))
        return false;
    if (!accept(cursor, ':'))
        return refuse_json(cursor->body, cursor->at, "':' is expected", error);
    return skip_value(cursor, &member.value, error) && add_json_member(arguments, &member, error);
}

bool arguments_add_json(struct arguments *arguments, const char *text, size_t bytes,
                        struct error *error)
{
    const size_t mark = bytes >= 3 && memcmp(text, "\ufeff", 3) == 0 ? 3 : 0;
    const struct text body = {bytes > 0 ? text + mark : "", bytes - mark};
    struct cursor cursor = {body, body.bytes, body.bytes + body.length};
    if (!accept(&cursor, '{'))
        return fail(error, ERROR_BAD_BODY,
                    "The body must be a JSON object, such as {\"width\": 512, \"f\": \"1-u\"}");
    if (!accept(&cursor, '}')) {
        do {
            if (!add_next_member(&cursor, arguments, error))
                return false;
        } while (accept(&cursor, ','));
        if (!accept(&cursor, '}'))
            return refuse_json(body, cursor.at, "',' or '}' is expected", error);
    }
    peek(&cursor);
    return cursor.at == cursor.end ||
           refuse_json(body, cursor.at, "there is more after the last '}'", error);
}
