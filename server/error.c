#include "radial/error.h"

#include <stdarg.h>
#include <stdio.h>

/* The length of the printable UTF-8 character at `text`, or 0. */
static size_t printable_length(const unsigned char *text)
{
    if (text[0] < 0x80)
        return text[0] >= ' ' && text[0] != 0x7f;
    if (text[0] < 0xc2 || text[0] > 0xf4)
        return 0;

    const size_t length = text[0] < 0xe0 ? 2 : text[0] < 0xf0 ? 3 : 4;
    uint32_t character = text[0] & (0x7fU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((text[i] & 0xc0) != 0x80)
            return 0;
        character = character << 6 | (text[i] & 0x3fU);
    }
    static const uint32_t lowest[] = {[2] = 0xa0, [3] = 0x800, [4] = 0x10000};
    const bool surrogate = character >= 0xd800 && character <= 0xdfff;
    return character >= lowest[length] && character <= 0x10ffff && !surrogate ? length : 0;
}

/* An error goes into JSON, logs and terminals, so it has to be plain text. */
static void make_printable(char *text)
{
    while (*text != '\0') {
        const size_t length = printable_length((const unsigned char *)text);
        if (length == 0)
            *text++ = '?';
        text += length;
    }
}

bool fail(struct error *error, enum error_code code, const char *format, ...)
{
    /* Built aside, since the arguments may quote the error that this one replaces. */
    struct error fresh = {.code = code};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(fresh.detail, sizeof fresh.detail, format, arguments);
    va_end(arguments);
    make_printable(fresh.detail);
    *error = fresh;
    return false;
}

bool fail_out_of_memory(struct error *error)
{
    return fail(error, ERROR_OVERLOADED, "Out of memory. Try again, or ask for a smaller image.");
}

bool blame(struct error *error, const char *parameter)
{
    snprintf(error->parameter, sizeof error->parameter, "%s", parameter);
    make_printable(error->parameter);
    return false;
}
