#include "table/json_lines.h"

#include <ctype.h>
#include <jansson.h>
#include <string.h>

#include "base/array.h"
#include "base/decimal.h"
#include "base/json.h"
#include "base/spelling.h"
#include "table/row.h"

enum { MAX_KEYS = 256, MAX_OUTER_COMMENTS = 64 };

/* Values and keys are pieces of the JSON, so a string still has its quotes. */
struct line_writer {
    struct json_cursor json;
    struct arena *arena;
    ARRAY(char) text;
    uint32_t row, key_count;
    struct text keys[MAX_KEYS];   /* in the order first seen, which is that of the columns */
    struct text values[MAX_KEYS]; /* of the current record; of no length where it has none */
};

struct text json_rows_in(struct text text)
{
    text = text_trimmed(text);
    for (int i = 0; i < MAX_OUTER_COMMENTS && text.length > 0; i++) {
        const char *const at = text.bytes, *const end = text_end(text);
        const char *const last = *at == '[' || *at == '{' ? memrchr(at, '\n', text.length) : NULL;
        if (comment_marker_length(at, end) > 0)
            text = text_trimmed(text_between(line_end(at, end), end));
        else if (last != NULL && comment_marker_length(last + 1, end) > 0)
            text = text_trimmed(text_between(at, last));
        else
            break;
    }
    if (text_starts_with(text, "{") &&
        text_starts_with(text_trimmed(text_between(text.bytes + 1, text_end(text))), "\""))
        return text;
    if (text.length < 2 || text.bytes[0] != '[' || text_end(text)[-1] != ']')
        return TEXT_OF("");
    /* Any other word after the bracket names a section of a file, as in [Data]. */
    const char *const word = skip_blanks(text.bytes + 1, text_end(text));
    size_t length = 0;
    while (isalpha((unsigned char)word[length]))
        length++;
    return length == 0 || is_listed(word, length, "null true false none nan np") ? text
                                                                                 : TEXT_OF("");
}

static bool fail_on_syntax(const struct line_writer *writer, const char *at, struct error *error)
{
    return fail_on_line(error, writer->json.input, writer->row,
                        "the list in brackets is not JSON at \"%.*s\". Write it as "
                        "[[0,1],[50,0.8]], or put each row on a line of its own, with no brackets.",
                        QUOTED(at, line_end(at, writer->json.end) - at));
}

/* For a table, JSON of the wrong shape is a bad parameter, like any other value of a JSON body. */
static bool fail_on_shape(const struct line_writer *writer, const char *cause, struct error *error)
{
    struct input input = *writer->json.input;
    input.code = input.code == ERROR_BAD_TABLE ? ERROR_BAD_PARAMETER : input.code;
    return fail_on_line(error, &input, writer->row,
                        "%s. Send an array of rows, as in [[0,1],[50,0.8]].", cause);
}

static inline bool put(struct line_writer *writer, struct text text, struct error *error)
{
    if (!ARRAY_RESERVE(writer->arena, writer->text, error, writer->text.count + text.length))
        return false;
    memcpy(writer->text.items + writer->text.count, text.bytes, text.length);
    writer->text.count += (uint32_t)text.length;
    return true;
}

/* Writes what a string stands for, or any other value as it is. */
static bool put_unquoted(struct line_writer *writer, struct text value, struct error *error)
{
    if (value.bytes[0] != '"')
        return put(writer, value, error);
    if (memchr(value.bytes, '\\', value.length) == NULL && text_end(value)[-1] == '"')
        return put(writer, (struct text){value.bytes + 1, value.length - 2}, error);
    json_t *const string = json_loadb(value.bytes, value.length, JSON_DECODE_ANY, NULL);
    const struct text text = {json_string_value(string), json_string_length(string)};
    const bool done =
        string ? put(writer, text, error) : fail_on_syntax(writer, value.bytes, error);
    json_decref(string);
    return done;
}

