#include "table/row.h"

#include <string.h>

#include "base/simd.h"
#include "base/spelling.h"

static const char *find(const char *at, const char *end, char byte)
{
    const char *const found = memchr(at, byte, (size_t)(end - at));
    return found ? found : end;
}

const char *line_end(const char *at, const char *end)
{
    while (!is_line_end(at, end))
        at++;
    return at;
}

/* CR CR LF is what Python's csv module writes on Windows unless it is told otherwise. */
const char *skip_line_break(const char *at, const char *end)
{
    if (end - at >= 3 && memcmp(at, "\r\r\n", 3) == 0)
        return at + 3;
    return at + (end - at >= 2 && memcmp(at, "\r\n", 2) == 0 ? 2 : at < end);
}

/* The first loop has no branches, so that it is vectorised. */
VECTORISED uint32_t count_line_breaks(const char *at, const char *end)
{
    const size_t length = (size_t)MAX(end - at - 2, 0);
    uint32_t count = 0;
    for (size_t i = 0; i < length; i++) {
        const bool precedes_lf = (at[i + 1] == '\n') | ((at[i + 1] == '\r') & (at[i + 2] == '\n'));
        count += (at[i] == '\n') | ((at[i] == '\r') & !precedes_lf);
    }
    for (at += length; (at = line_end(at, end)) < end; at = skip_line_break(at, end))
        count++;
    return count;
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

/* Whether a cell ends at `at`. One space does not part a number from its per cent sign. */
static inline bool is_cell_end(const char *at, const char *end, char separator)
{
    if (is_line_end(at, end))
        return true;
    if (!is_by_spaces(separator) || !is_space(*at))
        return *at == separator;
    if (*at == '\t' || is_line_end(at + 1, end) || is_space(at[1]))
        return true;
    return separator == ' ' ? at[1] != '%' || !(is_line_end(at + 2, end) || is_space(at[2]))
                            : separator == AT_WORDS && at[1] != '(' && at[1] != '[';
}

/* NULL for a stray quote, such as an inch mark or a ditto mark, which is text like any other. */
static const char *closing_quote(const char *open, const char *end, char separator)
{
    const char *at = find(open + 1, end, '"');
    while (end - at > 1 && at[1] == '"')
        at = find(at + 2, end, '"');
    if (at == end || is_line_end(open + 1, end))
        return NULL;
    const char *const next = skip_padding(at + 1, end, separator);
    const bool ends = is_line_end(next, end) || *next == separator;
    return ends || (next > at + 1 && (is_by_spaces(separator) || *next == '#')) ? at : NULL;
}

/* Cuts off a remark that follows a number, as in "0.5 # centre". Returns whether there was one. */
static bool cut_remark(struct cell *cell, bool follows_number)
{
    const char *const start = cell->text.bytes, *const end = text_end(cell->text);
    const char *const hash = find(start, end, '#');
    if (hash == end || is_spreadsheet_error(hash, end))
        return false;
    const struct cell before = cell_read(start, hash);
    if (hash == start ? !follows_number : before.kind != CELL_NUMBER || !is_space(hash[-1]))
        return false;
    *cell = before;
    return true;
}

/* Reads any cell, and returns the separator or the line's end that follows it. */
static const char *scan_cell(const struct row *row, const char *at, const char *end, char separator,
                             struct cell *cell)
{
    const char *const close = at < end && *at == '"' ? closing_quote(at, end, separator) : NULL;
    const char *next = close ? close : at;
    while (!is_cell_end(next, end, separator))
        next++;
    *cell = close ? cell_read(at + 1, close) : cell_read(at, next);
    cell->is_quoted = close != NULL;
    const bool has_remark = close ? find(close, next, '#') < next
                                  : cell->kind >= CELL_TEXT &&
                                        cut_remark(cell, is_by_spaces(separator) && row->numbers);
    return has_remark ? line_end(next, end) : next;
}

size_t comment_marker_length(const char *at, const char *end)
{
    if (at < end && (*at == '/' || *at == '`'))
        return end - at >= 2 && at[1] == *at ? 2 : 0;
    return at < end && (*at == '%' || (*at == '#' && !is_spreadsheet_error(at, line_end(at, end))));
}

static void add_cell(struct row *row, const struct cell *cell)
{
    row->is_too_wide = row->count == row->capacity;
    if (row->is_too_wide)
        return;
    row->cells[row->count++] = *cell;
    row->leads_with_number |= cell->kind == CELL_NUMBER && row->texts == 0;
    row->numbers += cell->kind == CELL_NUMBER;
    row->texts += cell->kind >= CELL_TEXT;
    row->malformed += cell->kind > CELL_TEXT;
    row->has_quotes |= cell->is_quoted;
    row->has_unsplit_cell |= cell->kind == CELL_UNSPLIT;
}

const char *row_split(struct row *row, const char *start, const char *end, char separator)
{
    row->count = row->numbers = row->texts = row->malformed = 0;
    row->has_quotes = row->has_unsplit_cell = row->leads_with_number = row->is_too_wide = false;
    const char *at = skip_padding(start, end, separator), *next = NULL;
    const size_t marker = comment_marker_length(at, end);
    row->is_comment = marker > 0;
    if (row->is_comment) {
        row->text = text_between(at + marker, line_end(at, end));
        return text_end(row->text);
    }
    /* Markdown and IPAC put a bar at each end of the line too. */
    for (at += separator == '|' && at < end && *at == '|';; at = next + 1) {
        struct cell cell;
        at = skip_padding(at, end, separator);
        next = cell_scan_plain(at, end, &cell);
        if (next == NULL || !is_cell_end(next, end, separator))
            next = scan_cell(row, at, end, separator, &cell);
        const bool is_last = is_line_end(next, end);
        if (cell.kind != CELL_EMPTY || cell.is_quoted ||
            !(is_by_spaces(separator) || (separator == '|' && is_last)))
            add_cell(row, &cell);
        if (is_last || row->is_too_wide)
            break;
    }
    row->text = text_between(start, row->is_too_wide ? line_end(next, end) : next);
    return text_end(row->text);
}

/* "50 mm 2" is a title, unless no row is plainer than that. "12 March 2024" always is. */
static bool is_prose(const struct row *row)
{
    const struct cell *const first = row_cell(row, 0), *const second = row_cell(row, 1);
    if (first->kind == CELL_NUMBER && second->kind == CELL_NUMBER)
        return false;
    const bool is_date =
        first->kind == CELL_NUMBER && second->text.length >= 3 &&
        is_listed(second->text.bytes, 3, "jan feb mar apr may jun jul aug sep oct nov dec");
    return row->texts > row->numbers ||
           (second->kind == CELL_TEXT && row->count > 2 && (row->csv->has_bare_rows || is_date));
}

bool row_next(struct row *row)
{
    const struct csv *const csv = row->csv;
    for (row->follows_blank &= row->is_comment;
         row->next.at < row->stop && !is_cancelled(csv->cancel); row->follows_blank = true) {
        row->start = row->next;
        const char *const last = row_split(row, row->start.at, csv->end, csv->separator);
        row->next.at = skip_line_break(last, csv->end);
        row->next.line += 1 + (row->has_quotes ? count_line_breaks(row->start.at, last) : 0);
        row->is_prose = csv->separator == ' ' && is_prose(row);
        /* Two quotes stand for JSON's null, and for a missing value in a file of one column. */
        if (row->numbers + row->texts > 0 || row->is_comment || row->is_too_wide ||
            (row->has_quotes && (row->count == 1 || csv->is_json)))
            return true;
    }
    return false;
}

bool row_is_rule(const struct row *row)
{
    const char *const at = row->text.bytes, *const end = text_end(row->text);
    return skip_any(at, end, "-=+|: \t") == end && skip_any(at, end, "+|: \t") < end;
}
