/* A JSON object of parameters, each of which becomes the value that a form would have carried. The
 * cursor finds the members, and jansson reads them one at a time, so that no tree is ever made of
 * an upload: that is left as it is, for its own reader. */
#include <jansson.h>
#include <nettle/base64.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/json.h"
#include "base/spelling.h"
#include "request/arguments.h"
#include "request/uploads/folder.h"

enum {
    /* jansson's memory for each byte, at worst: of a string while its buffer doubles, and of an
     * array of empty objects. */
    STRING_GROWTH = 4,
    TREE_GROWTH = 100,
    /* Far more than any list that is valid. */
    MAX_LIST_BYTES = 64 << 10,
    NUMBER_CAPACITY = 32,
};

static bool is_container(struct text json)
{
    return json.length > 0 && (json.bytes[0] == '[' || json.bytes[0] == '{');
}

struct jansson_input {
    struct text rest;
    const struct cancel_token *cancel;
};

/* To jansson, a cancelled job's text ends early. */
static size_t read_input(void *buffer, size_t capacity, void *context)
{
    struct jansson_input *const input = context;
    const size_t bytes = is_cancelled(input->cancel) ? 0 : MIN(capacity, input->rest.length);
    memcpy(buffer, input->rest.bytes, bytes);
    input->rest = (struct text){input->rest.bytes + bytes, input->rest.length - bytes};
    return bytes;
}

/* A parsed value, and what the arena counts for it. */
struct tree {
    json_t *root;
    ptrdiff_t bytes;
};

static void tree_free(struct tree *tree, struct arguments *arguments)
{
    json_decref(tree->root);
    arena_charge(&arguments->arena, -tree->bytes, NULL);
}

/* The caller frees `tree` either way. */
static bool parse(struct arguments *arguments, const struct input *body, struct text json,
                  size_t flags, struct tree *tree, struct error *error)
{
    const ptrdiff_t bytes =
        (ptrdiff_t)json.length * (is_container(json) ? TREE_GROWTH : STRING_GROWTH);
    if (!arena_charge(&arguments->arena, bytes, error))
        return false;
    json_error_t problem = {0};
    *tree = (struct tree){
        json_load_callback(read_input, &(struct jansson_input){json, arguments->cancel},
                           flags | JSON_DECODE_ANY | JSON_DECODE_INT_AS_REAL, &problem),
        bytes};
    if (!cancel_check(arguments->cancel, error))
        return false;
    if (tree->root != NULL)
        return true;
    return json_error_code(&problem) == json_error_out_of_memory
               ? fail_out_of_memory(error)
               : fail_at(error, body, json.bytes + MAX(problem.position, 1) - 1, "%s.",
                         problem.text);
}

/* NULL for an array or an object. A null is no text. */
static struct text scalar_text(const json_t *value, char digits[NUMBER_CAPACITY])
{
    if (json_is_string(value))
        return (struct text){json_string_value(value), json_string_length(value)};
    if (json_is_array(value) || json_is_object(value))
        return (struct text){NULL};
    if (json_is_number(value)) {
        /* With no more digits than it takes to read back the same, since an error may quote it. */
        snprintf(digits, NUMBER_CAPACITY, "%.15g", json_number_value(value));
        if (strtod(digits, NULL) != json_number_value(value))
            snprintf(digits, NUMBER_CAPACITY, "%.17g", json_number_value(value));
        return (struct text){digits, strlen(digits)};
    }
    const char *const word = json_is_null(value) ? "" : json_is_true(value) ? "true" : "false";
    return (struct text){word, strlen(word)};
}

static bool is_list(const struct parameter_info *parameter)
{
    return parameter->kind == KIND_CONSTANTS || parameter->kind == KIND_LIST;
}

static bool refuse_shape(const struct parameter_info *parameter, struct error *error)
{
    fail(error, ERROR_BAD_PARAMETER, "%s has the wrong shape in JSON. Send %s.", parameter->name,
         parameter->is_binary             ? "the file as a string, in base64"
         : parameter->takes_object        ? "a string, or GeoJSON as an object"
         : parameter->kind == KIND_UPLOAD ? "a string, or an array of rows: [[0,1],[50,0.8]]"
         : is_list(parameter)             ? "a string, or an array of numbers or strings"
                                          : "one string or number");
    return error_set_parameter(error, parameter->name);
}

/* A list's members get commas between them. The text lives in the arena. */
static bool write_value(struct arena *arena, const struct parameter_info *parameter,
                        const json_t *value, struct text *text, struct error *error)
{
    const bool is_array = json_is_array(value) && is_list(parameter);
    char *written = NULL;
    *text = (struct text){""};
    for (size_t i = 0; i < (is_array ? json_array_size(value) : 1); i++) {
        char digits[NUMBER_CAPACITY];
        const struct text part = scalar_text(is_array ? json_array_get(value, i) : value, digits);
        if (part.bytes == NULL)
            return refuse_shape(parameter, error);
        written = arena_realloc(arena, written, text->length + 1 + part.length, 1, error);
        if (written == NULL)
            return false;
        if (i > 0)
            written[text->length++] = ',';
        memcpy(written + text->length, part.bytes, part.length);
        *text = (struct text){written, text->length + part.length};
    }
    return true;
}

