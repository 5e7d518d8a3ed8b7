#include "base/input.h"

#include <iconv.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

uint32_t input_line(const struct input *input, const char *place)
{
    const char *const end = input->text.bytes + input->text.length;
    uint32_t line = 1;
    for (const char *at = input->text.bytes; at < place; at++)
        line += *at == '\n' || (*at == '\r' && (at + 1 == end || at[1] != '\n'));
    return line;
}

static uint32_t input_column(const struct input *input, const char *place)
{
    uint32_t column = 1;
    for (; place > input->text.bytes && place[-1] != '\n' && place[-1] != '\r'; place--)
        column += (place[-1] & 0xc0) != 0x80;
    return column;
}

__attribute__((format(printf, 6, 0))) static void
fail_with_place(struct error *error, enum error_code code, const struct input *input,
                const char *place, uint32_t line, const char *format, va_list arguments)
{
    char cause[sizeof error->detail];
    vsnprintf(cause, sizeof cause, format, arguments);
    line = place != NULL ? input_line(input, place) : line;
    const uint32_t column = place != NULL && input->counts_columns ? input_column(input, place) : 0;
    if (column > 0)
        fail(error, code, "%s, line %u, column %u: %s", input->name, line, column, cause);
    else if (line > 0)
        fail(error, code, "%s, line %u: %s", input->name, line, cause);
    else
        fail(error, code, "%s: %s", input->name, cause);
    if (code == ERROR_BAD_BODY) /* which is no parameter, and no upload */
        return;
    error->line = line;
    error->column = column;
    error_set_parameter(error, input->name);
}

bool fail_at(struct error *error, const struct input *input, const char *place, const char *format,
             ...)
{
    va_list arguments;
    va_start(arguments, format);
    fail_with_place(error, input->code, input, place, 0, format, arguments);
    va_end(arguments);
    return false;
}

bool fail_on_line(struct error *error, const struct input *input, uint32_t line, const char *format,
                  ...)
{
    va_list arguments;
    va_start(arguments, format);
    fail_with_place(error, input->code, input, NULL, line, format, arguments);
    va_end(arguments);
    return false;
}

bool fail_too_large_at(struct error *error, const struct input *input, const char *place,
                       const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fail_with_place(error, ERROR_TOO_LARGE, input, place, 0, format, arguments);
    va_end(arguments);
    return false;
}

void input_replace(struct input *input, char *text, size_t length, struct arena *arena)
{
    arena_free(arena, input->converted);
    input->converted = text;
    input->text = (struct text){text, length};
}

static bool convert(struct input *input, const char *encoding, struct arena *arena,
                    struct error *error)
{
    enum { MAX_GROWTH = 3 }; /* a euro sign is one byte in Windows-1252, and three in UTF-8 */
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1)
        return fail_at(error, input, NULL, "its encoding, %.40s, is not known. Save it as UTF-8.",
                       encoding);
    size_t left = input->text.length, room = MAX_GROWTH * left;
    char *const utf8 = input->converted = arena_alloc(arena, room, 1, error);
    char *in = (char *)input->text.bytes, *out = utf8;
    const bool whole = utf8 != NULL && iconv(converter, &in, &left, &out, &room) != (size_t)-1;
    iconv_close(converter);
    if (utf8 == NULL)
        return false;
    input->text = (struct text){utf8, (size_t)(out - utf8)};
    return whole || fail_at(error, input, out,
                            "it says that it is in %.40s, but is not, or is cut short. Save it "
                            "again, as UTF-8.",
                            encoding);
}

bool input_decode(struct input *input, const char *declared, struct arena *arena,
                  struct error *error)
{
    const struct text text = input->text;
    if (text_starts_with(text, "\xff\xfe") || text_starts_with(text, "\xfe\xff"))
        return convert(input, "UTF-16", arena, error);
    if (text_starts_with(text, "\ufeff")) {
        input->text = (struct text){text.bytes + strlen("\ufeff"), text.length - strlen("\ufeff")};
        return true;
    }
    return declared == NULL || convert(input, declared, arena, error);
}
