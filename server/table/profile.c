/* Decides which columns of a sheet are the radius and the values. */
#include "table/profile.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

#include "base/spelling.h"
#include "table/header.h"
#include "table/knots.h"
#include "table/names.h"
#include "table/values.h"

/* How well a column's name fits a radius. A capital R may as well be red or a reflectance. */
enum radius_name { NOT_RADIUS, LIKE_POSITION, CAPITAL_R, SMALL_R, SPELT_OUT };

uint32_t table_column_count(struct text columns)
{
    uint32_t commas = 0;
    bool is_quoted = false;
    for (size_t i = 0; i < columns.length; i++) {
        is_quoted ^= columns.bytes[i] == '"';
        commas += !is_quoted && columns.bytes[i] == ',';
    }
    return MIN(MAX(commas, 1), TABLE_MAX_COLUMNS);
}

/* One column of numbers may be what is left of two, when the other is empty or unreadable. */
static bool check_lone_column(const struct sheet *sheet, struct error *error)
{
    const struct columns *const columns = sheet->columns;
    const uint32_t lone = columns->first_numeric;
    const struct column *const column = &columns->list.items[lone];
    if (lone + 1 < columns->list.count && column[1].texts >= column->figures.numbers &&
        !column->figures.falls && !column_check(columns, lone + 1, &sheet->input, error))
        return false;
    for (uint32_t k = 0; k < sheet->header_count; k++) {
        const struct header_line *const line = &sheet->header[k];
        for (uint32_t i = 0; i < line->cell_count && line->name_count > 1 && !line->is_comment; i++)
            if (is_radius_name(columns->list.items[i].names[k]))
                return fail_on_line(error, &sheet->input, line->below.line - 1,
                                    "the header names a radius, but only column %u has numbers. "
                                    "Fill in both columns, or give columns=%u if it holds the "
                                    "values at radius 0, 1, 2...",
                                    lone + 1, lone + 1);
    }
    return true;
}

/* Without `columns`, there must be one or two columns of numbers, and no sign of a third. */
static bool check_numeric_columns(const struct sheet *sheet, struct error *error)
{
    const struct columns *const columns = sheet->columns;
    const uint32_t count = columns->numeric_count;
    for (uint32_t i = 0; i < columns->list.count; i++) {
        const struct column *const column = &columns->list.items[i];
        const bool is_lost =
            column->fault.kind == CELL_BRACKETED || (column->fault.kind > CELL_TEXT && count < 2);
        if (is_lost && column->figures.numbers == 0 &&
            !column_check(columns, i, &sheet->input, error))
            return false;
    }
    if (count == 0)
        return fail_at(error, &sheet->input, NULL,
                       "it has no rows of numbers. Send the file's text, such as 0,1 and 10,0.5 on "
                       "two lines; to send a file, write table=@FILE.");
    const bool runs_across =
        columns->row_count <= 2 &&
        (count > 2 || (count == 2 && is_radius_name(row_cell(&sheet->first, 0)->text)));
    char list[COLUMN_LIST_BYTES];
    if (count > 2 || runs_across)
        return fail_on_line(
            error, &sheet->input, values_late_line(columns),
            "it has %u columns of numbers: %s. Choose the radius and the value with columns=R,V, "
            "or values at radius 0, 1, 2... with columns=V, by number or by name.%s",
            count, columns_list(columns, list),
            runs_across ? " If the profile runs across the rows, transpose it first." : "");
    return count == 2 || check_lone_column(sheet, error);
}

static enum radius_name radius_name_of(struct text name)
{
    enum radius_name kind = NOT_RADIUS;
    if (is_radius_name(name))
        kind = name.length > 1 && isalpha((unsigned char)name.bytes[1]) ? SPELT_OUT
               : name.bytes[0] == 'r'                                   ? SMALL_R
                                                                        : CAPITAL_R;
    else if (name_matches(name, TEXT_OF("r"), NAME_FIRST_WORDS) && name.bytes[1] != '.')
        kind = CAPITAL_R;
    for (size_t start = 0, end = 0; start < name.length; start = ++end) {
        while (end < name.length && isalpha((unsigned char)name.bytes[end]))
            end++;
        /* A number or a per cent sign makes it something else: "distance 3 m" or "R (%)". */
        if (end < name.length && strchr(DIGITS "%", name.bytes[end]))
            return MIN(kind, LIKE_POSITION);
        if (is_listed(name.bytes + start, end - start,
                      "x pixel pixels pos position field height offset angle rho radial radii "
                      "radius dist distance"))
            kind = MAX(kind, LIKE_POSITION);
    }
    return kind;
}