/* Whether this is a string whose text is just what stands between its quotes. */
static bool is_plain_string(struct text json)
{
    bool plain = json.length > 1 && json.bytes[0] == '"';
    for (size_t i = 1; i + 1 < json.length; i++)
        plain &= (unsigned char)(json.bytes[i] - ' ') < 0x5f && json.bytes[i] != '\\' &&
                 json.bytes[i] != '"';
    return plain;
}

/* Leaves `text` as it is for a null. */
static bool read_value(struct arguments *arguments, const struct input *body, struct text json,
                       const struct parameter_info *parameter, struct text *text,
                       struct error *error)
{
    if (is_plain_string(json)) {
        *text = (struct text){json.bytes + 1, json.length - 2};
        return true;
    }
    if (is_container(json) && parameter->kind == KIND_UPLOAD) {
        *text = json;
        return parameter == &parameters[PARAMETER_POINTS] ||
               (!parameter->is_binary && parameter->takes_object == (json.bytes[0] == '{')) ||
               refuse_shape(parameter, error);
    }
    if (is_container(json) && json.length > MAX_LIST_BYTES) {
        fail(error, ERROR_TOO_LARGE, "%s is over %d bytes of JSON. Write %s=%s.", parameter->name,
             MAX_LIST_BYTES, parameter->name, parameter->forms);
        return error_set_parameter(error, parameter->name);
    }
    struct tree tree = {0};
    const bool read = parse(arguments, body, json, JSON_ALLOW_NUL, &tree, error) &&
                      (json_is_null(tree.root) ||
                       write_value(&arguments->arena, parameter, tree.root, text, error));
    tree_free(&tree, arguments);
    return read;
}

/* A browser's toDataURL() and FileReader put "data:TYPE;base64," first. */
static bool decode_base64(struct arena *arena, const struct parameter_info *parameter,
                          struct text *text, struct error *error)
{
    const char *const comma = text->length > 5 && memcmp(text->bytes, "data:", 5) == 0
                                  ? memchr(text->bytes, ',', text->length)
                                  : NULL;
    const size_t start = comma != NULL ? (size_t)(comma + 1 - text->bytes) : 0;
    size_t bytes = BASE64_DECODE_LENGTH(text->length);
    uint8_t *const decoded = arena_alloc(arena, bytes, 1, error);
    if (decoded == NULL)
        return false;
    struct base64_decode_ctx context;
    base64_decode_init(&context);
    if (!base64_decode_update(&context, &bytes, decoded, text->length - start,
                              text->bytes + start)) {
        fail(error, parameter->code,
             "%s is not base64. In JSON, send the file's bytes in the letters, digits, + and / of "
             "RFC 4648, or upload it in a multipart form.",
             parameter->name);
        return error_set_parameter(error, parameter->name);
    }
    *text = (struct text){(const char *)decoded, bytes};
    return true;
}

static bool is_geojson_type(struct text name, struct text json)
{
    return equals_ignoring_case(name.bytes, name.length, "type") &&
           is_listed(json.bytes, json.length,
                     "\"FeatureCollection\" \"Feature\" \"Polygon\" \"MultiPolygon\"");
}

static bool add_named(struct arguments *arguments, const struct input *body, struct text name,
                      struct text json, struct error *error)
{
    if (is_geojson_type(name, json)) {
        fail(error, ERROR_BAD_PARAMETER,
             "There is no parameter \"type\". Send GeoJSON as the value of shape: "
             "{\"width\": 512, \"shape\": {\"type\": ...}}");
        return error_set_parameter(error, "type");
    }
    const enum parameter id = parameter_named(name);
    if (id == PARAMETER_COUNT)
        return arguments_add(arguments, name.bytes, name.length, "", 0, error);
    const struct parameter_info *const parameter = &parameters[id];
    struct text text = {NULL};
    if (!read_value(arguments, body, json, parameter, &text, error))
        return false;
    return text.bytes == NULL ||
           ((!parameter->is_binary || is_source_reference(text, NULL) ||
             decode_base64(&arguments->arena, parameter, &text, error)) &&
            arguments_add(arguments, name.bytes, name.length, text.bytes, text.length, error));
}

static bool add_member(struct arguments *arguments, struct json_cursor *json, uint32_t index,
                       struct error *error)
{
    struct text name, value;
    struct tree key = {0};
    const bool added =
        json_next_member(json, index, &name, error) && json_span_value(json, &value, error) &&
        parse(arguments, json->input, (struct text){name.bytes - 1, name.length + 2}, 0, &key,
              error) &&
        add_named(arguments, json->input,
                  (struct text){json_string_value(key.root), json_string_length(key.root)}, value,
                  error);
    tree_free(&key, arguments);
    return added;
}

bool arguments_add_json(struct arguments *arguments, const char *text, size_t bytes,
                        struct error *error)
{
    struct input body = {"The body's JSON object",
                         ERROR_BAD_BODY,
                         {bytes > 0 ? text : "", bytes},
                         .counts_columns = true};
    if (!input_decode(&body, NULL, &arguments->arena, error))
        return false;
    struct json_cursor json = json_open(&body, arguments->cancel);
    if (!json_accept(&json, '{'))
        return fail(error, ERROR_BAD_BODY,
                    "The body must be a JSON object, such as {\"width\": 512, \"f\": \"1-u\"}");
    for (uint32_t i = 0; !json_accept(&json, '}'); i++)
        if (!add_member(arguments, &json, i, error))
            return false;
    return json.at == json.end || json_refuse(&json, "nothing more", error);
}
