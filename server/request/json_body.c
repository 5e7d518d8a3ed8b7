/* A JSON object of parameters. Each value becomes the text that a form would have carried. */
#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "request/arguments.h"
#include "table/file.h"

/* A table's rows, and some more for its headers and for the other parameters' lists. */
enum { MAX_CONTAINERS = TABLE_MAX_ROWS + 1000 };

/* jansson spends a hundred times their length on empty arrays and objects, so count them first. */
static size_t count_containers(const char *text, size_t bytes)
{
    size_t count = 0;
    bool in_string = false;
    for (size_t at = 0; at < bytes; at++) {
        if (text[at] == '\\')
            at++;
        else if (text[at] == '"')
            in_string = !in_string;
        else
            count += !in_string && (text[at] == '[' || text[at] == '{');
    }
    return count;
}

/* With no more digits than it takes to read back the same, since an error may quote it. */
static void write_number(double number, FILE *stream)
{
    char digits[32];
    snprintf(digits, sizeof digits, "%.15g", number);
    if (strtod(digits, NULL) != number)
        snprintf(digits, sizeof digits, "%.17g", number);
    fputs(digits, stream);
}

/* These return false for a value of the wrong shape. Null is written as nothing. */
static bool write_scalar(const json_t *value, FILE *stream)
{
    if (json_is_string(value))
        fwrite(json_string_value(value), 1, json_string_length(value), stream);
    else if (json_is_number(value))
        write_number(json_number_value(value), stream);
    else if (json_is_boolean(value))
        fputs(json_is_true(value) ? "true" : "false", stream);
    return !json_is_array(value) && !json_is_object(value);
}

static bool write_each(const json_t *array, bool (*write)(const json_t *, FILE *), char separator,
                       FILE *stream)
{
    for (size_t i = 0; i < json_array_size(array); i++) {
        if (i > 0)
            fputc(separator, stream);
        if (!write(json_array_get(array, i), stream))
            return false;
    }
    return true;
}

/* In quotes and on one line, so that the line of an error is the number of the row. */
static bool write_cell(const json_t *cell, FILE *stream)
{
    if (!json_is_string(cell))
        return write_scalar(cell, stream);
    fputc('"', stream);
    for (size_t i = 0; i < json_string_length(cell); i++) {
        const char byte = json_string_value(cell)[i];
        if (byte == '"')
            fputc('"', stream);
        fputc(byte == '\n' || byte == '\r' ? ' ' : byte, stream);
    }
    fputc('"', stream);
    return true;
}

/* A string is a line of a file: as one cell, "0,1" would read as a tenth. A null would be a blank
 * line, which at the top of one column would move every value by one radius. */
static bool write_row(const json_t *row, FILE *stream)
{
    if (!json_is_array(row))
        return !json_is_null(row) && write_scalar(row, stream);
    const bool lone_null = json_array_size(row) == 1 && json_is_null(json_array_get(row, 0));
    return !lone_null && write_each(row, write_cell, '\t', stream);
}

static bool is_list(enum parameter_kind kind)
{
    return kind == KIND_CONSTANTS || kind == KIND_LIST;
}

static bool write_value(const json_t *value, enum parameter_kind kind, FILE *stream)
{
    if (!json_is_array(value))
        return write_scalar(value, stream);
    if (kind == KIND_UPLOAD)
        return write_each(value, write_row, '\n', stream);
    return is_list(kind) && write_each(value, write_scalar, ',', stream);
}

static bool refuse_shape(enum parameter parameter, struct error *error)
{
    const enum parameter_kind kind = parameters[parameter].kind;
    fail(error, ERROR_BAD_PARAMETER, "%s has the wrong shape in JSON. Send %s.",
         parameters[parameter].name,
         kind == KIND_UPLOAD ? "a string, or an array of rows: [[0,1],[50,0.8]]"
         : is_list(kind)     ? "a string, or an array of numbers or strings"
                             : "one string or number");
    return error_set_parameter(error, parameters[parameter].name);
}

static bool add_copy(struct arguments *arguments, const char *name, struct text value,
                     struct error *error)
{
    char *const copy = arena_alloc(&arguments->arena, value.length, 1, error);
    return copy != NULL &&
           arguments_add(arguments, name, strlen(name), memcpy(copy, value.bytes, value.length),
                         value.length, error);
}

static bool add_member(struct arguments *arguments, const char *name, const json_t *value,
                       struct error *error)
{
    const enum parameter parameter = parameter_named((struct text){name, strlen(name)});
    if (parameter == PARAMETER_COUNT)
        return arguments_add(arguments, name, strlen(name), "", 0, error);

    char *text = NULL;
    size_t bytes;
    FILE *const stream = open_memstream(&text, &bytes);
    if (stream == NULL)
        return fail_out_of_memory(error);
    const bool fits = write_value(value, parameters[parameter].kind, stream);
    const bool whole = !ferror(stream);
    bool added;
    if (fclose(stream) != 0 || !whole || text == NULL)
        added = fail_out_of_memory(error);
    else if (!fits)
        added = refuse_shape(parameter, error);
    else
        added = add_copy(arguments, name, (struct text){text, bytes}, error);
    free(text);
    return added;
}

/* jansson gives the key only within its message, and only if it is short. */
static bool refuse_repeated_key(const json_error_t *problem, struct error *error)
{
    char key[SHOWN_CAPACITY] = "";
    const char *const quote = strchr(problem->text, '"');
    if (quote != NULL)
        show_text((struct text){quote + 1, strcspn(quote + 1, "\"")}, key);
    fail(error, ERROR_BAD_PARAMETER, "%s is repeated on line %d. Give it only once.",
         key[0] != '\0' ? key : "A key", problem->line);
    return error_set_parameter(error, key);
}

static bool refuse_body(const json_error_t *problem, struct error *error)
{
    switch (json_error_code(problem)) {
    case json_error_out_of_memory:
        return fail_out_of_memory(error);
    case json_error_duplicate_key:
        return refuse_repeated_key(problem, error);
    default:
        return fail(error, ERROR_BAD_BODY,
                    "The body is not JSON: %s, at line %d, column %d. Send one object, such as "
                    "{\"width\": 512, \"f\": \"1-u\"}",
                    problem->text, problem->line, problem->column);
    }
}

bool arguments_add_json(struct arguments *arguments, const char *text, size_t bytes,
                        struct error *error)
{
    if (count_containers(text, bytes) > MAX_CONTAINERS)
        return fail(error, ERROR_TOO_LARGE,
                    "The body has more arrays than a table may have rows, which is %d. Send fewer.",
                    TABLE_MAX_ROWS);

    json_error_t problem = {0};
    json_t *const object = json_loadb(bytes > 0 ? text : "", bytes,
                                      JSON_REJECT_DUPLICATES | JSON_DECODE_ANY |
                                          JSON_DECODE_INT_AS_REAL | JSON_ALLOW_NUL,
                                      &problem);
    if (object == NULL)
        return refuse_body(&problem, error);

    bool added = json_is_object(object) ||
                 fail(error, ERROR_BAD_BODY,
                      "The body must be a JSON object, such as {\"width\": 512, \"f\": \"1-u\"}");
    for (void *member = json_object_iter(object); added && member != NULL;
         member = json_object_iter_next(object, member))
        added = add_member(arguments, json_object_iter_key(member), json_object_iter_value(member),
                           error);
    json_decref(object);
    return added;
}
