#include "table/grid.h"

#include <csv.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"

struct line {
    const char *start, *stop; /* without the line ending */
    const char *next;
    uint32_t number;
};

/* The row being read. Its cells join the grid's only when the row is kept. */
struct record {
    struct row row;
    uint32_t text_bytes; /* of the grid's text, this row's included */
    bool in_remark, ended;
};

struct splitter {
    struct csv_parser parser;
    struct grid *grid;
    const char *end;
    struct record record;
};

/* CR CR LF is what Python's csv module writes on Windows unless it is told otherwise. */
static struct line line_after(struct line before, const char *end)
{
    struct line line = {before.next, before.next, NULL, before.number + 1};
    while (line.stop < end && *line.stop != '\n' && *line.stop != '\r')
        line.stop++;
    const size_t left = (size_t)(end - line.stop);
    if (left >= 3 && memcmp(line.stop, "\r\r\n", 3) == 0)
        line.next = line.stop + 3;
    else if (left >= 2 && memcmp(line.stop, "\r\n", 2) == 0)
        line.next = line.stop + 2;
    else
        line.next = line.stop + (left > 0);
    return line;
}

/* Returns what follows the line's comment marker, or NULL if it has none. */
static const char *comment_in(struct line line, char separator)
{
    const char *at = line.start;
    while (at < line.stop && (*at == ' ' || (*at == '\t' && separator != '\t')))
        at++;
    if (line.stop - at >= 2 && at[0] == '/' && at[1] == '/')
        return at + 2;
    const bool marked = at < line.stop && (*at == '#' || *at == '%');
    return marked && !is_spreadsheet_error(at, line.stop) ? at + 1 : NULL;
}

static char *trim(char *text)
{
    const struct text kept = text_without((struct text){text, strlen(text)}, cell_blanks);
    text += kept.bytes - text;
    text[kept.length] = '\0';
    for (char *at = text; (at = strchr(at, '\n')) != NULL;)
        *at = ' ';
    return text;
}

/* Cuts off a remark that follows a number, as in "0.5 # centre". Returns whether there was one. */
static bool cut_remark(char *text, bool follows_number)
{
    struct numeral numeral;
    const char *const number_end = numeral_scan(text, &numeral);
    char *const cut = text + (number_end ? number_end - text : 0);
    const char *const hash = cut + strspn(cut, " \t");
    if (*hash != '#' || !(number_end ? hash > cut : follows_number) ||
        is_spreadsheet_error(hash, hash + strlen(hash)))
        return false;
    *cut = '\0';
    return true;
}

/* Where spaces separate, "95 %" arrives as two cells, the second stored just after the first. */
static bool join_percent_sign(struct splitter *splitter, const char *text)
{
    struct grid *const grid = splitter->grid;
    const struct row *const row = &splitter->record.row;
    if (strcmp(text, "%") != 0 || cell_kind(grid, row, row->cells - 1) != CELL_NUMBER)
        return false;
    char *const end = grid->text + splitter->record.text_bytes - 1;
    if (end[-1] == '%')
        return false;
    memcpy(end, "%", 2);
    splitter->record.text_bytes++;
    return true;
}

static void take_cell(void *bytes, size_t length, void *context)
{
    struct splitter *const splitter = context;
    struct grid *const grid = splitter->grid;
    struct record *const record = &splitter->record;
    struct row *const row = &record->row;
    const bool by_spaces = grid->separator == ' ';
    if (record->in_remark)
        return;

    char *const stored = grid->text + record->text_bytes;
    memcpy(stored, bytes, length);
    stored[length] = '\0';
    char *const text = trim(stored);
    if (strchr(text, '#'))
        record->in_remark = cut_remark(text, by_spaces && row->numbers > 0);
    if (by_spaces && (*text == '\0' || join_percent_sign(splitter, text)))
        return;

    const enum cell_kind kind = cell_kind_of(text);
    grid->cells[row->first_cell + row->cells++] =
        (struct cell){(unsigned)(text - grid->text), kind};
    record->text_bytes = (uint32_t)(text + strlen(text) + 1 - grid->text);
    row->leads_with_number |= kind == CELL_NUMBER && row->texts == 0;
    row->numbers += kind == CELL_NUMBER;
    row->texts += kind >= CELL_TEXT;
    row->unsplit |= kind == CELL_UNSPLIT;
}

static void take_row_end(int terminator, void *context)
{
    (void)terminator;
    ((struct splitter *)context)->record.ended = true;
}

static bool feed(struct splitter *splitter, const char *text, size_t bytes)
{
    return csv_parse(&splitter->parser, text, bytes, take_cell, take_row_end, splitter) == bytes;
}