/* How much a column looks like radii: one point if it rises, and one if it runs steadily from 0 or
 * to it. */
static int radius_score(const struct columns *columns, const struct column *column)
{
    const struct column_figures *const figures = &column->figures;
    bool only_falls = true;
    for (uint32_t i = 1; i < columns->row_count; i++)
        only_falls &= !(column->values[i] >= column->values[i - 1]);
    return !figures->falls +
           ((!figures->falls && figures->first == 0) || (only_falls && figures->last == 0));
}

/* The radius comes first, unless the header says otherwise and the numbers do not contradict it. */
static bool order_two_columns(const struct sheet *sheet, struct column_match chosen[2],
                              struct error *error)
{
    const uint32_t a = chosen[0].column, b = chosen[1].column;
    const struct column *const columns = sheet->columns->list.items;
    const int lead =
        radius_score(sheet->columns, &columns[b]) - radius_score(sheet->columns, &columns[a]);
    enum radius_name first = NOT_RADIUS, second = NOT_RADIUS;
    int needed_lead = 1; /* how much more like radii the second column must look to be taken */
    for (uint32_t i = 0; i < sheet->header_count && first + second == NOT_RADIUS; i++) {
        /* The numbers can show that a comment such as "# beam, r in mm" is a mere remark. */
        if (sheet->header[i].has_own_separator && lead == -2)
            continue;
        first = radius_name_of(columns[a].names[i]);
        second = radius_name_of(columns[b].names[i]);
        if (first == NOT_RADIUS && second >= SMALL_R && !sheet->header[i].is_in_words)
            needed_lead = second == SPELT_OUT && i == 0 && !sheet->header[i].is_comment ? -2 : 0;
    }
    const bool is_named = second > first && second >= CAPITAL_R && first < SMALL_R;
    const bool looks_swapped =
        first == NOT_RADIUS &&
        (second == LIKE_POSITION ? lead > 0 : lead == 2 && columns[b].figures.last > 1);
    char list[COLUMN_LIST_BYTES];
    chosen[0].column = is_named ? b : a;
    chosen[1].column = is_named ? a : b;
    return (is_named ? lead >= needed_lead : !looks_swapped) ||
           fail_at(error, &sheet->input, NULL,
                   "either column could be the radius: %s. Give columns=%u,%u if it is the first, "
                   "or columns=%u,%u.",
                   columns_list(sheet->columns, list), a + 1, b + 1, b + 1, a + 1);
}

/* Settles the chosen columns, and fails at the earliest of their faults. */
static bool check_chosen(const struct sheet *sheet, const struct input *parameter,
                         const struct column_match *chosen, uint32_t count, struct error *error)
{
    struct columns *const columns = sheet->columns;
    uint8_t notation = 0;
    for (uint32_t k = 0; k < count; k++) {
        char list[COLUMN_LIST_BYTES];
        notation |= columns->list.items[chosen[k].column].figures.notation;
        if (columns->list.items[chosen[k].column].figures.numbers == 0)
            return fail_at(error, parameter, NULL,
                           "column %u holds no numbers. Choose by number or name from the columns "
                           "of numbers: %s.",
                           chosen[k].column + 1, columns_list(columns, list));
    }
    /* Text there may be a detail that was taken for data, which would spoil every column. */
    if (columns->list.items[columns->first_numeric].fault.line == sheet->data.line)
        return column_check(columns, columns->first_numeric, &sheet->input, error);
    for (uint32_t k = 0; k < count; k++)
        column_settle(columns, chosen[k].column, notation);
    return columns_check(columns, chosen, count, &sheet->input, error);
}

