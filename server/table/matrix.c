/* Tells a file's data from the titles above it, and finds its columns of numbers. */
#include "table/matrix.h"

#include <string.h>

enum { MAX_ROWS_ABOVE = 16 };

/* The rows that show the data's shape start with a number, which "Exposure,10" and "Total,5" do
 * not. Returns 0 for that, or how many numbers to expect of rows that all start with a label. */
static uint32_t numbers_after_label(struct scanner *scanner)
{
    const struct row *const row = &scanner->row;
    uint32_t leading = 0, labelled_pairs = 0;
    for (scanner_seek(scanner, scanner->start, scanner->sample_end); scanner_next(scanner);) {
        if (scanner_is_at_prose(scanner))
            continue;
        if (row->leads_with_number && row->numbers >= 2)
            return 0;
        leading += row->leads_with_number;
        labelled_pairs += row->numbers >= 2;
    }
    return labelled_pairs > leading ? 2 : leading == 0;
}

bool matrix_is_at_typical_row(const struct matrix *matrix)
{
    const struct row *const row = &matrix->scanner.row;
    return (matrix->after_label ? row->numbers >= matrix->after_label : row->leads_with_number) &&
           !scanner_is_at_prose(&matrix->scanner);
}

bool matrix_is_at_more_data(const struct matrix *matrix)
{
    const struct row *const row = &matrix->scanner.row;
    if (row_cell(row, matrix->first_numeric)->kind == CELL_NUMBER || row->numbers + row->texts == 0)
        return true;
    bool has_number = false;
    for (uint32_t column = 0; column < MIN(row->count, matrix->width); column++) {
        const enum cell_kind kind =
            matrix->columns[column].numbers ? row->cells[column].kind : CELL_EMPTY;
        if (kind >= CELL_TEXT)
            return false;
        has_number |= kind == CELL_NUMBER;
    }
    return has_number;
}

static bool widen(struct matrix *matrix, const struct row *row)
{
    if (row->count <= matrix->column_count)
        return true;
    struct column *const columns =
        arena_realloc(row->arena, matrix->columns, row->count, sizeof *columns, row->failure);
    if (!columns)
        return false;
    while (matrix->column_count < row->count)
        columns[matrix->column_count++] = (struct column){.top.text = {"", 0}};
    matrix->columns = columns;
    return true;
}

static void note_cell(struct matrix *matrix, uint32_t index, const struct cell *cell)
{
    struct column *const column = &matrix->columns[index];
    column->texts += cell->kind >= CELL_TEXT;
    if (cell->kind > CELL_TEXT && column->top.kind <= CELL_TEXT && column->numbers == 0) {
        column->top = *cell;
        column->top_line = matrix->scanner.row.line;
    }
    if (cell->kind != CELL_NUMBER)
        return;
    column->falls |= column->numbers > 0 && cell->value <= column->last;
    column->skips |= column->numbers > 0 && cell->value != column->last + 1;
    column->last = cell->value;
    matrix->numeric_count += column->numbers++ == 0;
    matrix->first_numeric = MIN(matrix->first_numeric, index);
    if (index >= matrix->width) {
        matrix->width = index + 1;
        matrix->widest_line = matrix->scanner.row.line;
    }
}

/* pandas heads its index with nothing, and unnamed columns with numbers: ",0,1". Among points, any
 * other such row is the first of them, and lacks its x. */
static bool is_at_pandas_header(struct matrix *matrix)
{
    struct scanner *const scanner = &matrix->scanner;
    const struct position here = scanner->before;
    if (scanner->rows_seen > 1 || row_cell(&scanner->row, 0)->kind != CELL_EMPTY ||
        scanner->json.keys.count > 0 ||
        (matrix->is_points && scanner->row.texts == 0 &&
         (scanner->is_json || row_cell(&scanner->row, 1)->value != 0)))
        return false;
    const bool indexed = scanner_next(scanner) && row_cell(&scanner->row, 0)->kind == CELL_NUMBER;
    scanner_seek(scanner, here, scanner->stop);
    return scanner_next(scanner) && indexed;
}