/* All but numbers go in quotes. A null, or a value of no length, is an empty cell. */
static bool put_cell(struct line_writer *writer, uint32_t column, struct text value,
                     struct error *error)
{
    if (column > 0 && !put(writer, TEXT_OF("\t"), error))
        return false;
    if (value.length == 0 || equals_ignoring_case(value.bytes, value.length, "null"))
        return put(writer, TEXT_OF("\"\""), error);
    const char *const end = text_end(value);
    if (is_digit(end[-1]) && skip_any(value.bytes, end, DIGITS "+-.eE") == end) {
        /* A fourth decimal shows that the point of 1.234 is no thousands mark. */
        const bool is_ambiguous =
            value.length > 4 && end[-4] == '.' && is_digit(end[-3]) && is_digit(end[-2]);
        return put(writer, value, error) && put(writer, (struct text){"0", is_ambiguous}, error);
    }
    const uint32_t start = writer->text.count + 1;
    if (!put(writer, TEXT_OF("\""), error) || !put_unquoted(writer, value, error))
        return false;
    for (char *at = writer->text.items + start; at < writer->text.items + writer->text.count; at++)
        *at = (char)(*at == '"' ? '\'' : *at == '\n' || *at == '\r' ? ' ' : *at);
    return put(writer, TEXT_OF("\""), error);
}

/* A leading zero shows a comma that is no separator, as in [1,000] or [0,05]. */
static bool read_value(struct line_writer *writer, struct text *value, struct error *error)
{
    return json_span_value(&writer->json, value, error) &&
           ((value->length > 0 &&
             !(value->length > 1 && value->bytes[0] == '0' && is_digit(value->bytes[1]))) ||
            fail_on_syntax(writer, value->bytes, error));
}

static bool expect(struct line_writer *writer, char mark, struct error *error)
{
    return json_accept(&writer->json, mark) || fail_on_syntax(writer, writer->json.at, error);
}

/* Reads the name and the value of an object's member number `index`. */
static bool read_member(struct line_writer *writer, uint32_t index, struct text *key,
                        struct text *value, struct error *error)
{
    if ((index > 0 && !expect(writer, ',', error)) || !read_value(writer, key, error))
        return false;
    if (key->bytes[0] != '"' || !json_accept(&writer->json, ':'))
        return fail_on_syntax(writer, key->bytes, error);
    if (!read_value(writer, value, error))
        return false;
    const char *const types =
        writer->row > 0
            ? "\"Feature\""
            : "\"Feature\" \"FeatureCollection\" \"GeometryCollection\" \"Point\" \"MultiPoint\" "
              "\"LineString\" \"MultiLineString\" \"Polygon\" \"MultiPolygon\"";
    return !text_equals(*key, TEXT_OF("\"type\"")) ||
           !is_listed(value->bytes, value->length, types) ||
           fail_at(error, writer->json.input, NULL, "this is GeoJSON. Send it as shape.");
}

static bool add_value(struct line_writer *writer, struct text key, struct text value,
                      struct error *error)
{
    uint32_t column = 0;
    while (column < writer->key_count && !text_equals(writer->keys[column], key))
        column++;
    if (column == MAX_KEYS || writer->values[column].length > 0)
        return fail_on_shape(
            writer, column == MAX_KEYS ? "it has over 256 keys" : "a key is repeated", error);
    writer->key_count = MAX(writer->key_count, column + 1);
    writer->keys[column] = key;
    writer->values[column] = value;
    return true;
}

static bool put_record(struct line_writer *writer, struct error *error)
{
    struct text key = TEXT_OF(""), value = key;
    for (uint32_t i = 0; !json_accept(&writer->json, '}'); i++)
        if (!read_member(writer, i, &key, &value, error) || !add_value(writer, key, value, error))
            return false;
    for (uint32_t column = 0; column < MAX(writer->key_count, 1); column++) {
        if (!put_cell(writer, column, writer->values[column], error))
            return false;
        writer->values[column].length = 0;
    }
    return true;
}

/* A row is a list, one of Python's tuples, or a lone value. */
static bool put_values(struct line_writer *writer, struct error *error)
{
    struct json_cursor *const json = &writer->json;
    const char close = (char)(json_accept(json, '[') ? ']' : json_accept(json, '(') ? ')' : '\0');
    struct text value = TEXT_OF("");
    if (close != '\0' && json_accept(json, close))
        return put_cell(writer, 0, value, error);
    uint32_t count = 0;
    do {
        if (json_peek(json) == '[' || json_peek(json) == '{')
            return fail_on_shape(writer, "a cell is an array or an object", error);
        if (!read_value(writer, &value, error) || !put_cell(writer, count++, value, error))
            return false;
    } while (close != '\0' && json_accept(json, ','));
    if (count == 1 && equals_ignoring_case(value.bytes, value.length, "null"))
        return fail_on_shape(writer, "the row is null", error);
    return close == '\0' || expect(writer, close, error);
}