/* libcsv knows one delimiter, so where spaces separate it is shown a space for each tab. */
static bool feed_line(struct splitter *splitter, struct line line)
{
    const char *at = line.start;
    const char *tab;
    while (splitter->grid->separator == ' ' && (tab = memchr(at, '\t', (size_t)(line.stop - at)))) {
        if (!feed(splitter, at, (size_t)(tab - at)) || !feed(splitter, " ", 1))
            return false;
        at = tab + 1;
    }
    return feed(splitter, at, (size_t)(line.stop - at)) && feed(splitter, "\n", 1);
}

/* Reads the record that starts on `*line`, and moves that to its last line. If the quotes do not
 * pair up, it returns false and changes nothing. */
static bool read_record(struct splitter *splitter, struct line *line, unsigned char quote)
{
    const struct record before = splitter->record;
    struct line last = *line;
    csv_set_quote(&splitter->parser, quote);
    while (feed_line(splitter, last) && !splitter->record.ended && last.next < splitter->end)
        last = line_after(last, splitter->end);
    if (splitter->record.ended) {
        *line = last;
        return true;
    }
    csv_fini(&splitter->parser, NULL, NULL, NULL);
    splitter->record = before;
    return false;
}

static bool split_rows(struct splitter *splitter, const char *text)
{
    struct grid *const grid = splitter->grid;
    struct record kept = {0};
    bool after_blank = false;
    for (struct line line = {.next = text}; line.next < splitter->end && !grid->cut_short;) {
        line = line_after(line, splitter->end);
        const char *const comment = comment_in(line, grid->separator);
        splitter->record = (struct record){.text_bytes = kept.text_bytes};
        struct row *const row = &splitter->record.row;
        *row = (struct row){.source = comment ? comment : line.start,
                            .line = line.number,
                            .first_cell = kept.row.first_cell + kept.row.cells,
                            .comment = comment != NULL,
                            .after_blank = after_blank};
        /* A stray quote, such as the inch mark in a title, is a character like any other. */
        if (!comment && !read_record(splitter, &line, '"') && !read_record(splitter, &line, '\0'))
            return false;
        row->source_bytes = (uint32_t)(line.stop - row->source);

        /* A line of two quotes is how a missing value is saved in a table of one column. */
        const bool missing = row->source_bytes == 2 && memcmp(row->source, "\"\"", 2) == 0;
        after_blank = !comment && !missing && row->numbers + row->texts == 0;
        if (!after_blank) {
            kept = splitter->record;
            grid->rows[grid->row_count++] = *row;
            grid->has_bare_pair |= row->numbers >= 2 && row->texts == 0;
            grid->cut_short = grid->row_count == GRID_MAX_ROWS;
        }
    }
    return true;
}

bool grid_split(const char *text, size_t bytes, char separator, struct grid *grid,
                struct error *error)
{
    *grid = (struct grid){
        .separator = separator,
        .rows = malloc(grid_row_bound(bytes) * sizeof(struct row)),
        .cells = malloc((bytes + 1) * sizeof(struct cell)),
        .text = malloc(bytes + 1),
    };
    struct splitter splitter = {.grid = grid, .end = text + bytes};
    if (!grid->rows || !grid->cells || !grid->text ||
        csv_init(&splitter.parser, CSV_STRICT | CSV_REPALL_NL) != 0)
        return fail_out_of_memory(error);
    csv_set_delim(&splitter.parser, (unsigned char)separator);
    /* Its buffer grows by one block at a time, which would be quadratic for a long cell. */
    csv_set_blk_size(&splitter.parser, bytes + 2);
    const bool split = split_rows(&splitter, text);
    csv_free(&splitter.parser);
    return split || fail_out_of_memory(error);
}

void grid_free(struct grid *grid)
{
    free(grid->rows);
    free(grid->cells);
    free(grid->text);
    *grid = (struct grid){0};
}

enum cell_kind cell_kind(const struct grid *grid, const struct row *row, uint32_t column)
{
    return column < row->cells ? grid->cells[row->first_cell + column].kind : CELL_EMPTY;
}

const char *cell_text(const struct grid *grid, const struct row *row, uint32_t column)
{
    return column < row->cells ? grid->text + grid->cells[row->first_cell + column].offset : "";
}

struct numeral cell_numeral(const struct grid *grid, const struct row *row, uint32_t column)
{
    struct numeral numeral;
    numeral_scan(cell_text(grid, row, column), &numeral);
    return numeral;
}

bool row_is_prose(const struct grid *grid, const struct row *row)
{
    const enum cell_kind first = cell_kind(grid, row, 0), second = cell_kind(grid, row, 1);
    if (grid->separator != ' ' || (first == CELL_NUMBER && second == CELL_NUMBER))
        return false;
    /* "12 March 2024" is a title, unless all the data is like "0 mm 1". */
    return row->texts > row->numbers ||
           (grid->has_bare_pair && second == CELL_TEXT && row->cells > 2);
}

bool fail_at_line(struct error *error, uint32_t line, const char *format, ...)
{
    char cause[sizeof error->detail];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    fail(error, ERROR_BAD_TABLE, "table, line %u: %s", line, cause);
    error->line = line;
    return false;
}