/* Notes the typical rows of the sample, and sets `top` to the first of them. */
static void survey(struct matrix *matrix)
{
    struct scanner *const scanner = &matrix->scanner;
    const struct row *const row = &scanner->row;
    uint32_t top_numbers = 0;
    for (scanner_seek(scanner, scanner->start, scanner->sample_end); scanner_next(scanner);) {
        if (!matrix_is_at_typical_row(matrix) || is_at_pandas_header(matrix) || !widen(matrix, row))
            continue;
        /* A lone number above the first pair, such as a year, may be a title. */
        if (top_numbers < MIN(row->numbers, 2)) {
            top_numbers = row->numbers;
            matrix->top = scanner->before;
            matrix->top_line = row->line;
            for (uint32_t column = 0; column < row->count; column++)
                matrix->columns[column].top = row->cells[column];
        }
        for (uint32_t column = 0; column < row->count; column++)
            note_cell(matrix, column, &row->cells[column]);
        if (row->numbers >= 2)
            matrix->expected_cells = MIN(matrix->expected_cells, row->count);
    }
}

/* Moves `top` up over the rows that belong to the data, and looks for names in those above. */
static void find_header(struct matrix *matrix)
{
    struct scanner *const scanner = &matrix->scanner;
    const struct row *const row = &scanner->row;
    struct position above[MAX_ROWS_ABOVE] = {0}, first = {0};
    uint32_t count = 0;
    bool after_prose = false;
    for (scanner_seek(scanner, scanner->start, scanner->end); scanner_next(scanner);) {
        if (after_prose && row->after_blank)
            first.at = NULL;
        if (scanner->before.at == matrix->top.at)
            break;
        after_prose = scanner_is_at_prose(scanner);
        if (!row->comment && matrix_is_at_more_data(matrix) && !is_at_pandas_header(matrix)) {
            first = first.at ? first : scanner->before;
        } else if (!row->comment || !first.at) {
            first.at = NULL;
            memmove(above + 1, above, sizeof above - sizeof *above);
            above[0] = scanner->before;
            count = MIN(count + 1, MAX_ROWS_ABOVE);
        }
    }
    matrix->top = first.at ? first : matrix->top;
    matrix_find_headings(matrix, above, count);
}

bool matrix_open(struct matrix *matrix, struct text text, uint32_t max_rows, bool is_points,
                 const struct resources *resources, struct error *error)
{
    struct scanner *const scanner = &matrix->scanner;
    *matrix = (struct matrix){
        .is_points = is_points, .first_numeric = UINT32_MAX, .expected_cells = UINT32_MAX};
    scanner_open(scanner, text, max_rows, resources);
    scanner_find_separator(scanner);
    matrix->separator = scanner->separator;
    if (scanner->separator == ',' && !is_points && scanner->start.lines_before == 0)
        scanner_find_decimal_commas(scanner);

    matrix->after_label = numbers_after_label(scanner);
    matrix->top.at = scanner->end;
    survey(matrix);
    find_header(matrix);
    for (uint32_t i = 0; i < matrix->heading_count; i++)
        matrix->expected_cells = MAX(i > 0 ? matrix->expected_cells : 0,
                                     matrix->headings[i].names.count + matrix->headings[i].shift);
    *error = scanner->failure;
    return error->code == ERROR_NONE;
}

bool matrix_name_error(struct error *error, const char *parameter, enum error_code code)
{
    const uint32_t line = error->line;
    if (error->parameter[0] != '\0' ||
        (line == 0 && error->code != ERROR_BAD_TABLE && error->code != ERROR_TOO_LARGE))
        return false;
    if (error->code != ERROR_BAD_TABLE && (line == 0 || code == ERROR_BAD_TABLE))
        code = error->code;
    if (line > 0)
        fail(error, code, "%s, line %u: %s", parameter, line, error->detail);
    else
        fail(error, code, "%s: %s", parameter, error->detail);
    error->line = line;
    return error_set_parameter(error, parameter);
}
