/* Finds the lines that name a table's columns. */
#include "table/matrix.h"

/* R and pandas leave out the name of their first column, which holds labels or row numbers. Those
 * must not be mistaken for radii 0, 1, 2 under a header that lacks its last name. */
static bool has_row_names(const struct matrix *matrix, const struct row *names)
{
    const struct column *const first = matrix->columns;
    if (names->count + 1 != matrix->width || names->count == 0)
        return false;
    if (first->top.quoted || first->numbers == 0)
        return first->top.kind != CELL_EMPTY;
    const bool radii_first = names->count > 1 && is_radius_name(names->cells->text);
    return !first->skips && first->numbers > 1 &&
           (first->top.value == 0 || first->top.value == 1) &&
           matrix->expected_cells >= matrix->width && !(radii_first && first[1].falls);
}

/* Comments and lines that spaces separate are taken for names only if they have one a column. */
static bool cut_to_fit(const struct matrix *matrix, struct heading *heading, struct text line)
{
    struct row *const names = &heading->names;
    static const char separators[] = {',', ';', '|', AT_WIDE_GAPS, AT_WORDS};
    for (size_t i = 0; i < COUNT_OF(separators); i++) {
        row_split(names, line.bytes, line.bytes + line.length, separators[i]);
        heading->in_words = separators[i] == AT_WORDS && matrix->scanner.row.comment;
        if (names->count == matrix->width || names->count == matrix->column_count ||
            (names->count > 1 && (matrix->width == 0 || has_row_names(matrix, names))))
            return true;
    }
    return false;
}

static void copy_cells(struct row *copy, const struct row *row)
{
    row_clear(copy);
    for (uint32_t column = 0; column < row->count; column++)
        row_set(copy, column, &row->cells[column]);
}

static bool ends_in_colon(struct text text)
{
    return text.length > 0 && text.bytes[text.length - 1] == ':';
}

/* Returns false if the scanner's row is no heading. */
static bool read_heading(const struct matrix *matrix, struct heading *heading)
{
    const struct row *const row = &matrix->scanner.row;
    struct row *const names = &heading->names;
    heading->in_words = false;
    if (!row->comment && matrix->scanner.separator != ' ')
        copy_cells(names, row);
    else if (!cut_to_fit(matrix, heading, row->source))
        return false;
    names->line = row->line;
    names->comment = row->comment;
    heading->below = matrix->scanner.next;
    heading->shift = has_row_names(matrix, names);
    heading->aligned = names->count + heading->shift >= matrix->width;

    const bool detail = ends_in_colon(row_cell(names, 0)->text) &&
                        !ends_in_colon(row_cell(names, names->count - 1)->text);
    /* A spreadsheet pads a title with empty cells. */
    const bool spans =
        names->numbers + names->texts > 1 || heading_name(heading, matrix->width - 1).length > 0;
    return spans && !row_is_rule(row) && !detail && names->count >= MIN(matrix->numeric_count, 2) &&
           !(row->comment && names->texts == 0);
}

/* A blank line or a remark above a header parts it from the titles. */
void matrix_find_headings(struct matrix *matrix, const struct position *above, uint32_t count)
{
    struct scanner *const scanner = &matrix->scanner;
    const struct row *const row = &scanner->row;
    for (size_t i = 0; i < MATRIX_MAX_HEADINGS; i++)
        matrix->headings[i].names = (struct row){.arena = row->arena, .failure = row->failure};
    if (scanner->json.keys.count > 0) {
        /* Later records may bring more keys, and move them. */
        copy_cells(&matrix->headings->names, &scanner->json.keys);
        matrix->headings->aligned = true;
        matrix->headings->below = matrix->top = scanner->start;
        matrix->heading_count = 1;
        return;
    }
    bool has_header = false;
    for (uint32_t i = 0; i < count && matrix->heading_count < MATRIX_MAX_HEADINGS; i++) {
        scanner_seek(scanner, above[i], scanner->end);
        struct heading *const heading = &matrix->headings[matrix->heading_count];
        const bool named = scanner_next(scanner) && read_heading(matrix, heading);
        if (has_header && row->comment && (!named || heading->in_words))
            break;
        matrix->heading_count += named;
        has_header |= named && !row->comment && row->numbers == 0;
        if (matrix->heading_count > 0 && row->after_blank)
            break;
    }
}

struct text heading_name(const struct heading *heading, uint32_t column)
{
    const struct text name = row_cell(&heading->names, column - heading->shift)->text;
    const size_t hash = name.length > 0 && name.bytes[0] == '#';
    return (struct text){name.bytes + hash, name.length - hash};
}
