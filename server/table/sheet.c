#include "table/sheet.h"

#include <string.h>

#include "table/json_lines.h"
#include "table/separator.h"

bool sheet_is_typical(const struct sheet *sheet, const struct row *row)
{
    return !row->is_prose && row->start.at != sheet->pandas_header &&
           (sheet->numbers_after_label > 0
                ? row->numbers > 0 && row->numbers + row->malformed >= sheet->numbers_after_label
                : row->leads_with_number);
}

bool sheet_continues_data(const struct sheet *sheet, const struct row *row)
{
    const struct columns *const columns = sheet->columns;
    if (row->is_comment || row->start.at == sheet->pandas_header)
        return false;
    const enum cell_kind lead = row_cell(row, columns->first_numeric)->kind;
    if (lead == CELL_NUMBER || (lead > CELL_TEXT && sheet->is_points && columns->width > 0) ||
        row_cell(row, 0)->kind == CELL_UNSPLIT || row->numbers + row->texts == 0)
        return true;
    bool has_number = false, has_malformed = false;
    for (uint32_t i = 0; i < row->count; i++) {
        if (columns->width > 0 && (i >= columns->width || !columns->list.items[i].figures.numbers))
            continue;
        if (row->cells[i].kind == CELL_TEXT)
            return false;
        has_number |= row->cells[i].kind == CELL_NUMBER;
        has_malformed |= row->cells[i].kind > CELL_TEXT;
    }
    /* Programs fill a table's unused rows with "--" or NaN. */
    return has_number || (has_malformed && (columns->numeric_count <= 1 || sheet->is_points));
}

/* Whether the cell and the next could be one number that a bare comma has cut in two. With no
 * header to say how many cells a row has, only a thousands mark is suspected. */
static bool is_cut_number(const struct cell *cell, bool has_header)
{
    const char *const end = text_end(cell->text), *const next = cell[1].text.bytes;
    const char *const digits = skip_any(cell->text.bytes, end, "-");
    const ptrdiff_t after = skip_any(next, text_end(cell[1].text), DIGITS) - next;
    if (digits == end || skip_any(digits, end, DIGITS) != end || cell[1].kind != CELL_NUMBER)
        return false;
    return has_header ? after > 0 : end - digits <= 3 && *digits != '0' && after == 3;
}

bool sheet_check_layout(const struct sheet *sheet, const struct row *row, struct error *error)
{
    const struct input *const input = &sheet->input;
    const struct cell *const first = row_cell(row, 0);
    const uint32_t line = row->start.line, width = sheet->columns->width;
    /* Among cells that semicolons separate, a bare "2,3" may be a radius and its value. */
    if (row->count == 1 && (first->kind == CELL_UNSPLIT ||
                            (first->kind == CELL_NUMBER && sheet->columns->numeric_count > 1 &&
                             skip_any(first->text.bytes, text_end(first->text), DIGITS "+-.eE%") <
                                 text_end(first->text))))
        return fail_on_cell(error, input, line, 0, &(struct cell){first->text, 0, CELL_UNSPLIT});
    if (row->is_prose && width == 1 && first->kind == CELL_NUMBER)
        return fail_on_line(error, input, line,
                            "\"%.*s\" could be a value or a remark. Start remarks with \"# \".",
                            SHOWN(row->text));
    if (sheet->csv.separator == ' ' && ((row->count < width && width > 2 && row->numbers > 0) ||
                                        row_cell(row, sheet->cell_count)->kind == CELL_NUMBER))
        return fail_on_line(error, input, line,
                            "it has %u cells where others have %u, and spaces do not show which is "
                            "missing. Fill the rows, or separate the cells with commas or tabs.",
                            row->count, width);
    if (sheet->csv.separator != ',' || row_cell(row, sheet->expected_cells)->kind != CELL_NUMBER)
        return true;
    for (const struct cell *cell = row->cells + row->count - 1; cell > row->cells; cell--)
        if (is_cut_number(cell - 1, sheet->header_count > 0))
            return fail_on_line(
                error, input, line,
                "it has %u cells where %u are expected, so the comma in \"%.*s,%.*s\" could be a "
                "thousands mark or a decimal comma. Write numbers without commas, or give every "
                "column a name.",
                row->count, sheet->expected_cells, SHOWN(cell[-1].text), SHOWN(cell->text));
    return true;
}

bool sheet_make_room(struct sheet *sheet, const struct row *row, struct error *error)
{
    if (row->is_too_wide)
        return fail_too_large_at(error, &sheet->input, NULL,
                                 "line %u has more than the limit of %d cells.", row->start.line,
                                 ROW_MAX_CELLS);
    return columns_widen(sheet->columns, row->count, sheet->resources->arena, error);
}

bool check_line_breaks(const struct input *input, struct error *error)
{
    const struct text text = text_trimmed(input->text);
    if (line_end(text.bytes, text_end(text)) < text_end(text))
        return true;
    const bool is_powershell = memmem(text.bytes, text.length, "`n", 2);
    return !(is_powershell || memmem(text.bytes, text.length, "\\n", 2)) ||
           fail_on_line(error, input, 1,
                        "%s is typed out where a line break was meant. Use %s, or %%0A in a URL.",
                        is_powershell ? "`n" : "\\n",
                        is_powershell ? "double quotes in PowerShell" : "printf in a shell");
}

