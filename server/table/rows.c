/* Decides which rows are read, which are skipped, and which are damaged. */
#include <stdlib.h>
#include <string.h>

#include "base/spelling.h"
#include "table/points.h"

struct reader {
    const struct layout *layout;
    const struct grid *grid;
    struct choice choice;
    bool has_radius;
    bool has_summaries; /* false where "mean" labels the data itself */
};

bool fail_too_many_rows(struct error *error)
{
    return fail(error, ERROR_TOO_LARGE,
                "table has more than the limit of %d rows. Thin it out: what lies between rows is "
                "interpolated.",
                TABLE_MAX_ROWS);
}

static enum cell_kind radius_kind(const struct reader *reader, const struct row *row)
{
    return cell_kind(reader->grid, row, reader->choice.radius);
}

static enum cell_kind value_kind(const struct reader *reader, const struct row *row)
{
    return cell_kind(reader->grid, row, reader->choice.value);
}

/* The column of a label such as "Total" that makes the row a footer, or NO_COLUMN. */
static uint32_t summary_label(const struct reader *reader, const struct row *row)
{
    static const char *const labels[] = {"total", "totals", "sum", "mean", "average"};
    if (row->texts == 0 || !reader->has_summaries)
        return NO_COLUMN;
    const uint32_t leftmost = MIN(reader->choice.radius, reader->choice.value);
    for (uint32_t column = 0; column < row->cells && column <= leftmost; column++) {
        const char *const text = cell_text(reader->grid, row, column);
        for (size_t i = 0; i < COUNT_OF(labels); i++)
            if (equals_ignoring_case(text, strcspn(text, ":"), labels[i]))
                return column;
    }
    return NO_COLUMN;
}

/* Among cells that semicolons separate, a bare "2,3" may be a radius and its value. */
static bool is_unsplit(const struct reader *reader, const struct row *row)
{
    return cell_kind(reader->grid, row, 0) == CELL_UNSPLIT ||
           (reader->has_radius && row->cells == 1 && row->numbers == 1 &&
            strpbrk(cell_text(reader->grid, row, 0), ", "));
}

static bool fail_on_text(const struct reader *reader, const struct row *row, struct error *error)
{
    uint32_t column = summary_label(reader, row);
    if (column == NO_COLUMN && radius_kind(reader, row) >= CELL_TEXT)
        column = reader->choice.radius;
    if (column == NO_COLUMN)
        column = value_kind(reader, row) >= CELL_TEXT ? reader->choice.value : 0;
    return fail_at_line(error, row->line, "\"%.40s\" in column %u %s",
                        cell_text(reader->grid, row, column), column + 1,
                        column == 0 && is_unsplit(reader, row)
                            ? "looks like several cells. Use the same separator on every line."
                            : "is not a number. Correct it, remove the row, or start the line "
                              "with \"# \".");
}

static bool fail_on_gap(uint32_t line, struct error *error)
{
    return fail_at_line(
        error, line,
        "there is a gap in values that have no radius column, so the radii of those "
        "after it are unknown. Fill or close the gap, or add a radius column.");
}

/* Whether a row with text in it is data gone wrong, and so cannot pass for a title or a footer. */
static bool is_damaged(const struct reader *reader, const struct row *row)
{
    const enum cell_kind radius = radius_kind(reader, row), value = value_kind(reader, row);
    if (cell_kind(reader->grid, row, 0) == CELL_UNSPLIT)
        return true;
    if (!reader->has_radius)
        return value > CELL_TEXT && reader->layout->numeric_count == 1;
    return radius > CELL_TEXT && value == CELL_NUMBER;
}

/* Such as "centre,1" or, in a table of one column, "about 1". */
static bool has_number_beside_text(const struct reader *reader, const struct row *row)
{
    const struct layout *const layout = reader->layout;
    const char *const label = cell_text(reader->grid, row, layout->first_numeric);
    if (is_radius_name(label) || strpbrk(label, ":=") || row_is_prose(reader->grid, row))
        return false;
    if (layout->numeric_count > 1)
        return row->cells >= layout->width &&
               (radius_kind(reader, row) == CELL_NUMBER || value_kind(reader, row) == CELL_NUMBER);
    const char *const space = strchr(label, ' ');
    return !row->after_blank && !row[1].after_blank &&
           (space ? cell_kind_of(space + 1) == CELL_NUMBER : row->numbers > 0);
}

/* A number beside text is damaged data under a header, and elsewhere is the header or a title. */
static bool is_under_header(const struct layout *layout, const struct row *row)
{
    for (uint32_t i = 0; i < layout->heading_count; i++) {
        const struct heading *const heading = &layout->headings[i];
        const char *const name = heading_name(heading, layout->first_numeric);
        if (heading->row >= row || heading->names.rows->numbers > 0 || *name == '\0')
            continue;
        /* Details such as "Lens,A" and "Exposure,10" often end in a blank line. */
        if (!row[1].after_blank || is_radius_name(name))
            return true;
    }
    return false;
}

