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

/* Without the blanks and the few comments, such as a code fence, that may stand round an array. */
static struct text without_outer_comments(struct text text)
{
    enum { MOST_LINES = 64 };
    text = text_trimmed(text);
    for (int i = 0; i < MOST_LINES && text.length > 0; i++) {
        const char *at = text.bytes, *end = at + text.length;
        const char *const first_end = line_end(at, end);
        const char *const last = *at == '[' ? memrchr(at, '\n', text.length) : NULL;
        if (comment_marker_length(at, first_end) > 0)
            at = first_end;
        else if (last && comment_marker_length(last + 1, end) > 0)
            end = last;
        else
            break;
        text = text_trimmed((struct text){at, (size_t)(end - at)});
    }
    return text;
}

void scanner_open(struct scanner *scanner, struct text text, uint32_t max_rows,
                  const struct resources *resources)
{
    struct error *const failure = &scanner->failure;
    *scanner = (struct scanner){.resources = resources,
                                .max_rows = max_rows,
                                .row = {.arena = resources->arena, .failure = failure}};
    scanner->json.keys = scanner->row;
    text = text_as_utf8(text, resources->arena, failure);
    scanner->json.text = without_outer_comments(text);
    scanner->is_json = is_json_array(scanner->json.text);
    text = scanner->is_json ? scanner->json.text : text;
    const struct text trimmed = text_trimmed(text);
    scanner->start.at = text.bytes;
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

/* Returns false for a blank line, and for a row of empty cells. */
static bool read_row(struct scanner *scanner)
{
    struct row *const row = &scanner->row;
    const char *const start = scanner->next.at, *const end = scanner->end;
    if (scanner->is_json) {
        const char *const next = json_next_row(&scanner->json, start, scanner->separator, row);
        scanner->next.at = next ? next : end;
        row->after_blank |= row->numbers + row->texts == 0 && !row->comment;
        return next &&
               (row->source.bytes == start || row->comment || row->numbers + row->texts > 0);
    }
    const char *const stop = row_split(row, start, end, scanner->separator);
    scanner->next.lines_before += row->quoted ? count_line_breaks(start, stop) : 0;
    scanner->next.at = skip_line_break(stop, end);
    /* A line of two quotes is how a missing value is saved in a table of one column. */
    return row->numbers + row->texts > 0 || row->comment || row->too_wide ||
           (row->quoted && row->count == 1);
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
        if (read_row(scanner))
            break;
    }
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