/* A row that is a string is a line of a file, with or without its line break. */
static bool put_line(struct line_writer *writer, struct error *error)
{
    const uint32_t start = writer->text.count;
    struct text value;
    if (!read_value(writer, &value, error) || !put_unquoted(writer, value, error))
        return false;
    const char *const end = writer->text.items + writer->text.count;
    const char *const stop = line_end(writer->text.items + start, end);
    writer->text.count -= (uint32_t)(end - stop);
    return skip_blanks(stop, end) == end ||
           fail_on_shape(writer, "a string holds several lines", error);
}

static bool put_rows(struct line_writer *writer, struct error *error)
{
    struct json_cursor *const json = &writer->json;
    while (!json_accept(json, ']')) {
        if (writer->row > 0 && !expect(writer, ',', error))
            return false;
        writer->row++;
        if (!(json_peek(json) == '"'   ? put_line(writer, error)
              : json_accept(json, '{') ? put_record(writer, error)
                                       : put_values(writer, error)) ||
            !put(writer, TEXT_OF("\n"), error) || !cancel_check(json->cancel, error))
            return false;
    }
    return true;
}

/* Takes the next cell off the front of a column, of which the closing bracket is left in the end. A
 * column is an array or, as pandas writes it, an object of cells by index. `*index` is that of the
 * other cells in this row. */
static bool take_cell(struct line_writer *writer, struct text *column, struct text *index,
                      struct text *cell, struct error *error)
{
    struct text own = *index;
    json_seek(&writer->json, column->bytes + 1);
    *cell = TEXT_OF("");
    if (column->length == 1 || writer->json.at == text_end(*column) - 1)
        return true;
    if (!(text_end(*column)[-1] == '}' ? read_member(writer, 0, &own, cell, error)
                                       : read_value(writer, cell, error)))
        return false;
    if (json_peek(&writer->json) != ',' && writer->json.at != text_end(*column) - 1)
        return fail_on_syntax(writer, writer->json.at, error);
    *column = text_between(writer->json.at, text_end(*column));
    *index = index->length > 0 ? *index : own;
    return text_equals(own, *index) ||
           fail_on_shape(writer, "its columns differ in their index", error);
}

/* An object of columns. Its other members, such as a name, are passed over. */
static bool put_columns(struct line_writer *writer, struct error *error)
{
    struct text key = TEXT_OF(""), value = key;
    for (uint32_t i = 0; !json_accept(&writer->json, '}'); i++)
        if (!read_member(writer, i, &key, &value, error) ||
            (strchr("[{", value.bytes[0]) && !add_value(writer, key, value, error)))
            return false;
    if (writer->key_count == 0)
        return fail_on_shape(writer, "the object has no columns, such as \"x\":[40,200]", error);
    const char *const after = writer->json.at;
    for (bool has_cells = true; has_cells;) {
        const uint32_t start = writer->text.count;
        struct text index = TEXT_OF("");
        has_cells = false;
        writer->row++;
        for (uint32_t k = 0; k < writer->key_count; k++) {
            if (!take_cell(writer, &writer->values[k], &index, &value, error) ||
                !put_cell(writer, k, value, error))
                return false;
            has_cells |= value.length > 0;
        }
        if (!put(writer, TEXT_OF("\n"), error) || !cancel_check(writer->json.cancel, error))
            return false;
        writer->text.count = has_cells ? writer->text.count : start;
    }
    writer->json.at = after;
    return true;
}

bool json_to_lines(const struct input *input, const struct resources *resources,
                   struct json_lines *lines, struct error *error)
{
    struct line_writer writer = {json_open(input, resources->cancel), resources->arena};
    if (!ARRAY_RESERVE(writer.arena, writer.text, error, input->text.length) ||
        !(json_accept(&writer.json, '[')
              ? put_rows(&writer, error)
              : expect(&writer, '{', error) && put_columns(&writer, error)))
        return false;
    const uint32_t length = writer.text.count;
    for (uint32_t column = 0; column < writer.key_count; column++)
        if (!put_cell(&writer, column, writer.keys[column], error))
            return false;
    *lines = (struct json_lines){{writer.text.items, length},
                                 {writer.text.items + length, writer.text.count - length}};
    return writer.json.at == writer.json.end || fail_on_syntax(&writer, writer.json.at, error);
}
