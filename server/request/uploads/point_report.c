#include "request/uploads/point_report.h"

#include <string.h>

#include "base/json.h"
#include "request/uploads/origin.h"
#include "source/points/points.h"
#include "table/json_lines.h"

/* The keys of a file's records in the order first seen, which is the order of its columns. */
struct record_keys {
    ARRAY(struct text) list;
    struct arena *arena;
};

static bool read_key(struct json_cursor *json, struct record_keys *keys, uint32_t *column,
                     struct error *error)
{
    struct text key;
    if (!json_span_value(json, &key, error) || !json_expect(json, ':', "a colon", error))
        return false;
    for (*column = 0; *column < keys->list.count; ++*column)
        if (text_equals(keys->list.items[*column], key))
            return true;
    return ARRAY_APPEND(keys->arena, keys->list, error, key);
}

/* Reads an array, a tuple or a record that points_decode() has accepted. */
static bool read_json_row(struct json_cursor *json, struct record_keys *keys,
                          const struct point_list *list, struct point_spans *spans,
                          struct error *error)
{
    const char *const file = json->input->text.bytes, open = json_peek(json);
    *spans = (struct point_spans){{(uint32_t)(json->at - file)}};
    json_accept(json, open);
    for (uint32_t column = 0; !strchr("])}", json_peek(json)); column++) {
        struct text cell;
        if ((open == '{' && !read_key(json, keys, &column, error)) ||
            !json_span_value(json, &cell, error))
            return false;
        const uint32_t quote = *cell.bytes == '"';
        const struct byte_range span = {(uint32_t)(cell.bytes - file) + quote,
                                        (uint32_t)(text_end(cell) - file) - quote};
        spans->x = column == list->x_column ? span : spans->x;
        spans->y = column == list->y_column ? span : spans->y;
        json_accept(json, ',');
    }
    spans->row.end = (uint32_t)(json->at + 1 - file);
    json_accept(json, json_peek(json));
    return true;
}

/* The points are the last rows of the array, below any header. Leaves the spans NULL if a row is a
 * string. */
static bool find_json_spans(const struct input *input, const struct resources *resources,
                            struct point_list *list, struct error *error)
{
    struct json_cursor json = json_open(input, resources->cancel);
    struct record_keys keys = {.arena = resources->arena};
    ARRAY(struct point_spans) rows = {0};
    json_seek(&json, json_rows_in(input->text).bytes + 1);
    while (json_peek(&json) != '\0' && strchr("[({", json_peek(&json))) {
        struct point_spans spans;
        if (!read_json_row(&json, &keys, list, &spans, error) ||
            !ARRAY_APPEND(resources->arena, rows, error, spans))
            return false;
        json_accept(&json, ',');
    }
    if (json_peek(&json) == ']' && rows.count >= list->count)
        list->spans = rows.items + (rows.count - list->count);
    return true;
}

static json_t *cells_as_json(const struct point_list *list)
{
    static const char *const forms[] = {
        [POINTS_AS_LINES] = "lines", [POINTS_AS_PAIRS] = "pairs", [POINTS_AS_JSON] = "json"};
    json_t *const rows = json_array();
    uint8_t notation = 0;
    for (uint32_t i = 0; i < list->columns.list.count; i++)
        notation |= list->columns.list.items[i].figures.notation;
    for (uint32_t i = 0; i < list->count; i++) {
        const struct point_spans at = list->spans[i];
        if (json_array_append_new(rows, json_pack("[f, f, i, i, i, i, i, i]", list->x[i],
                                                  list->y[i], at.row.start, at.row.end, at.x.start,
                                                  at.x.end, at.y.start, at.y.end)) != 0) {
            json_decref(rows);
            return NULL;
        }
    }
    const bool has_commas = (notation & COMMA_DECIMAL) && !(notation & POINT_DECIMAL);
    return json_pack("{s:s, s:s, s:o}", "form", forms[list->form], "decimal_mark",
                     has_commas ? "," : ".", "rows", rows);
}

bool report_point_cells(const struct reader *reader, const struct resources *resources,
                        json_t **report)
{
    struct error *const error = reader->error;
    struct input input;
    const struct points_options options = {
        value_is(reader, PARAMETER_XY, "auto") ? (struct text){""} : value_of(reader, PARAMETER_XY),
        POINT_REPORT_MAX_COUNT, .keeps_spans = true};
    struct point_list list;
    if (!upload_load(reader->arguments, PARAMETER_POINTS, resources, &input, error) ||
        !points_decode(input, &options, resources, &list, error) ||
        !input_decode(&input, NULL, resources->arena, error))
        return false;
    if (list.count > 0 && list.form == POINTS_AS_JSON) {
        if (!find_json_spans(&input, resources, &list, error))
            return false;
        if (list.spans == NULL)
            return true;
    }
    *report = cells_as_json(&list);
    return *report != NULL || fail_out_of_memory(error);
}
