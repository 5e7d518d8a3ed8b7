#include "table/header.h"

#include <string.h>

#include "table/names.h"

enum { MAX_ROWS_ABOVE = 16 };

/* R and pandas leave out the name of their first column, which holds labels or row numbers. Those
 * must not be mistaken for radii 0, 1, 2 under a header that lacks its last name. */
static bool omits_first_name(const struct sheet *sheet, const struct row *names)
{
    if (names->count + 1 != sheet->columns->width || names->count == 0)
        return false;
    const struct column *const columns = sheet->columns->list.items;
    const struct column_figures *const first = &columns->figures;
    if (sheet->first.cells->is_quoted || first->numbers == 0)
        return sheet->first.cells->kind != CELL_EMPTY;
    const bool has_radii_first = names->count > 1 && is_radius_name(names->cells->text);
    return !first->skips && first->numbers > 1 && (first->first == 0 || first->first == 1) &&
           sheet->expected_cells > names->count && !(has_radii_first && columns[1].figures.falls);
}

/* Cuts a comment, or a line between spaces, so that it has a name for each column. Returns the
 * separator that does so, or 0. */
static char cut_to_fit(const struct sheet *sheet, struct row *names)
{
    static const char separators[] = {',', ';', '|', AT_WIDE_GAPS, AT_WORDS};
    const struct text line = names->text;
    for (size_t i = 0; i < COUNT_OF(separators); i++) {
        row_split(names, line.bytes, text_end(line), separators[i]);
        if (names->count == sheet->columns->width || names->count == sheet->cell_count ||
            (names->count > 1 && (sheet->columns->width == 0 || omits_first_name(sheet, names))))
            return separators[i];
    }
    return '\0';
}

static bool ends_in_colon(const struct cell *cell)
{
    return cell->text.length > 0 && text_end(cell->text)[-1] == ':';
}

/* A spreadsheet pads a title with empty cells, and a detail looks like "Sorted by:,radius". */
static bool has_names(const struct sheet *sheet, const struct row *names, bool is_comment)
{
    const uint32_t last = sheet->columns->width - 1 - omits_first_name(sheet, names);
    const bool is_title = names->numbers + names->texts <= 1 && !row_cell(names, last)->text.length;
    const bool is_detail =
        ends_in_colon(row_cell(names, 0)) && !ends_in_colon(row_cell(names, names->count - 1));
    return !is_title && !is_detail && !row_is_rule(names) &&
           names->count >= MIN(sheet->columns->numeric_count, 2) &&
           !(is_comment && names->texts == 0);
}

/* A line with too few names gives none, since there is no telling which column each is over. */
static bool add_line(struct sheet *sheet, const struct row *names, struct header_line line,
                     struct error *error)
{
    const uint32_t index = sheet->header_count++;
    const uint32_t shift = sheet->keys.length == 0 && omits_first_name(sheet, names);
    struct columns *const columns = sheet->columns;
    line.cell_count = names->count + shift;
    line.name_count = line.cell_count >= sheet->columns->width ? names->numbers + names->texts : 0;
    sheet->header[index] = line;
    sheet->expected_cells = MAX(index > 0 ? sheet->expected_cells : 0, line.cell_count);
    if (line.name_count == 0)
        return true;
    /* Of lines that are equally full, the upper has the names and the lower their units. */
    if (line.name_count >= sheet->header[columns->name_line].name_count)
        columns->name_line = index;

    char *const copy = arena_alloc(sheet->resources->arena, names->text.length, 1, error);
    if (copy == NULL || !columns_widen(columns, line.cell_count, sheet->resources->arena, error))
        return false;
    memcpy(copy, names->text.bytes, names->text.length);
    for (uint32_t i = 0; i < names->count; i++) {
        const struct text name = names->cells[i].text;
        const size_t hash = text_starts_with(name, "#");
        columns->list.items[i + shift].names[index] =
            (struct text){copy + (name.bytes - names->text.bytes) + hash, name.length - hash};
    }
    return true;
}

