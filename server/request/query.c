/* Queries and URL-encoded forms, whether a person typed them or a library encoded them. */
#include <ctype.h>
#include <string.h>

#include "formula/formula.h"
#include "request/arguments.h"

/* The byte that an escape at `at` stands for, or -1 if none starts there. */
static int escape_at(struct text raw, size_t at)
{
    const char *const escape = raw.bytes + at;
    if (escape[0] != '%' || raw.length - at < 3 || !isxdigit((unsigned char)escape[1]) ||
        !isxdigit((unsigned char)escape[2]))
        return -1;
    return hex_digit(escape[1]) * 16 + hex_digit(escape[2]);
}

/* People and browsers leave these characters as they are; only an encoder escapes them. */
static bool came_from_encoder(struct text raw)
{
    for (size_t at = 0; at < raw.length; at++) {
        const int escaped = escape_at(raw, at);
        if (escaped > 0 && strchr("+(/*,;=", escaped) != NULL)
            return true;
    }
    return false;
}

/* What a `+` that is not escaped stands for. */
enum bare_plus {
    PLUS_IS_SPACE,
    PLUS_IS_PLUS,
    PLUS_IN_EXPONENTS, /* a plus only in a number such as numpy's 1.0e+00 */
};

static bool ends_in_exponent_letter(const char *text, size_t length)
{
    return length >= 2 && tolower((unsigned char)text[length - 1]) == 'e' &&
           (isdigit((unsigned char)text[length - 2]) || text[length - 2] == '.');
}

/* Returns the length, which is no more than that of `raw`. */
static size_t decode(struct text raw, enum bare_plus plus, char *decoded)
{
    size_t length = 0;
    for (size_t at = 0; at < raw.length; at++) {
        const int escaped = escape_at(raw, at);
        const bool is_space =
            raw.bytes[at] == '+' && plus != PLUS_IS_PLUS &&
            !(plus == PLUS_IN_EXPONENTS && ends_in_exponent_letter(decoded, length) &&
              at + 1 < raw.length && isdigit((unsigned char)raw.bytes[at + 1]));
        decoded[length++] = (char)(escaped >= 0 ? escaped : is_space ? ' ' : raw.bytes[at]);
        at += escaped >= 0 ? 2 : 0;
    }
    return length;
}

static size_t decode_value(struct text raw, enum parameter parameter, char *decoded)
{
    if (parameter == PARAMETER_COUNT || parameters[parameter].is_binary)
        return decode(raw, PLUS_IS_SPACE, decoded);
    const enum parameter_kind kind = parameters[parameter].kind;
    if (kind != KIND_UPLOAD && came_from_encoder(raw))
        return decode(raw, PLUS_IS_SPACE, decoded);
    if (kind != KIND_FORMULA && kind != KIND_CONSTANTS)
        return decode(raw, PLUS_IN_EXPONENTS, decoded);
    const size_t length = decode(raw, PLUS_IS_PLUS, decoded);
    formula_settle_pluses(decoded, length);
    return length;
}

/* What is left of `f=r>1&&r<5` or `f=a&&b==2` once `&` has cut it from the text `before`. */
static bool looks_like_formula_tail(struct text before, struct text name, struct text value)
{
    if (before.length < 2)
        return false;
    for (size_t i = 0; i < name.length; i++) {
        if (name.bytes[i] != '\0' && strchr("<>!()*/^?", name.bytes[i]) != NULL)
            return true;
    }
    return before.bytes[before.length - 2] == '&' || (value.length > 0 && value.bytes[0] == '=');
}

static bool add_pair(struct arguments *arguments, struct text before, struct text pair,
                     char *decoded, struct error *error)
{
    const char *const end = pair.bytes + pair.length;
    const char *const equals = memchr(pair.bytes, '=', pair.length);
    const struct text raw_name = {pair.bytes, (size_t)((equals ? equals : end) - pair.bytes)};
    const char *const start = equals ? equals + 1 : end;

    const struct text name = {decoded, decode(raw_name, PLUS_IS_SPACE, decoded)};
    const enum parameter parameter = parameter_named(name);
    const struct text value = {decoded + name.length,
                               decode_value((struct text){start, (size_t)(end - start)}, parameter,
                                            decoded + name.length)};
    if (arguments_add(arguments, name.bytes, name.length, value.bytes, value.length, error))
        return true;

    if (parameter == PARAMETER_COUNT && looks_like_formula_tail(before, name, value)) {
        const struct error plain = *error;
        fail(error, plain.code,
             "%s If this is the rest of a formula, & has cut it: in a URL, write and in place of "
             "&&, as in f=r>10+and+r<20",
             plain.detail);
        error_set_parameter(error, plain.parameter);
    }
    return false;
}

bool arguments_add_query(struct arguments *arguments, const char *text, size_t bytes,
                         struct error *error)
{
    /* Each pair is decoded to the place that it has in `text`, where an upload then stays. */
    char *const decoded = arena_alloc(&arguments->arena, bytes, 1, error);
    bool added = decoded != NULL;
    for (size_t at = 0; added && at < bytes;) {
        const char *const ampersand = memchr(text + at, '&', bytes - at);
        const size_t length = ampersand ? (size_t)(ampersand - text) - at : bytes - at;
        if (length > 0)
            added = add_pair(arguments, (struct text){text, at}, (struct text){text + at, length},
                             decoded + at, error);
        at += length + 1;
    }
    return added;
}