static bool check_above(const struct reader *reader, struct error *error)
{
    const struct row *row = reader->layout->top;
    do {
        if (row == reader->grid->rows)
            return true;
    } while ((--row)->comment);

    if (!reader->has_radius && row->numbers + row->texts == 0)
        return fail_on_gap(row->line, error);
    if (is_damaged(reader, row) ||
        (has_number_beside_text(reader, row) && is_under_header(reader->layout, row)))
        return fail_on_text(reader, row, error);
    return true;
}

/* A radius beside a malformed value is damage wherever it stands. */
static bool check_for_malformed_values(const struct reader *reader, struct error *error)
{
    const struct grid *const grid = reader->grid;
    for (const struct row *row = grid->rows; row < grid->rows + grid->row_count; row++)
        if (radius_kind(reader, row) == CELL_NUMBER && value_kind(reader, row) > CELL_TEXT &&
            !row_is_prose(grid, row))
            return fail_on_text(reader, row, error);
    return true;
}

static bool check_below(const struct reader *reader, struct error *error)
{
    const struct row *const end = reader->grid->rows + reader->grid->row_count;
    for (const struct row *row = reader->layout->end; row < end; row++)
        if (!row->comment)
            return !is_damaged(reader, row) || fail_on_text(reader, row, error);
    return true;
}

enum row_status { ROW_READ, ROW_SKIPPED, ROW_GAP, ROW_TEXT, ROW_DAMAGED };

static enum row_status classify_row(const struct reader *reader, const struct row *row)
{
    const enum cell_kind radius = radius_kind(reader, row), value = value_kind(reader, row);
    if (row->comment)
        return ROW_SKIPPED;
    if (summary_label(reader, row) != NO_COLUMN)
        return ROW_TEXT;
    if (is_unsplit(reader, row) && row->numbers <= 1)
        return ROW_DAMAGED;
    if (!reader->has_radius)
        return value == CELL_NUMBER ? ROW_READ : value == CELL_EMPTY ? ROW_GAP : ROW_DAMAGED;
    if (radius == CELL_NUMBER && value == CELL_NUMBER)
        return ROW_READ;
    if (radius == CELL_NUMBER || value == CELL_NUMBER)
        return radius == CELL_EMPTY || value == CELL_EMPTY ? ROW_SKIPPED : ROW_DAMAGED;
    return radius == CELL_EMPTY && value == CELL_EMPTY ? ROW_SKIPPED : ROW_TEXT;
}

/* Spaces leave no trace of an empty cell, so those after it would move to the wrong columns. */
static bool check_complete(const struct reader *reader, const struct row *row, struct error *error)
{
    return reader->grid->separator != ' ' || row->cells >= reader->layout->width ||
           fail_at_line(error, row->line,
                        "it has %u cells where others have %u, and spaces do not show which is "
                        "missing. Fill the row, or separate the cells with commas or tabs.",
                        row->cells, reader->layout->width);
}

/* Text and gaps are harmless after the last point, so they count only if another follows. */
static bool gather(const struct reader *reader, struct table_points *points, struct error *error)
{
    const struct row *text = NULL;
    uint32_t gap_line = 0;
    for (const struct row *row = reader->layout->top; row < reader->layout->end; row++) {
        const enum row_status status = classify_row(reader, row);
        if (!gap_line && !reader->has_radius && row->after_blank && points->count > 0)
            gap_line = row->line - 1;
        if (!gap_line && status == ROW_GAP)
            gap_line = row->line;
        if (!text && status == ROW_TEXT && (points->count > 0 || !reader->has_radius))
            text = row;
        if (status == ROW_DAMAGED)
            return fail_on_text(reader, row, error);
        if (status != ROW_READ)
            continue;

        if (text)
            return fail_on_text(reader, text, error);
        if (gap_line)
            return fail_on_gap(gap_line, error);
        if (!check_complete(reader, row, error))
            return false;
        if (points->count == TABLE_MAX_ROWS)
            return fail_too_many_rows(error);
        points->items[points->count++].row = row;
    }
    return points->count > 0 ||
           fail_at_line(error, reader->layout->top->line,
                        "from here on, no row has a number in each chosen column. Choose other "
                        "columns with columns=R,V.");
}

bool points_gather(const struct layout *layout, struct choice choice, struct table_points *points,
                   struct error *error)
{
    struct reader reader = {layout, layout->grid, choice, choice.radius != NO_COLUMN, true};
    reader.has_summaries = summary_label(&reader, layout->top) == NO_COLUMN;
    const size_t most = MIN((size_t)(layout->end - layout->top), TABLE_MAX_ROWS);
    *points = (struct table_points){.items = calloc(most, sizeof *points->items)};
    if (!points->items)
        return fail_out_of_memory(error);
    return check_above(&reader, error) && gather(&reader, points, error) &&
           check_below(&reader, error) && check_for_malformed_values(&reader, error);
}
