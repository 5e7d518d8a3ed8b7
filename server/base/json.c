#include "base/json.h"

#include <string.h>

#include "base/decimal.h"

bool json_refuse(const struct json_cursor *json, const char *expected, struct error *error)
{
    if (json->at == json->end)
        return fail_at(error, json->input, json->at,
                       "the JSON ends where it needs %s. Send all of it.", expected);
    const char *last = json->at + 1;
    while (last < json->end && last - json->at < SHOWN_CAPACITY && !strchr(",]}\r\n", *last))
        last++;
    return fail_at(error, json->input, json->at, "the JSON has %.*s where it needs %s.",
                   QUOTED(json->at, last - json->at), expected);
}

bool json_accept_word(struct json_cursor *json, const char *word)
{
    const size_t length = strlen(word);
    const bool found = (size_t)(json->end - json->at) >= length && !memcmp(json->at, word, length);
    if (found)
        json_seek(json, json->at + length);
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

bool json_read_string(struct json_cursor *json, struct text *string, struct error *error)
{
    *string = (struct text){"", 0};
    if (json_peek(json) != '"')
        return json_refuse(json, "a string in double quotes", error);
    const char *const start = json->at + 1, *const quote = closing_quote(start, json->end);
    if (quote == NULL)
        return fail_at(error, json->input, json->at,
                       "this string is never closed. Send all of it.");
    *string = (struct text){start, (size_t)(quote - start)};
    json_seek(json, quote + 1);
    return true;
}

bool json_read_number(struct json_cursor *json, double *number, struct error *error)
{
    const char *const after = decimal_scan(json->at, json->end, number);
    if (after == NULL)
        return json_refuse(json, "a number", error);
    json_seek(json, after);
    return true;
}

bool json_next_member(struct json_cursor *json, uint32_t index, struct text *name,
                      struct error *error)
{
    return (index == 0 || json_expect(json, ',', "a comma or }", error)) &&
           json_read_string(json, name, error) && json_expect(json, ':', "a colon", error) &&
           cancel_check(json->cancel, error);
}

bool json_check_depth(const struct json_cursor *json, int depth, struct error *error)
{
    if (depth > JSON_MAX_DEPTH)
        return fail_too_large_at(error, json->input, json->at,
                                 "the JSON is nested more than %d deep. Flatten it.",
                                 JSON_MAX_DEPTH);
    return cancel_check(json->cancel, error);
}

static bool skip_scalar(struct json_cursor *json, struct error *error)
{
    /* Python writes the last three. */
    static const char *const words[] = {"null", "true", "false", "NaN", "Infinity", "-Infinity"};
    if (json_peek(json) == '"')
        return json_read_string(json, &(struct text){0}, error);
    for (size_t i = 0; i < COUNT_OF(words) && !is_digit(json_peek(json)); i++)
        if (json_accept_word(json, words[i]))
            return true;
    return json_read_number(json, &(double){0}, error);
}

bool json_skip_value(struct json_cursor *json, int depth, struct error *error)
{
    const bool is_object = json_accept(json, '{');
    if (!is_object && !json_accept(json, '['))
        return skip_scalar(json, error);
    if (!json_check_depth(json, depth, error))
        return false;
    for (uint32_t i = 0; !json_accept(json, is_object ? '}' : ']'); i++)
        if (!(is_object ? json_next_member(json, i, &(struct text){0}, error)
                        : json_next_item(json, i, error)) ||
            !json_skip_value(json, depth + 1, error))
            return false;
    return true;
}

bool json_span_value(struct json_cursor *json, struct text *value, struct error *error)
{
    const char *const start = json->at, *at = start;
    size_t depth = 0;
    for (; at < json->end; at++) {
        const bool closes = *at == ']' || *at == '}' || *at == ')';
        if (depth == 0 && (closes || *at == ',' || *at == ':' || (unsigned char)*at <= ' '))
            break;
        depth += (size_t)(*at == '[' || *at == '{' || *at == '(') - closes;
        const char *const last = *at == '"' ? closing_quote(at + 1, json->end) : at;
        if (last == NULL)
            return fail_at(error, json->input, at, "this string is never closed. Send all of it.");
        at = last;
    }
    *value = (struct text){start, (size_t)(at - start)};
    json_seek(json, at);
    return depth == 0 ||
           fail_at(error, json->input, start, "this bracket is never closed. Send all of it.");
}