/* Such as "centre,1" or, in a table of one column, "about 1". */
static bool has_number_beside_text(const struct sheet *sheet, const struct row *row)
{
    const struct text label = row_cell(row, sheet->columns->first_numeric)->text;
    if (is_radius_name(label) || memchr(label.bytes, ':', label.length) ||
        memchr(label.bytes, '=', label.length) || row->is_prose || sheet->columns->width == 0)
        return false;
    if (sheet->columns->numeric_count > 1)
        return row->count >= sheet->columns->width && row->numbers > 0;
    const char *const space = memchr(label.bytes, ' ', label.length);
    return !row->follows_blank &&
           (row->numbers > 0 || (space && cell_read(space, text_end(label)).kind == CELL_NUMBER));
}

/* The rows above the data, the nearest first. */
struct rows_above {
    struct row rows[MAX_ROWS_ABOVE];
    uint32_t count;
    bool precede_blank;

    /* The last that is no comment, if it has a number beside this text. That is damaged data under
     * a header, and otherwise a detail or a header itself. */
    struct cell suspect;
    uint32_t suspect_line;
};

/* The data starts at the first typical row, or at the rows just above it that are more data. */
static void find_data(struct sheet *sheet, struct rows_above *above)
{
    bool follows_prose = false;
    for (struct row row = csv_rows(&sheet->csv, sheet->csv.start, sheet->csv.end); row_next(&row);
         follows_prose = row.is_prose) {
        if (follows_prose && row.follows_blank)
            sheet->data.at = NULL;
        if (sheet->data.at == NULL)
            above->precede_blank = row.follows_blank;
        if (row.start.at >= sheet->first.start.at)
            break;
        if (sheet_continues_data(sheet, &row)) {
            sheet->data = sheet->data.at != NULL ? sheet->data : row.start;
        } else if (!row.is_comment || sheet->data.at == NULL) {
            sheet->data.at = NULL;
            above->count = MIN(above->count + 1, MAX_ROWS_ABOVE);
            memmove(above->rows + 1, above->rows, (above->count - 1) * sizeof row);
            above->rows[0] = row;
            if (!row.is_comment) {
                above->suspect = *row_cell(&row, sheet->columns->first_numeric);
                above->suspect_line = has_number_beside_text(sheet, &row) ? row.start.line : 0;
            }
        }
    }
    sheet->data = sheet->data.at != NULL ? sheet->data : sheet->first.start;
}

/* A blank line below the suspect row makes it a detail, unless the header names a radius. */
static bool check_suspect(const struct sheet *sheet, const struct rows_above *above,
                          const struct row *names, struct error *error)
{
    if (names->start.line >= above->suspect_line || names->numbers > 0 ||
        names->count > sheet->cell_count)
        return true;
    const uint32_t column = sheet->columns->first_numeric;
    const struct text name = sheet->columns->list.items[column].names[sheet->header_count - 1];
    return name.length == 0 || (above->precede_blank && !is_radius_name(name)) ||
           fail_on_cell(error, &sheet->input, above->suspect_line, column, &above->suspect);
}

bool header_read(struct sheet *sheet, struct error *error)
{
    if (sheet->keys.length > 0) {
        struct row keys = csv_rows(&sheet->csv, sheet->csv.start, NULL);
        row_split(&keys, sheet->keys.bytes, text_end(sheet->keys), '\t');
        sheet->data = sheet->csv.start;
        return add_line(sheet, &keys, (struct header_line){sheet->data}, error);
    }
    struct rows_above above = {0};
    find_data(sheet, &above);
    /* Going up, a blank line or a remark above a header parts it from the titles. */
    bool has_header = false;
    for (uint32_t i = 0; i < above.count && sheet->header_count < MAX_HEADER_LINES; i++) {
        const struct row *const row = &above.rows[i];
        struct row names = *row;
        char separator = sheet->csv.separator;
        if (row->is_comment || separator == ' ')
            separator = cut_to_fit(sheet, &names);
        else
            row_split(&names, row->start.at, sheet->csv.end, separator);
        const struct header_line line = {row->next, .is_comment = row->is_comment,
                                         .is_in_words = row->is_comment && separator == AT_WORDS};
        const bool is_named = separator != '\0' && has_names(sheet, &names, row->is_comment);
        if (has_header && row->is_comment && (!is_named || line.is_in_words))
            break;
        if (is_named &&
            !(add_line(sheet, &names, line, error) && check_suspect(sheet, &above, &names, error)))
            return false;
        has_header |= is_named && !row->is_comment && row->numbers == 0;
        if (sheet->header_count > 0 && row->follows_blank)
            break;
    }
    return true;
}
