/* Completes the OpenAPI description from the tables of parameters and formats.
 *
 *     openapi TEMPLATE OUTPUT
 *
 * The template has all that is not a parameter, a format or the version. */
#include <ctype.h>
#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "formula/formula.h"
#include "radial/format.h"
#include "request/parameters.h"

/* The member at the end of a path of keys. */
#define AT(object, ...) member_at(object, (const char *[]){__VA_ARGS__, NULL})

static json_t *member_at(json_t *object, const char **keys)
{
    for (; *keys != NULL; keys++)
        object = json_object_get(object, *keys);
    if (object == NULL) {
        fprintf(stderr, "openapi: the template lacks a member %s\n", keys[-1]);
        exit(1);
    }
    return object;
}

static json_t *reference(const char *section, const char *name)
{
    return json_pack("{s:s+++}", "$ref", "#/components/", section, "/", name);
}

/* A name with a capital is a schema's, and any other is a type's. */
static json_t *schema_named(const char *name)
{
    return isupper((unsigned char)name[0]) ? reference("schemas", name)
                                           : json_pack("{s:s}", "type", name);
}

static json_t *typed_value(const struct parameter_info *parameter, const char *text, size_t bytes)
{
    const bool is_literal = parameter->kind == KIND_WHOLE || parameter->kind == KIND_BOOLEAN;
    return is_literal ? json_loadb(text, bytes, JSON_DECODE_ANY, NULL) : json_stringn(text, bytes);
}

static json_t *choices(const struct parameter_info *parameter)
{
    json_t *const list = json_array();
    for (const char *form = parameter->forms; *form != '\0'; form += *form == '|') {
        const size_t bytes = strcspn(form, "|");
        json_array_append_new(list, typed_value(parameter, form, bytes));
        form += bytes;
    }
    return list;
}

static json_t *value_schema(const struct parameter_info *parameter)
{
    const enum parameter_kind kind = parameter->kind;
    json_t *const schema = json_pack("{s:s, s:s}", "description", parameter->description, "type",
                                     kind == KIND_WHOLE     ? "integer"
                                     : kind == KIND_BOOLEAN ? "boolean"
                                                            : "string");
    if (kind == KIND_WHOLE && parameter->most > 0)
        json_object_update_new(schema, json_pack("{s:i, s:i}", "minimum", parameter->least,
                                                 "maximum", parameter->most));
    else if (kind == KIND_WHOLE || kind == KIND_KEYWORD)
        json_object_set_new(schema, "enum", choices(parameter));
    else if (kind == KIND_FORMULA)
        json_object_set_new(schema, "maxLength", json_integer(FORMULA_MAX_BYTES));
    if (parameter->fallback != NULL && !parameter->hides_default)
        json_object_set_new(
            schema, "default",
            typed_value(parameter, parameter->fallback, strlen(parameter->fallback)));

    json_t *const examples = json_array();
    for (size_t i = 0; i < COUNT_OF(parameter->examples) && parameter->examples[i] != NULL; i++)
        json_array_append_new(examples, typed_value(parameter, parameter->examples[i],
                                                    strlen(parameter->examples[i])));
    if (json_array_size(examples) > 0)
        json_object_set(schema, "examples", examples);
    json_decref(examples);
    return schema;
}

/* In JSON, one number needs no quotes, and a list may be an array. */
static json_t *json_schema(const struct parameter_info *parameter, const char *name)
{
    const char *const member = parameter->member;
    json_t *const ways = json_pack("[o]", schema_named(name));
    if (parameter->kind != KIND_WHOLE && parameter->least == 1)
        json_array_append_new(ways,
                              schema_named(parameter->kind == KIND_LIST ? "integer" : "number"));
    if (parameter->kind == KIND_CONSTANTS || parameter->kind == KIND_LIST)
        json_array_append_new(ways,
                              json_pack("{s:s, s:o, s:i, s:i}", "type", "array", "items",
                                        schema_named(member != NULL ? member : "Term"), "minItems",
                                        parameter->least, "maxItems", parameter->most));
    else if (member != NULL)
        json_array_append_new(ways, schema_named(member));
    if (json_array_size(ways) > 1)
        return json_pack("{s:o}", "oneOf", ways);
    json_decref(ways);
    return schema_named(name);
}

static json_t *file_schema(const struct parameter_info *parameter)
{
    return json_pack("{s:s, s:s, s:s, s:s}", "description", parameter->description, "type",
                     "string", "format", "binary", "contentMediaType", "application/octet-stream");
}

