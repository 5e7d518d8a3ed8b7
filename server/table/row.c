#include "table/row.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static const char *find(const char *at, const char *end, char byte)
{
    const char *const found = memchr(at, byte, (size_t)(end - at));
    return found ? found : end;
}

/* In pieces, or a file whose lines end in CR would be searched to its end for each of them. */
const char *line_end(const char *at, const char *end)
{
    for (const char *piece = at; at == piece && at < end;) {
        piece = at + MIN(end - at, 256);
        at = find(at, find(at, piece, '\n'), '\r');
    }
    return at;
}

/* CR CR LF is what Python's csv module writes on Windows unless it is told otherwise. */
const char *skip_line_break(const char *at, const char *end)
{
    if (end - at >= 3 && memcmp(at, "\r\r\n", 3) == 0)
        return at + 3;
    return at + (end - at >= 2 && memcmp(at, "\r\n", 2) == 0 ? 2 : at < end);
}

uint32_t count_line_breaks(const char *at, const char *end)
{
    uint32_t count = 0;
    for (; (at = line_end(at, end)) < end; at = skip_line_break(at, end))
        count++;
    return count;
}

void row_clear(struct row *row)
{
    row->count = row->numbers = row->texts = 0;
    row->comment = row->quoted = row->leads_with_number = row->unsplit = row->too_wide = false;
}

void row_set(struct row *row, uint32_t column, const struct cell *cell)
{
    if (column >= row->capacity) {
        const uint32_t capacity = MIN(2 * column + 16, ROW_MAX_CELLS);
        row->too_wide = column >= capacity;
        struct cell *const cells =
            arena_realloc(row->arena, row->cells, capacity, sizeof *cells, row->failure);
        row->cells = cells ? cells : row->cells;
        row->capacity = cells ? capacity : row->capacity;
        if (column >= row->capacity)
            return;
    }
    for (; row->count < column; row->count++)
        row->cells[row->count] = *row_cell(row, row->count);
    row->cells[column] = *cell;
    row->count = MAX(row->count, column + 1);
    row->leads_with_number |= cell->kind == CELL_NUMBER && row->texts == 0;
    row->numbers += cell->kind == CELL_NUMBER;
    row->texts += cell->kind >= CELL_TEXT;
    row->unsplit |= cell->kind == CELL_UNSPLIT;
}

static bool is_space(char c)
{
    return c == ' ' || c == '\t';
}

static bool is_by_spaces(char separator)
{
    return separator == ' ' || separator == AT_WIDE_GAPS || separator == AT_WORDS;
}

static const char *skip_padding(const char *at, const char *end, char separator)
{
    while (at < end && (*at == ' ' || (*at == '\t' && separator != '\t')))
        at++;
    return at;
}

static const char *cell_end(const char *at, const char *end, char separator)
{
    if (!is_by_spaces(separator))
        return find(at, end, separator);
    for (; at < end; at++) {
        if (!is_space(*at))
            continue;
        if (*at == '\t' || at + 1 == end || is_space(at[1]))
            break;
        const bool percent = at[1] == '%' && (at + 2 == end || is_space(at[2]));
        if (separator == ' ' ? !percent : separator == AT_WORDS && !strchr("([", at[1]))
            break;
    }
    return at;
}

/* NULL for a stray quote, such as an inch mark or a ditto mark, which is text like any other. */
static const char *closing_quote(const char *open, const char *end, char separator)
{
    const char *at = find(open + 1, end, '"');
    while (end - at > 1 && at[1] == '"')
        at = find(at + 2, end, '"');
    if (at == end || open[1] == '\r' || open[1] == '\n')
        return NULL;
    const char *const next = skip_padding(at + 1, end, separator);
    const bool ends = next == end || *next == separator || *next == '\r' || *next == '\n';
    return ends || (next > at + 1 && (is_by_spaces(separator) || *next == '#')) ? at : NULL;
}

