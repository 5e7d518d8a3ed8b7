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
    row->comment = row->leads_with_number = row->unsplit = row->too_wide = false;
}

void row_add(struct row *row, const struct cell *cell)
{
    if (row->count == row->capacity) {
        const uint32_t capacity = MAX(2 * row->capacity, 16);
        row->too_wide = capacity > ROW_MAX_CELLS;
        struct cell *const cells = row->too_wide ? NULL
                                                 : arena_realloc(row->arena, row->cells, capacity,
                                                                 sizeof *cells, row->failure);
        if (!cells)
            return;
        row->cells = cells;
        row->capacity = capacity;
    }
    row->cells[row->count++] = *cell;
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

const char *row_split(struct row *row, const char *at, const char *end, char separator)
{
    const char *const start = at, *stop = line_end(at, end);
    const bool by_spaces = is_by_spaces(separator);
    row_clear(row);
    /* Markdown and IPAC put a bar at each end of the line too. */
    if (separator == '|' && skip_padding(at, stop, '|') == find(at, stop, '|'))
        at = MIN(find(at, stop, '|') + 1, stop);
    for (bool last = false; !last && !row->too_wide;) {
        at = skip_padding(at, stop, separator);
        const char *const close =
            at < stop && *at == '"' ? closing_quote(at, end, separator) : NULL;
        if (close && close > stop)
            stop = line_end(close, end);
        const char *const next = cell_end(close ? close : at, stop, separator);
        struct cell cell;
        cell_read(&cell, close ? at + 1 : at, close ? close : next);
        cell.quoted = close != NULL;
        last = next == stop;
        if (close ? find(close, next, '#') < next
                  : cell.kind >= CELL_TEXT && cut_remark(&cell, by_spaces && row->numbers > 0))
            last = true;
        if (cell.kind != CELL_EMPTY || close || !(by_spaces || (separator == '|' && last)))
            row_add(row, &cell);
        at = next + !last;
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
