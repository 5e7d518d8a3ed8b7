#include "table/scanner.h"

#include <iconv.h>
#include <string.h>

static bool starts_with(struct text text, const char *mark)
{
    return text.length >= strlen(mark) && memcmp(text.bytes, mark, strlen(mark)) == 0;
}

struct text text_as_utf8(struct text text, struct arena *arena, struct error *error)
{
    const size_t mark = starts_with(text, "\ufeff") ? strlen("\ufeff") : 0;
    if (!starts_with(text, "\xff\xfe") && !starts_with(text, "\xfe\xff"))
        return (struct text){text.bytes + mark, text.length - mark};
    size_t space = text.length / 2 * 3;
    char *const utf8 = arena_alloc(arena, space, 1, error), *in = (char *)text.bytes, *out = utf8;
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    if ((intptr_t)converter == -1) {
        fail(error, ERROR_INTERNAL, "This system's iconv lacks UTF-16. Save the file as UTF-8.");
        return TEXT_OF("");
    }
    if (utf8 && iconv(converter, &in, &text.length, &out, &space) == (size_t)-1)
        fail_at_line(error, count_line_breaks(utf8, out) + 1,
                     "its UTF-16 is broken or cut short. Save the file again.");
    iconv_close(converter);
    return utf8 ? (struct text){utf8, (size_t)(out - utf8)} : TEXT_OF("");
}

void scanner_open(struct scanner *scanner, struct text text, uint32_t max_rows,
                  const struct resources *resources)
{
    struct error *const failure = &scanner->failure;
    *scanner = (struct scanner){.resources = resources,
                                .max_rows = max_rows,
                                .row = {.arena = resources->arena, .failure = failure}};
    text = text_as_utf8(text, resources->arena, failure);
    const struct text trimmed = scanner->json.text = text_trimmed(text);
    scanner->is_json = is_json_array(trimmed);
    scanner->start.at = scanner->is_json ? trimmed.bytes : text.bytes;
    scanner->end = text.bytes + text.length;
    const char *const nul = memchr(text.bytes, '\0', text.length);
    if (nul)
        fail_at_line(failure, count_line_breaks(text.bytes, nul) + 1,
                     "it holds a NUL byte, so this is a workbook or another binary file, or "
                     "UTF-16 without a byte-order mark. Save it as CSV.");
    else if (!scanner->is_json &&
             line_end(trimmed.bytes, scanner->end) >= trimmed.bytes + trimmed.length &&
             memmem(text.bytes, text.length, "\\n", 2))
        fail_at_line(failure, 1,
                     "\\n is typed out where a line break was meant. Use printf in a shell, or "
                     "%%0A in a URL.");
}

void scanner_seek(struct scanner *scanner, struct position from, const char *stop)
{
    scanner->next = from;
    scanner->stop = stop;
    scanner->rows_seen = 0;
}

/* Returns what follows the line's comment marker, or NULL if it has none. */
static const char *comment_in(const char *at, const char *end, char separator)
{
    while (at < end && (*at == ' ' || (*at == '\t' && separator != '\t')))
        at++;
    if (end - at >= 2 && at[0] == '/' && at[1] == '/')
        return at + 2;
    const bool marked = at < end && (*at == '#' || *at == '%');
    return marked && !is_spreadsheet_error(at, line_end(at, end)) ? at + 1 : NULL;
}

static void make_comment(struct row *row, const char *at, const char *end)
{
    row_clear(row);
    row->comment = true;
    row->source = (struct text){at, (size_t)(end - at)};
}

/* Returns false for a blank line, and for a row of empty cells. */
static bool read_line(struct scanner *scanner)
{
    struct row *const row = &scanner->row;
    const char *const start = scanner->next.at, *const end = scanner->end;
    const char *const comment = comment_in(start, end, scanner->separator);
    const char *const stop =
        comment ? line_end(start, end) : row_split(row, start, end, scanner->separator);
    if (comment)
        make_comment(row, comment, stop);
    bool quoted = false;
    for (uint32_t column = 0; column < row->count; column++)
        quoted |= row->cells[column].quoted;
    scanner->next.lines_before += quoted ? count_line_breaks(start, stop) : 0;
    scanner->next.at = skip_line_break(stop, end);
    /* A line of two quotes is how a missing value is saved in a table of one column. */
    return comment || row->numbers + row->texts > 0 || row->too_wide || (quoted && row->count == 1);
}

/* Returns false for a blank string. */
static bool read_element(struct scanner *scanner)
{
    struct row *const row = &scanner->row;
    const char *const at = scanner->next.at;
    const char *const next = json_next_row(&scanner->json, at, scanner->separator, row);
    scanner->next.at = next ? next : scanner->end;
    if (!next || row->source.bytes == at)
        return next != NULL;
    const char *const end = row->source.bytes + row->source.length;
    const char *const comment = comment_in(row->source.bytes, end, scanner->separator);
    if (comment)
        make_comment(row, comment, end);
    return comment || row->numbers + row->texts > 0;
}

bool scanner_next(struct scanner *scanner)
{
    struct row *const row = &scanner->row;
    struct error *const failure = &scanner->failure;
    scanner->before = scanner->next;
    for (row->after_blank = false;; row->after_blank = true) {
        if (scanner->next.at >= scanner->stop || failure->code != ERROR_NONE ||
            !cancel_check(scanner->resources->cancel, failure))
            return false;
        row->line = ++scanner->next.lines_before;
        if (scanner->is_json ? read_element(scanner) : read_line(scanner))
            break;
    }
    row->after_blank |= scanner->is_json && !row->comment && row->numbers + row->texts == 0;

    if (row->too_wide)
        return fail(failure, ERROR_TOO_LARGE, "line %u has more than the limit of %d cells.",
                    row->line, ROW_MAX_CELLS);
    /* This allows a comment beside every row of data. */
    if (++scanner->rows_seen > 2 * scanner->max_rows + 1000)
        return fail_too_many_rows(failure, scanner->max_rows);
    return failure->code == ERROR_NONE;
}

bool scanner_is_at_prose(const struct scanner *scanner)
{
    const struct row *const row = &scanner->row;
    const enum cell_kind first = row_cell(row, 0)->kind, second = row_cell(row, 1)->kind;
    if (scanner->separator != ' ' || (first == CELL_NUMBER && second == CELL_NUMBER))
        return false;
    /* "50 mm 2" is a title, unless all the data is like that. */
    const struct text month = first == CELL_NUMBER ? row_cell(row, 1)->text : TEXT_OF("");
    return row->texts > row->numbers ||
           (second == CELL_TEXT && row->count > 2 &&
            (scanner->has_bare_row ||
             is_one_of(month.bytes, month.bytes + MIN(month.length, 3),
                       "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|")));
}

bool fail_too_many_rows(struct error *error, uint32_t max_rows)
{
    return fail(error, ERROR_TOO_LARGE, "it has more than the limit of %u rows. Thin it out.",
                max_rows);
}
