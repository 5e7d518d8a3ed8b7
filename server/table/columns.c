#include "table/columns.h"

#include <math.h>
#include <stdio.h>

#include "base/simd.h"

bool columns_widen(struct columns *columns, uint32_t count, struct arena *arena,
                   struct error *error)
{
    if (!ARRAY_RESERVE(arena, columns->list, error, count))
        return false;
    while (columns->list.count < count)
        columns->list.items[columns->list.count++] = (struct column){0};
    return true;
}

/* Most columns have a number in every row, and those take loops that are vectorised. */
VECTORISED static bool measure_whole(const struct column *column, uint32_t count,
                                     struct column_figures *figures)
{
    const double *const values = column->values;
    double min = values[0], max = min;
    int64_t falls = 0, gaps = isnan(min);
#pragma omp simd reduction(min : min) reduction(max : max) reduction(| : falls, gaps)
    for (size_t i = 1; i < count; i++) {
        min = values[i] < min ? values[i] : min;
        max = values[i] > max ? values[i] : max;
        falls |= values[i] <= values[i - 1];
        gaps |= values[i] != values[i];
    }
    uint8_t notation = 0;
    for (size_t i = 0; i < count; i++)
        notation |= column->notations[i];
    *figures = (struct column_figures){count, values[0], values[count - 1], min,
                                       max,   notation,  falls != 0};
    return gaps == 0;
}

void column_measure(struct column *column, uint32_t row_count)
{
    struct column_figures figures = {0};
    const bool has_values = column->values != NULL && row_count > 0;
    if (has_values && measure_whole(column, row_count, &column->figures))
        return;
    for (uint32_t i = 0; i < row_count && has_values; i++)
        if (!isnan(column->values[i]))
            figures_add(&figures, column->values[i], column->notations[i]);
    column->figures = figures;
}

void columns_count_numeric(struct columns *columns)
{
    columns->numeric_count = columns->first_numeric = columns->width = 0;
    for (uint32_t i = 0; i < columns->list.count; i++) {
        if (columns->list.items[i].figures.numbers == 0)
            continue;
        columns->first_numeric = columns->numeric_count++ == 0 ? i : columns->first_numeric;
        columns->width = i + 1;
    }
}

/* Returns POINT_DECIMAL or POINT_THOUSANDS, even for the comma, or anything else if it is unclear.
 */
static int meaning_of(bool is_comma, int own, int all, char separator)
{
    const int shift = is_comma ? COMMA_SHIFT : 0;
    const int uses = all >> shift & (POINT_DECIMAL | POINT_THOUSANDS);
    if (uses != 0 || all >> (COMMA_SHIFT - shift) & POINT_DECIMAL || (is_comma && separator == ','))
        return uses;
    /* Semicolons separate where the comma is the decimal mark. Against that custom, 1,200 beside
     * 950 is more likely a count than a fraction. */
    return is_comma == (separator == ';') || !(own & THREE_DIGITS) ? POINT_DECIMAL : 0;
}

void column_settle(struct columns *columns, uint32_t index, uint8_t notation)
{
    struct column *const column = &columns->list.items[index];
    const uint8_t own = column->figures.notation;
    for (int is_comma = 0; is_comma <= 1; is_comma++) {
        const uint8_t ambiguous = is_comma ? COMMA_AMBIGUOUS : POINT_AMBIGUOUS;
        const int meaning = meaning_of(is_comma, own, own | notation, columns->separator);
        if (!(own & ambiguous) || meaning == POINT_DECIMAL)
            continue;
        for (uint32_t i = 0; i < columns->row_count; i++) {
            if (isnan(column->values[i]) || !(column->notations[i] & ambiguous))
                continue;
            /* By way of a whole number, even for a percentage, so that it is rounded once. */
            const double whole = round(column->values[i] * 1e5) / 100;
            if (meaning != POINT_THOUSANDS) {
                char text[SHOWN_CAPACITY];
                const int length = snprintf(text, sizeof text, "%.3f", column->values[i]);
                text[length - 4] = is_comma ? ',' : '.';
                column_note_fault(column, columns->lines[i],
                                  &(struct cell){{text, (size_t)length}, .kind = CELL_NUMBER});
                break;
            }
            column->values[i] = whole;
            column->notations[i] = 0;
        }
        column_measure(column, columns->row_count);
    }
}

bool column_has_sure_range(const struct columns *columns, uint32_t index)
{
    const int own = columns->list.items[index].figures.notation;
    return columns->row_count > 0 &&
           (!(own & POINT_AMBIGUOUS) ||
            meaning_of(false, own, own, columns->separator) == POINT_DECIMAL) &&
           (!(own & COMMA_AMBIGUOUS) ||
            meaning_of(true, own, own, columns->separator) == POINT_DECIMAL);
}

void column_note_fault(struct column *column, uint32_t line, const struct cell *cell)
{
    if (column->fault.line != 0 && column->fault.line <= line)
        return;
    column->fault = (struct cell_fault){line, cell->kind, isinf(cell->value)};
    show_text(cell->text, column->fault.text);
}

static bool fail_on_fault(struct error *error, const struct input *input, uint32_t index,
                          const struct cell_fault *fault)
{
    static const char *const causes[] = {
        [CELL_NUMBER] = ("could have a thousands mark or a decimal mark. Save the numbers without "
                         "thousands marks, or with a fourth decimal"),
        [CELL_TEXT] = "is not a number. Correct it, or remove the row",
        [CELL_MALFORMED] = "is not a number. Write a plain number, or remove the row",
        [CELL_BRACKETED] = "is not a number. Remove the brackets, or send just a JSON array",
        [CELL_UNSPLIT] = "looks like several cells. Use the same separator on every line",
    };
    if (fault->kind == CELL_EMPTY)
        return fail_on_line(error, input, fault->line,
                            "column %u is empty. Fill it, or remove the row.", index + 1);
    return fail_on_line(
        error, input, fault->line, "\"%s\" in column %u %s.", fault->text, index + 1,
        fault->is_too_large ? "is too large. Numbers end near 1.8e308" : causes[fault->kind]);
}

bool column_check(const struct columns *columns, uint32_t index, const struct input *input,
                  struct error *error)
{
    const struct cell_fault *const fault = &columns->list.items[index].fault;
    return fault->line == 0 || fail_on_fault(error, input, index, fault);
}

bool fail_on_cell(struct error *error, const struct input *input, uint32_t line, uint32_t index,
                  const struct cell *cell)
{
    struct column column = {0};
    column_note_fault(&column, line, cell);
    return fail_on_fault(error, input, index, &column.fault);
}