/* Rows with an empty cell are skipped, unless that would shift the radii of values that have none,
 * or drop some values of a radius along with the one that is missing. */
static bool gather(const struct sheet *sheet, const struct column_match *chosen, uint32_t count,
                   struct measurement *rows, uint32_t *row_count, struct error *error)
{
    const struct columns *const columns = sheet->columns;
    for (uint32_t i = 0; i < columns->row_count; i++) {
        struct measurement row = {*row_count, .line = columns->lines[i]};
        uint32_t numbers = 0, missing = 0;
        for (uint32_t k = 0; k < count; k++) {
            const double value = columns->list.items[chosen[k].column].values[i];
            *(count == 1 ? row.values : k == 0 ? &row.radius : &row.values[k - 1]) = value;
            numbers += !isnan(value);
            missing = isnan(value) ? chosen[k].column : missing;
        }
        if (numbers < count && numbers > 1 && !isnan(row.radius))
            return fail_on_cell(error, &sheet->input, row.line, missing,
                                &(struct cell){TEXT_OF("")});
        if (numbers < count)
            continue;
        const bool follows_blank = sheet->blank_line > 0 && sheet->blank_line < row.line;
        if (count == 1 && (i > *row_count || follows_blank))
            return fail_on_line(error, &sheet->input,
                                i > *row_count ? columns->lines[*row_count] : sheet->blank_line,
                                "there is a gap in values that have no radius column, so the radii "
                                "of those after it are unknown. Fill or close the gap, or add a "
                                "radius column.");
        rows[(*row_count)++] = row;
    }
    if (*row_count > sheet->max_rows)
        return fail_on_row_count(error, sheet);
    return *row_count > 0 ||
           fail_on_line(error, &sheet->input, sheet->data.line,
                        "from here on, no row has a number in each chosen column. Choose other "
                        "columns with columns=R,V.");
}

static bool read_profile(const struct sheet *sheet, const struct table_options *options,
                         struct table *table, struct error *error)
{
    const struct columns *const columns = sheet->columns;
    const uint32_t most = 1 + table_column_count(options->columns);
    const struct chooser chooser = {{"columns", ERROR_BAD_TABLE, options->columns},
                                    NAME_FIRST_WORDS,
                                    most > 2 ? most : 1,
                                    most,
                                    "V, or R,V with up to four values"};
    const bool is_implied = options->columns.length == 0 || columns->numeric_count == 0;
    struct column_match chosen[MAX_LISTED_COLUMNS] = {{columns->first_numeric},
                                                      {columns->width - 1}};
    const uint32_t count =
        is_implied ? columns->numeric_count : columns_choose_list(columns, &chooser, chosen, error);
    if (!(is_implied ? check_numeric_columns(sheet, error) : count > 0) ||
        !check_chosen(sheet, &chooser.parameter, chosen, count, error) ||
        (is_implied && count == 2 && !order_two_columns(sheet, chosen, error)))
        return false;

    struct arena *const arena = sheet->resources->arena;
    struct measurement *const rows = arena_alloc(arena, columns->row_count, sizeof *rows, error);
    *table = (struct table){.column_count = MAX(count - 1, 1)};
    const bool read = rows != NULL && gather(sheet, chosen, count, rows, &table->count, error) &&
                      knots_build(sheet, rows, options->interpolation, table, error);
    arena_free(arena, rows);
    return read;
}

bool table_decode(struct input input, const struct table_options *options,
                  const struct resources *resources, struct table *table, struct columns *columns,
                  struct error *error)
{
    struct sheet sheet = {input, resources, columns,
                          resources->unlimited ? UNLIMITED_ROWS : TABLE_MAX_ROWS};
    *columns = (struct columns){0};
    const bool read = input_decode(&sheet.input, NULL, resources->arena, error) &&
                      sheet_open(&sheet, error) && header_read(&sheet, error) &&
                      values_read(&sheet, error) && read_profile(&sheet, options, table, error);
    sheet_close(&sheet);
    for (uint32_t i = 0; i < columns->list.count; i++) {
        arena_free(resources->arena, columns->list.items[i].values);
        columns->list.items[i].values = NULL;
    }
    return cancel_check(resources->cancel, error) && read;
}
