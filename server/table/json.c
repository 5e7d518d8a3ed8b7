#include "table/json.h"

#include <ctype.h>
#include <jansson.h>
#include <string.h>

enum { MAX_KEYS = 256 };

/* After a fault, `at` is `end`. */
struct parser {
    struct json_rows *json;
    struct row *row;
    const char *at, *end;
};

bool is_json_array(struct text text)
{
    if (text.length < 2 || text.bytes[0] != '[' || text.bytes[text.length - 1] != ']')
        return false;
    const char *const end = text.bytes + text.length, *const word =
                                                          skip_blanks(text.bytes + 1, end);
    const char *at = word;
    while (isalpha((unsigned char)*at))
        at++;
    return is_one_of(word, at, "|null|true|false|none|nan|np|");
}

static void fail_on_syntax(struct parser *p)
{
    if (p->row->failure->code == ERROR_NONE)
        fail_at_line(
            p->row->failure, p->row->line,
            "the list in brackets is not JSON at \"%.*s\". Write it as [[0,1],[50,0.8]], or "
            "put each row on a line of its own, with no brackets.",
            QUOTED(p->at, line_end(p->at, p->end) - p->at));
    p->at = p->end;
}

static void fail_on_shape(struct parser *p, const char *cause)
{
    fail_at_line(p->row->failure, p->row->line,
                 "%s. Send an array of rows, as in [[0,1],[50,0.8]].", cause);
    p->row->failure->code = ERROR_BAD_PARAMETER;
    p->at = p->end;
}

/* The next character past white space, or 0 at the end. */
static char peek(struct parser *p)
{
    while (p->at < p->end && (unsigned char)*p->at <= ' ')
        p->at++;
    return (char)(p->at < p->end ? *p->at : '\0');
}

static bool take(struct parser *p, char expected)
{
    const bool found = peek(p) == expected;
    p->at += found;
    return found;
}

static struct text unescape(struct parser *p, const char *quote, size_t bytes)
{
    struct json_rows *const json = p->json;
    if (!json->unescaped)
        json->unescaped = arena_alloc(p->row->arena, json->text.length, 1, p->row->failure);
    json_t *const string = json_loadb(quote, bytes, JSON_DECODE_ANY, NULL);
    struct text text = {"", 0};
    if (string && json->unescaped) {
        text.length = json_string_length(string);
        text.bytes = memcpy(json->unescaped + (quote - json->text.bytes), json_string_value(string),
                            text.length);
    } else {
        p->at = quote;
        fail_on_syntax(p);
    }
    json_decref(string);
    return text;
}

static struct text read_string(struct parser *p)
{
    const char *const quote = p->at;
    bool escaped = false;
    for (p->at++; p->at < p->end && *p->at != '"'; p->at++) {
        escaped |= *p->at == '\\';
        p->at += *p->at == '\\' && p->at + 1 < p->end;
    }
    const struct text text = {quote + 1, (size_t)(p->at - quote - 1)};
    p->at += p->at < p->end;
    return escaped ? unescape(p, quote, (size_t)(p->at - quote)) : text;
}

/* Takes Python's NaN, None and np.float64(0.5) too. An array or object is taken whole, as text. */
static void read_cell(struct parser *p, struct cell *cell)
{
    if (peek(p) == '"') {
        const struct text text = read_string(p);
        cell_read(cell, text.bytes, text.bytes + text.length);
        return;
    }
    const char *const start = p->at, *const rest = cell_scan(start, p->end, true, cell);
    p->at = rest ? rest : start;
    for (size_t depth = 0; p->at < p->end; p->at++) {
        while (p->at < p->end && *p->at == '"')
            read_string(p);
        const char c = (char)(p->at < p->end ? *p->at : '\0');
        const bool closes = c == ']' || c == '}' || c == ')';
        if (c == '\0' || (depth == 0 && (closes || c == ',' || (unsigned char)c <= ' ')))
            break;
        depth += (size_t)(c == '[' || c == '{' || c == '(') - closes;
    }
    if (p->at != rest)
        cell_read(cell, start, p->at);
    cell->marks = 0;
    if (cell->kind >= CELL_TEXT)
        cell->kind = is_one_of(start, p->at, "null|") ? CELL_EMPTY : CELL_MALFORMED;
    /* A leading zero shows a comma that is no separator, as in [1,000] or [0,05]. */
    if (p->at == start ||
        (p->at - start > 1 && *start == '0' && isdigit((unsigned char)start[1]))) {
        p->at = start;
        fail_on_syntax(p);
    }
}

static void read_item(struct parser *p)
{
    struct cell cell;
    if (peek(p) == '[' || peek(p) == '{')
        fail_on_shape(p, "a cell is an array or an object");
    read_cell(p, &cell);
    row_set(p->row, p->row->count, &cell);
}

static uint32_t column_of(struct row *keys, struct text key)
{
    for (uint32_t column = 0; column < keys->count; column++)
        if (keys->cells[column].text.length == key.length &&
            memcmp(keys->cells[column].text.bytes, key.bytes, key.length) == 0)
            return column;
    row_set(keys, keys->count, &(struct cell){key, .kind = CELL_TEXT});
    return keys->count - 1;
}

static void read_member(struct parser *p)
{
    const struct text key = peek(p) == '"' ? read_string(p) : (struct text){NULL, 0};
    const uint32_t column = key.bytes && take(p, ':') ? column_of(&p->json->keys, key) : UINT32_MAX;
    struct cell cell;
    if (column == UINT32_MAX) {
        fail_on_syntax(p);
    } else if (column >= MAX_KEYS || row_cell(p->row, column)->kind != CELL_EMPTY) {
        fail_on_shape(p,
                      column >= MAX_KEYS ? "the records have over 256 keys" : "a key is repeated");
    } else {
        read_cell(p, &cell);
        row_set(p->row, column, &cell);
    }
}

static void read_list(struct parser *p, void (*read)(struct parser *), char close)
{
    if (take(p, close))
        return;
    do
        read(p);
    while (take(p, ','));
    if (!take(p, close))
        fail_on_syntax(p);
}

const char *json_next_row(struct json_rows *json, const char *at, char separator, struct row *row)
{
    struct parser p = {json, row, at + 1, json->text.bytes + json->text.length};
    if (p.at == p.end || (*at == '[' && peek(&p) == ']' && p.at + 1 == p.end))
        return NULL;
    row_clear(row);
    row->source = (struct text){at, 0};
    if (peek(&p) == '"') {
        const struct text line = read_string(&p);
        const char *const end = line.bytes + line.length;
        if (skip_blanks(row_split(row, line.bytes, end, separator), end) < end)
            fail_on_shape(&p, "a string holds several lines");
    } else if (take(&p, '{')) {
        read_list(&p, read_member, '}');
    } else {
        if (take(&p, '[') || take(&p, '('))
            read_list(&p, read_item, p.at[-1] == '[' ? ']' : ')');
        else
            read_item(&p);
        /* It would pass for a blank line, and move every later value by one radius. */
        if (row->count == 1 && row->cells->kind == CELL_EMPTY && row->cells->text.length > 0)
            fail_on_shape(&p, "the row is null");
    }
    if (peek(&p) != ',' && p.at + 1 != p.end)
        fail_on_syntax(&p);
    return p.at < p.end ? p.at : NULL;
}