static void add_parameter(json_t *api, enum parameter id)
{
    const struct parameter_info *const parameter = &parameters[id];
    char name[32];
    snprintf(name, sizeof name, "%s",
             parameter->schema != NULL ? parameter->schema : parameter->name);
    name[0] = (char)toupper((unsigned char)name[0]);

    json_t *const schemas = AT(api, "components", "schemas");
    json_object_set_new(schemas, name, value_schema(parameter));
    json_object_set_new(AT(schemas, "JsonRequest", "properties"), parameter->name,
                        json_schema(parameter, name));
    json_object_set_new(AT(schemas, "FormRequest", "properties"), parameter->name,
                        schema_named(name));
    json_object_set_new(AT(schemas, "UploadRequest", "properties"), parameter->name,
                        parameter->kind == KIND_UPLOAD ? file_schema(parameter)
                                                       : schema_named(name));

    /* The template may add to an entry, as it does for those that make the example of a query. */
    json_t *const entries = AT(api, "components", "parameters");
    json_t *const entry = json_pack("{s:s, s:s, s:s, s:o}", "name", parameter->name, "in", "query",
                                    "description", parameter->help, "schema", schema_named(name));
    json_object_update(entry, json_object_get(entries, parameter->name));
    json_object_set_new(entries, parameter->name, entry);

    static const char *const queries[][2] = {
        {"/v1/render", "get"}, {"/v1/render", "head"}, {"/v1/inspect", "get"}};
    for (size_t i = 0; i < COUNT_OF(queries); i++)
        json_array_insert_new(AT(api, "paths", queries[i][0], queries[i][1], "parameters"), id,
                              reference("parameters", parameter->name));
}

static void add_formats(json_t *content)
{
#define MEDIA_TYPE(id, name, alias, media_type, ...) media_type,
    static const char *const media_types[] = {FORMATS(MEDIA_TYPE)};
    for (size_t i = 0; i < COUNT_OF(media_types); i++)
        json_object_set_new(content, media_types[i],
                            json_pack("{s:o}", "schema", schema_named("ImageFile")));
}

/* For an error's response, the template has `problem`, which is what its examples share, and
 * `examples`, which is the rest of each under its code. */
static void expand_problem(json_t *response)
{
    json_t *const examples = json_object();
    const char *code;
    json_t *rest;
    json_object_foreach(AT(response, "examples"), code, rest)
    {
        json_t *const value = json_copy(AT(response, "problem"));
        json_object_set_new(value, "code", json_string(code));
        json_object_update(value, rest);
        json_object_set_new(examples, code, json_pack("{s:o}", "value", value));
    }
    json_object_set_new(response, "content",
                        json_pack("{s:{s:o, s:o}}", "application/problem+json", "schema",
                                  schema_named("Problem"), "examples", examples));
    json_object_del(response, "problem");
    json_object_del(response, "examples");
}

static void add_job_errors(json_t *operation)
{
    static const char *const errors[][2] = {
        {"400", "BadRequest"}, {"401", "Unauthorized"}, {"404", "NotFound"},    {"413", "TooLarge"},
        {"422", "NoResult"},   {"500", "Internal"},     {"503", "Unavailable"}, {"504", "Timeout"}};
    for (size_t i = 0; i < COUNT_OF(errors); i++)
        json_object_set_new(AT(operation, "responses"), errors[i][0],
                            reference("responses", errors[i][1]));
}

int main(int argc, char **argv)
{
    json_error_t problem = {.text = "usage: openapi TEMPLATE OUTPUT"};
    json_t *const api =
        argc == 3 ? json_load_file(argv[1], JSON_REJECT_DUPLICATES, &problem) : NULL;
    if (api == NULL) {
        fprintf(stderr, "openapi: line %d: %s\n", problem.line, problem.text);
        return 1;
    }
    json_object_set_new(AT(api, "info"), "version", json_string(RADIALD_VERSION));
    for (enum parameter id = 0; id < PARAMETER_COUNT; id++)
        add_parameter(api, id);
    add_formats(AT(api, "components", "responses", "Image", "content"));
    for (int i = 0; i < 4; i++)
        add_job_errors(
            AT(api, "paths", i < 2 ? "/v1/render" : "/v1/inspect", i % 2 ? "post" : "get"));
    const char *name;
    json_t *response;
    json_object_foreach(AT(api, "components", "responses"), name, response)
    {
        if (json_object_get(response, "problem") != NULL)
            expand_problem(response);
    }
    const int status = json_dump_file(api, argv[2], JSON_INDENT(2) | JSON_REAL_PRECISION(15));
    json_decref(api);
    return status != 0;
}
