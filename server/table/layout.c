/* Tells a sheet's data from the titles above it and the footers below. */
#include "table/layout.h"

#include <stdlib.h>
#include <string.h>

/* The rows that show the data's shape start with a number, which "Exposure,10" and "Total,5" do
 * not. Returns 0 for that, or how many numbers to expect of rows that all start with a label. */
static uint32_t numbers_after_label(const struct sheet *sheet)
{
    uint32_t leading = 0, labelled_pairs = 0;
    for (const struct row *row = sheet->rows; row < sheet->rows + sheet->row_count; row++) {
        if (row_is_prose(sheet, row))
            continue;
        if (row->leads_with_number && row->numbers >= 2)
            return 0;
        leading += row->leads_with_number;
        labelled_pairs += row->numbers >= 2;
    }
    return labelled_pairs > leading ? 2 : leading == 0;
}

static bool is_typical(const struct sheet *sheet, const struct row *row, uint32_t after_label)
{
    return !row_is_prose(sheet, row) &&
           (after_label ? row->numbers >= after_label : row->leads_with_number);
}

static bool fail_without_numbers(const struct sheet *sheet, struct error *error)
{
    for (const struct row *row = sheet->rows; row < sheet->rows + sheet->row_count; row++)
        for (uint32_t column = 0; column < row->cells; column++)
            if (cell_kind(sheet, row, column) > CELL_TEXT)
                return fail_at_line(error, row->line,
                                    "\"%.40s\" is not a number, and no row has one. Write plain "
                                    "numbers, with commas, semicolons, tabs or spaces between.",
                                    cell_text(sheet, row, column));
    return fail(error, ERROR_BAD_TABLE,
                "table has no rows of numbers. Send the file's text, such as 0,1 and 10,0.5 on "
                "two lines; to send a file, write table=@FILE.");
}

/* Sets all but the headings, with `top` and `end` around the typical rows alone. */
static bool survey(struct layout *layout, struct error *error)
{
    const struct sheet *const sheet = layout->sheet;
    const struct row *const end = sheet->rows + sheet->row_count;
    const uint32_t after_label = numbers_after_label(sheet);
    uint32_t widest = 0;
    for (const struct row *row = sheet->rows; row < end; row++)
        widest = MAX(widest, row->cells);
    layout->numeric = calloc((size_t)widest + 1, sizeof(bool));
    if (!layout->numeric)
        return fail_out_of_memory(error);

    layout->first_numeric = NO_COLUMN;
    for (const struct row *row = sheet->rows; row < end; row++) {
        if (!is_typical(sheet, row, after_label))
            continue;
        /* A lone number above the first pair, such as a year, may be a title. */
        if (!layout->top || (layout->top->numbers < 2 && row->numbers >= 2))
            layout->top = row;
        layout->end = row + 1;
        for (uint32_t column = 0; column < row->cells; column++) {
            if (cell_kind(sheet, row, column) != CELL_NUMBER || layout->numeric[column])
                continue;
            layout->numeric[column] = true;
            layout->numeric_count++;
            layout->first_numeric = MIN(layout->first_numeric, column);
            layout->width = MAX(layout->width, column + 1);
        }
    }
    return layout->top || fail_without_numbers(sheet, error);
}

/* Whether a row next to the data belongs to it, be it sound or damaged. */
static bool continues_data(const struct layout *layout, const struct row *row)
{
    if (cell_kind(layout->sheet, row, layout->first_numeric) == CELL_NUMBER)
        return true;
    bool has_number = false;
    for (uint32_t column = 0; column < MIN(row->cells, layout->width); column++) {
        const enum cell_kind kind = cell_kind(layout->sheet, row, column);
        if (layout->numeric[column] && kind >= CELL_TEXT)
            return false;
        has_number |= layout->numeric[column] && kind == CELL_NUMBER;
    }
    return has_number;
}

static void widen_to_all_data(struct layout *layout)
{
    const struct sheet *const sheet = layout->sheet;
    for (const struct row *row = layout->top; row > sheet->rows; row--) {
        if (row_is_prose(sheet, row - 1) && row->after_blank)
            break;
        if (continues_data(layout, row - 1))
            layout->top = row - 1;
        else if (!row[-1].comment)
            break;
    }
    for (const struct row *row = layout->end; row < sheet->rows + sheet->row_count; row++) {
        if (row_is_prose(sheet, row) && row->after_blank)
            break;
        if (continues_data(layout, row))
            layout->end = row + 1;
        else if (!row->comment)
            break;
    }

    /* pandas heads its index with nothing, and unnamed columns with numbers: ",0,1". */
    const struct row *const top = layout->top;
    if (top == sheet->rows && top + 1 < layout->end && cell_kind(sheet, top, 0) == CELL_EMPTY &&
        cell_kind(sheet, top + 1, 0) == CELL_NUMBER)
        layout->top++;
}

/* Whether the cell and the next could be one number that a bare comma cut in two. */
static bool is_cut_number(const struct sheet *sheet, const struct row *row, uint32_t column,
                          bool thousands_only)
{
    const char *whole = cell_text(sheet, row, column);
    whole += *whole == '-';
    const size_t before = strspn(whole, DIGITS);
    const size_t after = strspn(cell_text(sheet, row, column + 1), DIGITS);
    if (before == 0 || whole[before] != '\0' || cell_kind(sheet, row, column + 1) != CELL_NUMBER)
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
        if (cell_kind(layout->sheet, row, expected) != CELL_NUMBER)
            continue;
        for (uint32_t column = row->cells - 1; column-- > 0;)
            if (is_cut_number(layout->sheet, row, column, named == 0))
                return fail_at_line(
                    error, row->line,
                    "it has %u cells where %u are expected, so the comma in \"%.20s,%.20s\" could "
                    "be a thousands mark or a decimal comma. Write numbers without commas, or give "
                    "every column a name.",
                    row->cells, expected, cell_text(layout->sheet, row, column),
                    cell_text(layout->sheet, row, column + 1));
    }
    return true;
}

bool layout_find(const struct sheet *sheet, struct layout *layout, struct error *error)
{
    *layout = (struct layout){.sheet = sheet};
    if (!survey(layout, error))
        return false;
    widen_to_all_data(layout);
    return headings_find(layout, error) &&
           (sheet->separator != ',' || check_for_cut_numbers(layout, error));
}

void layout_free(struct layout *layout)
{
    for (size_t i = 0; i < COUNT_OF(layout->headings); i++)
        sheet_free(&layout->headings[i].names);
    free(layout->numeric);
}
