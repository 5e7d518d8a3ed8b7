#include "source/vector/json.h"

#include <ctype.h>
#include <string.h>

#include "source/vector/scanner.h"

bool json_refuse(struct reading *reading, const char *expected)
{
    if (*reading->at == '\0')
        return reading_fail(reading, ERROR_BAD_SHAPE,
                            "the GeoJSON ends where it needs %s. Send the whole file.", expected);
    const size_t length = 1 + strcspn(reading->at + 1, ",]}\r\n");
    return reading_fail(reading, ERROR_BAD_SHAPE, "the GeoJSON has %.*s where it needs %s.",
                        QUOTED(reading->at, length), expected);
}

bool json_check_depth(struct reading *reading, int depth)
{
    if (depth > MAX_NESTING)
        reading_fail(reading, ERROR_TOO_LARGE,
                     "the GeoJSON is nested more than %d deep. Flatten it.", MAX_NESTING);
    return may_go_on(reading);
}

bool json_accept(struct reading *reading, const char *token)
{
    const char *at = reading->at;
    for (; *token != '\0'; token++)
        if (*at++ != *token)
            return false;
    reading->at = skip_space(at);
    return true;
}

bool json_read_string(struct reading *reading, struct text *string)
{
    if (*reading->at != '"')
        return json_refuse(reading, "a string in double quotes");
    const char *const start = reading->at + 1, *end = start;
    while (*end != '"' && *end != '\0')
        end += end[0] == '\\' && end[1] != '\0' ? 2 : 1;
    *string = (struct text){start, (size_t)(end - start)};
    reading->at = end;
    return json_accept(reading, "\"") || json_refuse(reading, "a closing quote");
}

bool json_read_number(struct reading *reading, double *number)
{
    if (!scan_number(&reading->at, number))
        return json_refuse(reading, "a number");
    reading->at = skip_space(reading->at);
    return true;
}

bool json_next_item(struct reading *reading, uint32_t index)
{
    return !reading->failed && !json_accept(reading, "]") &&
           (index == 0 || json_accept(reading, ",") || json_refuse(reading, "a comma or ]"));
}

bool json_next_member(struct reading *reading, uint32_t index, struct text *name)
{
    return !reading->failed && !json_accept(reading, "}") &&
           (index == 0 || json_accept(reading, ",") || json_refuse(reading, "a comma or }")) &&
           json_read_string(reading, name) &&
           (json_accept(reading, ":") || json_refuse(reading, "a colon"));
}

bool json_skip_value(struct reading *reading, int depth)
{
    /* Python writes the last three among a feature's properties. */
    static const char *const words[] = {"null", "true", "false", "NaN", "Infinity", "-Infinity"};
    struct text text;
    double number;
    if (*reading->at == '"')
        return json_read_string(reading, &text);
    const bool object = json_accept(reading, "{");
    if (object || json_accept(reading, "[")) {
        for (uint32_t i = 0;
             json_check_depth(reading, depth) &&
             (object ? json_next_member(reading, i, &text) : json_next_item(reading, i));
             i++)
            json_skip_value(reading, depth + 1);
        return !reading->failed;
    }
    for (size_t i = 0; i < COUNT_OF(words) && !isdigit((unsigned char)*reading->at); i++)
        if (json_accept(reading, words[i]))
            return true;
    return json_read_number(reading, &number);
}
