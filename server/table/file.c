/* Chooses the columns of radius and value, and reads them. */
#include "table/file.h"

#include <ctype.h>
#include <string.h>

#include "table/knots.h"

/* How well a column's name fits a radius. A capital R may as well be red or a reflectance. */
enum name { NAME_OTHER, NAME_POSITION, NAME_CAPITAL_R, NAME_R, NAME_RADIUS };

uint32_t table_column_count(struct text columns)
{
    uint32_t commas = 0;
    bool quoted = false;
    for (size_t i = 0; i < columns.length; i++) {
        quoted ^= columns.bytes[i] == '"';
        commas += !quoted && columns.bytes[i] == ',';
    }
    return MIN(MAX(commas, 1), TABLE_MAX_COLUMNS);
}

/* One column of numbers may be what is left of two, when the other is empty or unreadable. */
static bool check_lone_column(const struct matrix *matrix, struct error *error)
{
    const uint32_t lone = matrix->first_numeric;
    const struct column *const numbers = &matrix->columns[lone];
    for (const struct column *other = matrix->columns;
         other < matrix->columns + matrix->column_count; other++)
        if (other->top.kind > CELL_TEXT ||
            (other == numbers + 1 && other->texts >= numbers->numbers && !numbers->falls))
            return fail_at_line(error, MAX(matrix->top_line, other->top_line),
                                "\"%.*s\" is not a number. Write plain numbers, or give columns=%u "
                                "if that column alone holds the values at radius 0, 1, 2...",
                                SHOWN(other->top.text), lone + 1);

    for (const struct heading *h = matrix->headings; h < matrix->headings + matrix->heading_count;
         h++)
        for (uint32_t column = 0;
             column < h->names.count && h->names.texts > 1 && !h->names.comment; column++)
            if (is_radius_name(heading_name(h, column)))
                return fail_at_line(
                    error, h->names.line,
                    "the header names a radius, but only column %u has numbers. Fill "
                    "in both columns, or give columns=%u if it holds the values at "
                    "radius 0, 1, 2...",
                    lone + 1, lone + 1);
    return true;
}

static bool choose_all(struct matrix *matrix, struct error *error)
{
    char list[COLUMN_LIST_BYTES];
    const struct cell *const label = &matrix->columns->top;
    const uint32_t rows = matrix->columns[matrix->first_numeric].numbers;
    const bool across = matrix->numeric_count > 1 && rows <= 2 &&
                        (matrix->numeric_count > 2 || is_radius_name(label->text));
    if (label->kind == CELL_BRACKETED)
        return fail_at_line(
            error, matrix->top_line,
            "\"%.*s\" is not a number. Remove the brackets, or send just a JSON array.",
            SHOWN(label->text));
    if (matrix->numeric_count > 2 && matrix->separator == ',' && matrix->expected_cells == 2)
        return fail_at_line(
            error, matrix->widest_line,
            "it has more than two cells. If a comma is a thousands mark or a decimal comma, write "
            "the numbers without it. Otherwise choose with columns=R,V from %s.",
            matrix_list_columns(matrix, list));
    if (matrix->numeric_count > 2 || across)
        return fail(
            error, ERROR_BAD_TABLE,
            "it has %u columns of numbers: %s. Choose the radius and the value with "
            "columns=R,V, or values at radius 0, 1, 2... with columns=V, by number or by name.%s",
            matrix->numeric_count, matrix_list_columns(matrix, list),
            across ? " If the profile runs across the rows, transpose it first." : "");
    matrix->chosen[0] = matrix->first_numeric;
    matrix->chosen[1] = matrix->width - 1;
    matrix->chosen_count = matrix->numeric_count;
    matrix->is_all_chosen = true;
    return matrix->chosen_count == 2 || check_lone_column(matrix, error);
}

static enum name kind_of_name(struct text name)
{
    const char *const end = name.bytes + name.length;
    enum name kind = !is_radius_name(name)                                      ? NAME_OTHER
                     : name.length > 1 && isalpha((unsigned char)name.bytes[1]) ? NAME_RADIUS
                     : *name.bytes == 'r'                                       ? NAME_R
                                                                                : NAME_CAPITAL_R;
    if (name_matches(name, TEXT_OF("r"), MATCH_FIRST_WORDS) && kind == NAME_OTHER &&
        name.bytes[1] != '.')
        kind = NAME_CAPITAL_R;
    for (const char *word = name.bytes, *at = word; word < end; word = at += at < end) {
        while (at < end && isalpha((unsigned char)*at))
            at++;
        /* Such as "distance 3 m" or "R (%)". */
        if (at < end && strchr(DIGITS "%", *at))
            return MIN(kind, NAME_POSITION);
        if (is_one_of(word, at,
                      "x|pixel|pixels|pos|position|field|height|offset|angle|rho|radial|radii|"
                      "radius|dist|distance|"))
            kind = MAX(kind, NAME_POSITION);
    }
    return kind;
}

