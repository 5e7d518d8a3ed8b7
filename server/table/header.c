#include "table/header.h"

#include <string.h>

#include "table/names.h"

#define CAPITALS "ABCDEFGHIJKLMNOPQRSTUVWXYZ"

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

/* Cuts a row above the data into names, and says whether it has any. */
static bool read_names(const struct sheet *sheet, const struct row *row, struct row *names,
                       struct header_line *line)
{
    char separator = sheet->csv.separator;
    *names = *row;
    if (row->is_comment || separator == ' ')
        separator = cut_to_fit(sheet, names);
    else
        row_split(names, row->start.at, sheet->csv.end, separator);
    *line = (struct header_line){row->next, .is_comment = row->is_comment,
                                 .is_in_words = row->is_comment && separator == AT_WORDS,
                                 .has_own_separator = separator > ' ' &&
                                                      separator != sheet->csv.separator &&
                                                      row->is_comment};
    return separator != '\0' && has_names(sheet, names, row->is_comment);
}

/* Such as "centre,1" or, in a table of one column, "about 1". Under a line of names that is data,
 * and elsewhere it is a detail or a header itself. A point's id may be any text. */
static bool has_number_beside_text(const struct sheet *sheet, const struct row *row)
{
    const struct text label = row_cell(row, sheet->columns->first_numeric)->text;
    if (row->is_prose || ((!sheet->is_points || row->numbers < 2) &&
                          (is_radius_name(label) || memchr(label.bytes, ':', label.length) ||
                           memchr(label.bytes, '=', label.length))))
        return false;
    if (sheet->columns->numeric_count > 1)
        return row->count >= sheet->columns->width && row->numbers > 0;
    const char *const space = memchr(label.bytes, ' ', label.length);
    return !row->follows_blank &&
           (row->numbers > 0 || (space && cell_read(space, text_end(label)).kind == CELL_NUMBER));
}

/* The data starts at the first typical row, or at the rows just above it that are more data.
 * Returns how many of the rows above that it has put in `above`, the nearest first. */
static uint32_t find_data(struct sheet *sheet, struct row above[MAX_ROWS_ABOVE])
{
    uint32_t count = 0;
    struct text name = {0};    /* over the first numbers, in a line of names above this row */
    bool may_be_title = false; /* the row before is none of the data if a blank line follows it */
    for (struct row row = csv_rows(&sheet->csv, sheet->csv.start, sheet->csv.end);
         row_next(&row);) {
        if (may_be_title && row.follows_blank)
            sheet->data.at = NULL;
        if (row.start.at >= sheet->first.start.at)
            break;
        const bool continues = sheet_continues_data(sheet, &row);
        may_be_title = row.is_prose || (!continues && !is_radius_name(name) && row.numbers < 2);
        if (continues || (name.length > 0 && has_number_beside_text(sheet, &row))) {
            sheet->data = sheet->data.at != NULL ? sheet->data : row.start;
        } else if (!row.is_comment || sheet->data.at == NULL) {
            sheet->data.at = NULL;
            count = MIN(count + 1, MAX_ROWS_ABOVE);
            memmove(above + 1, above, (count - 1) * sizeof row);
            above[0] = row;
            struct row names;
            name = row.follows_blank && !row.is_comment ? TEXT_OF("") : name;
            if (read_names(sheet, &row, &names, &(struct header_line){0}) && names.numbers == 0 &&
                names.count <= sheet->cell_count && names.count >= sheet->columns->width)
                name = row_cell(&names, sheet->columns->first_numeric)->text;
        }
        may_be_title &= !row.is_comment;
    }
    sheet->data = sheet->data.at != NULL ? sheet->data : sheet->first.start;
    return count;
}

/* SExtractor has a comment for each column, such as "#   2 X_IMAGE  Position along x". A column
 * that holds several values takes several numbers. */
static bool read_numbered_names(const struct sheet *sheet, struct row *names)
{
    const uint32_t most = MAX(sheet->cell_count, sheet->first.count > 0 ? 0 : sheet->csv.capacity);
    *names = csv_rows(&sheet->csv, sheet->csv.start, sheet->data.at);
    for (struct row row = *names; row_next(&row);) {
        struct cell words[2];
        struct row comment = {words, 2};
        row_split(&comment, row.text.bytes, text_end(row.text), ' ');
        const struct text name = row_cell(&comment, 1)->text;
        const double number = row_cell(&comment, 0)->value;
        if (!row.is_comment || number < names->count + 1 || number > (names->count ? most : 1) ||
            name.length == 0 ||
            skip_any(name.bytes, text_end(name), CAPITALS DIGITS "_") < text_end(name))
            return false;
        names->text =
            text_between(names->count > 0 ? names->text.bytes : name.bytes, text_end(name));
        while (names->count < MAX((uint32_t)number, sheet->cell_count))
            names->cells[names->count++] = (struct cell){{name.bytes, 0}};
        names->count = (uint32_t)number;
        names->cells[names->count - 1].text = name;
        names->texts++;
    }
    names->count = MAX(names->count, sheet->cell_count);
    return names->texts > 1;
}

bool header_read(struct sheet *sheet, struct error *error)
{
    struct row above[MAX_ROWS_ABOVE], names = csv_rows(&sheet->csv, sheet->csv.start, NULL);
    if (sheet->keys.length > 0) {
        row_split(&names, sheet->keys.bytes, text_end(sheet->keys), '\t');
        sheet->data = sheet->csv.start;
        return add_line(sheet, &names, (struct header_line){sheet->data}, error);
    }
    const uint32_t count = find_data(sheet, above);
    if (read_numbered_names(sheet, &names))
        return add_line(sheet, &names, (struct header_line){sheet->data}, error);
    /* Going up, a blank line or a remark above a header parts it from the titles. */
    bool has_header = false;
    for (uint32_t i = 0; i < count && sheet->header_count < MAX_HEADER_LINES; i++) {
        struct header_line line;
        const bool is_named = read_names(sheet, &above[i], &names, &line);
        if (has_header && line.is_comment && (!is_named || line.is_in_words))
            break;
        if (is_named && !add_line(sheet, &names, line, error))
            return false;
        has_header |= is_named && !line.is_comment && above[i].numbers == 0;
        if (sheet->header_count > 0 && above[i].follows_blank)
            break;
    }
    return true;
}
