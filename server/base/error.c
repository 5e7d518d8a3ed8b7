#include "radial/error.h"

#include <stdarg.h>
#include <stdio.h>

#include "base/text.h"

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

bool error_set_parameter(struct error *error, const char *parameter)
{
    snprintf(error->parameter, sizeof error->parameter, "%s", parameter);
    make_printable(error->parameter);
    return false;
}

bool error_offer(struct error *error, const char *parameter, const char *format, ...)
{
    if (error->choice_count == ERROR_MAX_CHOICES)
        return false;
    struct error_choice *const choice = &error->choices[error->choice_count++];
    snprintf(choice->parameter, sizeof choice->parameter, "%s", parameter);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(choice->value, sizeof choice->value, format, arguments);
    va_end(arguments);
    make_printable(choice->value);
    return false;
}