/* One point if the numbers rise, and one if they run steadily from 0 or to it. */
static int radius_score(const struct matrix *matrix, uint32_t k)
{
    const double *const first = matrix->values + k, *last = first;
    bool rises = true, falls = true;
    for (uint32_t i = 1; i < matrix->row_count; i++, last += 2) {
        rises &= last[2] > last[0];
        falls &= last[2] < last[0];
    }
    return rises + ((rises && *first == 0) || (falls && *last == 0));
}

/* The radius comes first, unless the header says otherwise and the numbers do not contradict it. */
static bool order_two_columns(struct matrix *matrix, struct error *error)
{
    enum name first = NAME_OTHER, second = NAME_OTHER;
    int needed = 1; /* how much more like radii the second column must be */
    for (uint32_t i = 0; i < matrix->heading_count && first + second == NAME_OTHER; i++) {
        const struct heading *const heading = &matrix->headings[i];
        first = heading->aligned ? kind_of_name(heading_name(heading, matrix->chosen[0])) : first;
        second = heading->aligned ? kind_of_name(heading_name(heading, matrix->chosen[1])) : second;
        if (first == NAME_OTHER && second >= NAME_R && !heading->in_words)
            needed = second == NAME_RADIUS && i == 0 && !heading->names.comment ? -2 : 0;
    }
    const int lead = radius_score(matrix, 1) - radius_score(matrix, 0);
    const bool named = second > first && second >= NAME_CAPITAL_R && first < NAME_R;
    const bool swap = named && lead >= needed;
    const bool suspect =
        named ||
        (first == NAME_OTHER &&
         (second == NAME_POSITION ? lead > 0
                                  : lead == 2 && matrix->values[2 * matrix->row_count - 1] > 1));
    char list[COLUMN_LIST_BYTES];
    if (suspect && !swap)
        return fail(error, ERROR_BAD_TABLE,
                    "either column could be the radius: %s. Give columns=%u,%u if it is the first, "
                    "or columns=%u,%u.",
                    matrix_list_columns(matrix, list), matrix->chosen[0] + 1, matrix->chosen[1] + 1,
                    matrix->chosen[1] + 1, matrix->chosen[0] + 1);
    for (double *row = matrix->values; swap && row < matrix->values + 2 * matrix->row_count;
         row += 2) {
        const double value = row[0];
        row[0] = row[1];
        row[1] = value;
    }
    return true;
}

static bool fail_without_numbers(struct scanner *scanner, struct error *error)
{
    const struct row *const row = &scanner->row;
    for (scanner_seek(scanner, scanner->start, scanner->end); scanner_next(scanner);)
        for (uint32_t column = 0; column < row->count; column++)
            if (row->cells[column].kind > CELL_TEXT)
                return fail_at_line(
                    error, row->line,
                    "\"%.*s\" is not a number, and no row has one. Write plain "
                    "numbers with no brackets, and commas, semicolons, tabs or spaces between.",
                    SHOWN(row->cells[column].text));
    return fail(error, ERROR_BAD_TABLE,
                "it has no rows of numbers. Send the file's text, such as 0,1 and 10,0.5 on "
                "two lines; to send a file, write table=@FILE.");
}

static bool read_matrix(struct matrix *matrix, struct text columns, struct error *error)
{
    if (matrix->top_line == 0)
        return fail_without_numbers(&matrix->scanner, error);
    const uint32_t most = 1 + table_column_count(columns);
    if (columns.length > 0
            ? !matrix_choose_list(matrix, "columns", columns, most > 2 ? most : 1, most, error)
            : !choose_all(matrix, error))
        return false;
    if (!matrix_read(matrix, error))
        return false;
    if (matrix->row_count == 0)
        return fail_at_line(error, matrix->top_line,
                            "from here on, no row has a number in each chosen column. Choose other "
                            "columns with columns=R,V.");
    return !matrix->is_all_chosen || matrix->chosen_count == 1 || order_two_columns(matrix, error);
}

bool table_read(struct text text, const struct table_options *options,
                const struct resources *resources, struct table *table, struct error *error)
{
    struct matrix matrix;
    if (!matrix_open(&matrix, text, TABLE_MAX_ROWS, false, resources, error) ||
        !read_matrix(&matrix, options->columns, error) ||
        !knots_build(&matrix, options->interpolation, resources->arena, table, error))
        return matrix_name_error(error, "table", ERROR_BAD_TABLE);
    if (!options->is_read_at_r_only || table->count == 1 ||
        table->knots[table->count - 1].radius > 0)
        return true;
    fail(error, ERROR_BAD_TABLE,
         "no radius is above 0, and r is never negative. Change their sign, or give f=table(-r).");
    return matrix_name_error(error, "table", ERROR_BAD_TABLE);
}