/* Cuts off a remark that follows a number, as in "0.5 # centre". Returns whether there was one. */
static bool cut_remark(struct cell *cell, bool follows_number)
{
    const char *const start = cell->text.bytes, *const end = start + cell->text.length;
    const char *const hash = find(start, end, '#');
    if (hash == end || is_spreadsheet_error(hash, end))
        return false;
    struct cell before;
    cell_read(&before, start, hash);
    if (hash == start ? !follows_number : before.kind != CELL_NUMBER || !is_space(hash[-1]))
        return false;
    *cell = before;
    return true;
}

/* Reads any cell, and returns its end: a separator, or `*stop`, which quotes can move on. */
static const char *read_cell(struct row *row, const char *at, const char **stop, const char *end,
                             char separator, struct cell *cell)
{
    const char *const close = at < *stop && *at == '"' ? closing_quote(at, end, separator) : NULL;
    if (close && close > *stop)
        *stop = line_end(close, end);
    const char *const next = cell_end(close ? close : at, *stop, separator);
    cell_read(cell, close ? at + 1 : at, close ? close : next);
    row->quoted |= cell->quoted = close != NULL;
    const bool remark = close ? find(close, next, '#') < next
                              : cell->kind >= CELL_TEXT &&
                                    cut_remark(cell, is_by_spaces(separator) && row->numbers > 0);
    return remark ? *stop : next;
}

size_t comment_marker_length(const char *at, const char *end)
{
    if (end - at >= 2 && (memcmp(at, "//", 2) == 0 || memcmp(at, "``", 2) == 0))
        return 2;
    return at < end && (*at == '%' || (*at == '#' && !is_spreadsheet_error(at, end)));
}

/* Most lines are just plain numbers. Returns NULL for any other, and leaves the row empty. */
static const char *split_plain_numbers(struct row *row, const char *start, const char *end,
                                       char separator)
{
    const char *at = start;
    for (uint32_t count = 1; count <= row->capacity; count++, at++) {
        at = cell_scan_plain(skip_padding(at, end, separator), end, &row->cells[count - 1]);
        if (at && (at == end || *at == '\n' || *at == '\r')) {
            row->count = row->numbers = count;
            row->leads_with_number = true;
            row->source = (struct text){start, (size_t)(at - start)};
            return at;
        }
        if (!at || *at != separator)
            break;
    }
    return NULL;
}

const char *row_split(struct row *row, const char *at, const char *end, char separator)
{
    row_clear(row);
    const char *const start = at, *stop = split_plain_numbers(row, at, end, separator),
                      *next = NULL;
    if (stop)
        return stop;
    stop = line_end(at, end);
    at = skip_padding(at, stop, separator);
    const size_t marker = comment_marker_length(at, stop);
    if (marker > 0) {
        row->comment = true;
        row->source = (struct text){at + marker, (size_t)(stop - at) - marker};
        return stop;
    }
    /* Markdown and IPAC put a bar at each end of the line too. */
    at += separator == '|' && at < stop && *at == '|';
    for (; next != stop && !row->too_wide; at = next + (next < stop)) {
        struct cell cell;
        at = skip_padding(at, stop, separator);
        next = cell_scan(at, stop, true, &cell);
        if (!next || (next < stop && *next != separator))
            next = read_cell(row, at, &stop, end, separator, &cell);
        if (cell.kind != CELL_EMPTY || cell.quoted ||
            !(is_by_spaces(separator) || (separator == '|' && next == stop)))
            row_set(row, row->count, &cell);
    }
    row->source = (struct text){start, (size_t)(stop - start)};
    return stop;
}

bool row_is_rule(const struct row *row)
{
    const char *const at = row->source.bytes, *const end = at + row->source.length;
    return skip_any(at, end, "-=+|: \t") == end && skip_any(at, end, "+|: \t") < end;
}

bool fail_at_line(struct error *error, uint32_t line, const char *format, ...)
{
    char cause[sizeof error->detail];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    fail(error, ERROR_BAD_TABLE, "%s", cause);
    error->line = line;
    return false;
}