static bool open_text(struct sheet *sheet, struct error *error)
{
    const struct input *const input = &sheet->input;
    const char *const nul = memchr(input->text.bytes, '\0', input->text.length);
    if (nul != NULL)
        return fail_at(error, input, nul,
                       "it holds a NUL byte, so this is a workbook or another binary file, or "
                       "UTF-16 without a byte-order mark. Save it as CSV.");
    const struct input json = {input->name, input->code, json_rows_in(input->text)};
    const uint32_t capacity = (uint32_t)MIN(input->text.length + 1, ROW_MAX_CELLS);
    struct json_lines lines = {input->text};
    if (!(json.text.length > 0 ? json_to_lines(&json, sheet->resources, &lines, error)
                               : check_line_breaks(input, error)))
        return false;
    if (json.text.length > 0)
        input_replace(&sheet->input, (char *)lines.rows.bytes, lines.rows.length,
                      sheet->resources->arena);
    sheet->keys = lines.keys;
    sheet->csv = (struct csv){
        .start = {lines.rows.bytes, 1},
        .end = text_end(lines.rows),
        .is_json = json.text.length > 0,
        .capacity = capacity,
        .cells = arena_alloc(sheet->resources->arena, capacity, sizeof(struct cell), error),
        .cancel = sheet->resources->cancel,
    };
    return sheet->csv.cells != NULL;
}

/* The rows that show the data's shape start with a number, which "Exposure,10" and "Total,5" do
 * not. Returns 0 for that, or how many numbers to expect of rows that all start with a label. */
static uint32_t count_numbers_after_label(const struct csv *csv, const char *sample_end)
{
    uint32_t leading = 0, labelled_pairs = 0;
    for (struct row row = csv_rows(csv, csv->start, sample_end); row_next(&row);) {
        if (row.is_prose)
            continue;
        if (row.leads_with_number && row.numbers >= 2)
            return 0;
        leading += row.leads_with_number;
        labelled_pairs += row.numbers >= 2;
    }
    return labelled_pairs > leading ? 2 : leading == 0;
}

/* pandas heads its index with nothing, and unnamed columns with numbers: ",0,1". Among points, any
 * other row of numbers like that is the first point, and lacks its x. */
static const char *find_pandas_header(const struct sheet *sheet)
{
    struct row row = csv_rows(&sheet->csv, sheet->csv.start, sheet->csv.end);
    if (!row_next(&row) || row_cell(&row, 0)->kind != CELL_EMPTY || sheet->keys.length > 0 ||
        (sheet->is_points && row.texts == 0 && (sheet->csv.is_json || row_cell(&row, 1)->value)))
        return NULL;
    const char *const start = row.start.at;
    return row_next(&row) && row_cell(&row, 0)->kind == CELL_NUMBER ? start : NULL;
}

static bool survey_row(struct sheet *sheet, const struct row *row, struct error *error)
{
    if (!sheet_make_room(sheet, row, error))
        return false;
    /* A lone number above the first pair, such as a year, may be a title. */
    if (sheet->first.numbers + sheet->first.malformed < MIN(row->numbers + row->malformed, 2)) {
        struct cell *const cells = arena_realloc(sheet->resources->arena, sheet->first.cells,
                                                 row->count, sizeof *cells, error);
        if (cells == NULL)
            return false;
        sheet->first = *row;
        sheet->first.cells = memcpy(cells, row->cells, row->count * sizeof *cells);
    }
    for (uint32_t i = 0; i < row->count; i++) {
        struct column *const column = &sheet->columns->list.items[i];
        if (row->cells[i].kind == CELL_NUMBER)
            figures_add(&column->figures, row->cells[i].value, 0);
        column->labels_vary |= !text_equals(row->cells[i].text, row_cell(&sheet->first, i)->text);
    }
    if (row->numbers >= 2)
        sheet->expected_cells = MIN(sheet->expected_cells, row->count);
    return true;
}

bool sheet_open(struct sheet *sheet, struct error *error)
{
    struct csv *const csv = &sheet->csv;
    const char *sample_end;
    if (!open_text(sheet, error) || !separator_find(csv, &sheet->input, &sample_end, error))
        return false;
    sheet->columns->separator = csv->separator;
    const bool is_declared = csv->start.line > 1;
    if (csv->separator == ',' && !is_declared && !sheet->is_points &&
        !separator_allow_decimal_commas(csv, &sheet->input, error))
        return false;

    sheet->numbers_after_label = count_numbers_after_label(csv, sample_end);
    sheet->pandas_header = find_pandas_header(sheet);
    sheet->expected_cells = UINT32_MAX;
    struct row row = csv_rows(csv, csv->start, sample_end);
    while (row_next(&row))
        if ((row.is_too_wide || sheet_is_typical(sheet, &row)) && !survey_row(sheet, &row, error))
            return false;
    if (sheet->first.count == 0)
        sheet->first.start = row.next;
    sheet->cell_count = sheet->columns->list.count;
    columns_count_numeric(sheet->columns);
    return cancel_check(csv->cancel, error);
}

void sheet_close(struct sheet *sheet)
{
    struct arena *const arena = sheet->resources->arena;
    arena_free(arena, sheet->first.cells);
    arena_free(arena, sheet->csv.cells);
    arena_free(arena, sheet->input.converted);
    arena_free(arena, sheet->columns->lines);
    sheet->columns->lines = NULL;
}
