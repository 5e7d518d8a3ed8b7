#include "request/options/values.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/spelling.h"

bool is_given(const struct reader *reader, enum parameter parameter)
{
    return reader->arguments->given[parameter].text.bytes != NULL;
}

struct text value_of(const struct reader *reader, enum parameter parameter)
{
    if (is_given(reader, parameter))
        return reader->arguments->given[parameter].text;
    const char *const fallback = parameters[parameter].fallback;
    return fallback != NULL ? (struct text){fallback, strlen(fallback)} : (struct text){"", 0};
}

bool value_is(const struct reader *reader, enum parameter parameter, const char *keyword)
{
    const struct text value = value_of(reader, parameter);
    return equals_ignoring_case(value.bytes, value.length, keyword);
}

bool refuse_value(const struct reader *reader, enum error_code code, enum parameter parameter,
                  const char *format, ...)
{
    char cause[sizeof reader->error->detail];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);

    char shown[SHOWN_CAPACITY];
    show_text(value_of(reader, parameter), shown);
    fail(reader->error, code, "%s=%s %s", parameters[parameter].name, shown, cause);
    return error_set_parameter(reader->error, parameters[parameter].name);
}

static bool is_default(const struct reader *reader, enum parameter parameter)
{
    const struct parameter_info *const info = &parameters[parameter];
    double number;
    if (!is_given(reader, parameter) || value_is(reader, parameter, info->fallback))
        return true;
    if (info->kind == KIND_BOOLEAN)
        return value_is(reader, parameter, "0"); /* each is false by default */
    return info->fallback != NULL && info->kind == KIND_WHOLE &&
           parse_whole(value_of(reader, parameter), &number) &&
           number == strtod(info->fallback, NULL);
}

bool allow_only_default(const struct reader *reader, enum parameter parameter, const char *why)
{
    return is_default(reader, parameter) || refuse_no_effect(reader, parameter, why);
}

bool refuse_no_effect(const struct reader *reader, enum parameter parameter, const char *why)
{
    return refuse_value(reader, ERROR_BAD_PARAMETER, parameter, "has no effect %s. Leave it out.",
                        why);
}

bool check_has_no_nul(const struct reader *reader, enum parameter parameter)
{
    const struct text value = value_of(reader, parameter);
    return strlen(value.bytes) == value.length || refuse_form(reader, parameter);
}

bool refuse_formula(const struct reader *reader, enum parameter parameter)
{
    struct error *const error = reader->error;
    const struct parameter_info *const info = &parameters[parameter];
    if (error->column == 0) {
        fail(error, error->code, "%s: %s", info->name, error->detail);
        return error_set_parameter(error, info->name);
    }

    const uint32_t column = error->column + reader->arguments->given[parameter].indent;
    char forms[64] = "";
    if (parameter != PARAMETER_F)
        snprintf(forms, sizeof forms, " (The form is %s=%s.)", info->name, info->forms);
    fail(error, error->code, "%s, column %u: %s%s", info->name, column, error->detail, forms);
    error->column = column;
    return error_set_parameter(error, info->name);
}

bool parse_whole(struct text text, double *number)
{
    /* strtod() alone would take hexadecimal, "inf" and "nan" too. */
    if (text.length == 0 || strspn(text.bytes, "0123456789.eE+-") < text.length)
        return false;
    /* Much of the world writes a thousand as 1.000. */
    if (text.length > 4 && memcmp(text.bytes + text.length - 4, ".000", 4) == 0)
        return false;
    char *end;
    *number = strtod(text.bytes, &end);
    return end == text.bytes + text.length && *number == trunc(*number);
}

bool read_whole_up_to(const struct reader *reader, enum parameter parameter, uint32_t high,
                      uint32_t *number)
{
    const uint32_t low = parameters[parameter].least;
    double parsed;
    if (!parse_whole(value_of(reader, parameter), &parsed) || parsed < low || parsed > high)
        return refuse_value(reader, ERROR_BAD_PARAMETER, parameter,
                            "is not valid. Write a whole number from %u to %u, in plain digits.",
                            low, high);
    *number = (uint32_t)parsed;
    return true;
}

bool read_whole(const struct reader *reader, enum parameter parameter, uint32_t *number)
{
    return read_whole_up_to(reader, parameter, parameters[parameter].most, number);
}

bool read_count(const struct reader *reader, enum parameter parameter, uint32_t limit,
                const char *advice, uint32_t *count)
{
    double parsed;
    if (parse_whole(value_of(reader, parameter), &parsed) && parsed > limit)
        return refuse_value(reader, ERROR_TOO_LARGE, parameter, "is past the limit of %u. %s",
                            limit, advice);
    return read_whole_up_to(reader, parameter, limit, count);
}

bool refuse_form(const struct reader *reader, enum parameter parameter)
{
    return refuse_value(reader, ERROR_BAD_PARAMETER, parameter, "is not valid. Write %s=%s.",
                        parameters[parameter].name, parameters[parameter].forms);
}

bool read_keyword(const struct reader *reader, enum parameter parameter, int *choice)
{
    const struct text value = value_of(reader, parameter);
    const char *form = parameters[parameter].forms;
    for (*choice = 0;; ++*choice) {
        const size_t length = strcspn(form, "|");
        if (length == value.length && strncasecmp(form, value.bytes, length) == 0)
            return true;
        if (form[length] == '\0')
            return refuse_form(reader, parameter);
        form += length + 1;
    }
}

bool read_boolean(const struct reader *reader, enum parameter parameter, bool *value)
{
    int choice; /* among false, true, 0, 1 */
    const bool valid = read_keyword(reader, parameter, &choice);
    *value = choice % 2 == 1;
    return valid;
}

bool read_constants(const struct reader *reader, enum parameter parameter, double *values)
{
    const struct parameter_info *const info = &parameters[parameter];
    const struct text text = value_of(reader, parameter);
    struct formula_numbers numbers;
    if (!formula_constants(text.bytes, text.length, &reader->scope, &numbers, reader->error))
        return refuse_formula(reader, parameter);
    if (numbers.count < info->least || numbers.count > info->most)
        return refuse_value(reader, ERROR_BAD_PARAMETER, parameter,
                            "has %u number%s. Write %s=%s%s.", numbers.count,
                            numbers.count == 1 ? "" : "s", info->name, info->forms,
                            numbers.count > info->most ? ", with a point in any decimals" : "");
    for (uint32_t i = 0; i < info->most; i++) {
        values[i] = numbers.values[MIN(i, numbers.count - 1)];
        if (!isfinite(values[i]))
            return refuse_value(reader, ERROR_BAD_PARAMETER, parameter,
                                "is infinite or NaN. Write %s=%s, with finite numbers.", info->name,
                                info->forms);
    }
    return true;
}
