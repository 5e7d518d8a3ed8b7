/* Tells a grid's data from the titles above it and the footers below. */
#include "table/layout.h"

#include <stdlib.h>
#include <string.h>

/* The rows that show the data's shape start with a number, which "Exposure,10" and "Total,5" do
 * not. Returns 0 for that, or how many numbers to expect of rows that all start with a label. */
static uint32_t numbers_after_label(const struct grid *grid)
{
    uint32_t leading = 0, labelled_pairs = 0;
    for (const struct row *row = grid->rows; row < grid->rows + grid->row_count; row++) {
        if (row_is_prose(grid, row))
            continue;
        if (row->leads_with_number && row->numbers >= 2)
            return 0;
        leading += row->leads_with_number;
        labelled_pairs += row->numbers >= 2;
    }
    return labelled_pairs > leading ? 2 : leading == 0;
}

static bool is_typical(const struct grid *grid, const struct row *row, uint32_t after_label)
{
    return !row_is_prose(grid, row) &&
           (after_label ? row->numbers >= after_label : row->leads_with_number);
}

static bool fail_without_numbers(const struct grid *grid, struct error *error)
{
    for (const struct row *row = grid->rows; row < grid->rows + grid->row_count; row++)
        for (uint32_t column = 0; column < row->cells; column++)
            if (cell_kind(grid, row, column) > CELL_TEXT)
                return fail_at_line(error, row->line,
                                    "\"%.40s\" is not a number, and no row has one. Write plain "
                                    "numbers, with commas, semicolons, tabs or spaces between.",
                                    cell_text(grid, row, column));
    return fail(error, ERROR_BAD_TABLE,
                "table has no rows of numbers. Send the file's text, such as 0,1 and 10,0.5 on "
                "two lines; to send a file, write table=@FILE.");
}

/* Sets all but the headings, with `top` and `end` around the typical rows alone. */
static bool survey(struct layout *layout, struct error *error)
{
    const struct grid *const grid = layout->grid;
    const struct row *const end = grid->rows + grid->row_count;
    const uint32_t after_label = numbers_after_label(grid);
    uint32_t widest = 0;
    for (const struct row *row = grid->rows; row < end; row++)
        widest = MAX(widest, row->cells);
    layout->numeric = calloc((size_t)widest + 1, sizeof(bool));
    if (!layout->numeric)
        return fail_out_of_memory(error);

    layout->first_numeric = NO_COLUMN;
    for (const struct row *row = grid->rows; row < end; row++) {
        if (!is_typical(grid, row, after_label))
            continue;
        /* A lone number above the first pair, such as a year, may be a title. */
        if (!layout->top || (layout->top->numbers < 2 && row->numbers >= 2))
            layout->top = row;
        layout->end = row + 1;
        for (uint32_t column = 0; column < row->cells; column++) {
            if (cell_kind(grid, row, column) != CELL_NUMBER || layout->numeric[column])
                continue;
            layout->numeric[column] = true;
            layout->numeric_count++;
            layout->first_numeric = MIN(layout->first_numeric, column);
            layout->width = MAX(layout->width, column + 1);
        }
    }
    return layout->top || fail_without_numbers(grid, error);
}

/* Whether a row next to the data belongs to it, be it sound or damaged. */
static bool continues_data(const struct layout *layout, const struct row *row)
{
    if (cell_kind(layout->grid, row, layout->first_numeric) == CELL_NUMBER)
        return true;
    bool has_number = false;
    for (uint32_t column = 0; column < MIN(row->cells, layout->width); column++) {
        const enum cell_kind kind = cell_kind(layout->grid, row, column);
        if (layout->numeric[column] && kind >= CELL_TEXT)
            return false;
        has_number |= layout->numeric[column] && kind == CELL_NUMBER;
    }
    return has_number;
}

static void widen_to_all_data(struct layout *layout)
{
    const struct grid *const grid = layout->grid;
    for (const struct row *row = layout->top; row > grid->rows; row--) {
        if (row_is_prose(grid, row - 1) && row->after_blank)
            break;
        if (continues_data(layout, row - 1))
            layout->top = row - 1;
        else if (!row[-1].comment)
            break;
    }
    for (const struct row *row = layout->end; row < grid->rows + grid->row_count; row++) {
        if (row_is_prose(grid, row) && row->after_blank)
            break;
        if (continues_data(layout, row))
            layout->end = row + 1;
        else if (!row->comment)
            break;
    }

    /* pandas heads its index with nothing, and unnamed columns with numbers: ",0,1". */
    const struct row *const top = layout->top;
    if (top == grid->rows && top + 1 < layout->end && cell_kind(grid, top, 0) == CELL_EMPTY &&
        cell_kind(grid, top + 1, 0) == CELL_NUMBER)
        layout->top++;
}

/* Whether the cell and the next could be one number that a bare comma cut in two. */
static bool is_cut_number(const struct grid *grid, const struct row *row, uint32_t column,
                          bool thousands_only)
{
    const char *whole = cell_text(grid, row, column);
    whole += *whole == '-';
    const size_t before = strspn(whole, DIGITS);
    const size_t after = strspn(cell_text(grid, row, column + 1), DIGITS);
    if (before == 0 || whole[before] != '\0' || cell_kind(grid, row, column + 1) != CELL_NUMBER)
        return false;
    return thousands_only ? before <= 3 && *whole != '0' && after == 3 : after > 0;
}

/* A bare comma inside a number shows only as a cell more than the header or other rows have. */
static bool check_for_cut_numbers(const struct layout *layout, struct error *error)
{
    uint32_t named = 0, narrowest = UINT32_MAX;
    for (const struct heading *h = layout->headings; h < layout->headings + layout->heading_count;
         h++)
        named = MAX(named, h->names.rows->cells + h->shift);
    for (const struct row *row = layout->top; row < layout->end; row++)
        if (row->numbers >= 2)
            narrowest = MIN(narrowest, row->cells);

    const uint32_t expected = named ? named : narrowest;
    for (const struct row *row = layout->top; row < layout->end; row++) {
        if (cell_kind(layout->grid, row, expected) != CELL_NUMBER)
            continue;
        for (uint32_t column = row->cells - 1; column-- > 0;)
            if (is_cut_number(layout->grid, row, column, named == 0))
                return fail_at_line(
                    error, row->line,
                    "it has %u cells where %u are expected, so the comma in \"%.20s,%.20s\" could "
                    "be a thousands mark or a decimal comma. Write numbers without commas, or give "
                    "every column a name.",
                    row->cells, expected, cell_text(layout->grid, row, column),
                    cell_text(layout->grid, row, column + 1));
    }
    return true;
}

bool layout_find(const struct grid *grid, struct layout *layout, struct error *error)
{
    *layout = (struct layout){.grid = grid};
    if (!survey(layout, error))
        return false;
    widen_to_all_data(layout);
    return headings_find(layout, error) &&
           (grid->separator != ',' || check_for_cut_numbers(layout, error));
}

void layout_free(struct layout *layout)
{
    for (size_t i = 0; i < COUNT_OF(layout->headings); i++)
        grid_free(&layout->headings[i].names);
    free(layout->numeric);
}
