#include "table/values.h"

#include <math.h>
#include <string.h>

#include "base/spelling.h"
#include "table/pieces.h"

/* "Max" or "mean field" could label a row of data too, and so could a note right of the numbers. */
enum summary { SUMMARY_NONE, SUMMARY_PERHAPS, SUMMARY_SURELY };

/* Every row is stored, but it counts only once it is known to be data, or has data below it. */
struct value_reader {
    struct sheet *sheet;
    uint32_t capacity, stored, data_rows;
    bool is_in_footer;
    enum summary summary;    /* the surest since the last row of data */
    struct error on_summary; /* for the first row of that kind, in case it is no footer */
};

static enum summary summary_in(struct text label)
{
    static const char sure[] = "total totals grand_total subtotal sum mean average avg median sd "
                               "std stdev stddev std_dev std._dev standard_deviation variance "
                               "summe gesamt mittelwert somme moyenne";
    label = text_without(label, (const char *[]){"*", ":", ".", " ", NULL});
    const char *const first = memchr(label.bytes, ' ', label.length);
    const char *const last = memrchr(label.bytes, ' ', label.length);
    char joined[sizeof "standard_deviation"] = "";
    for (size_t i = 0; i < label.length && label.length < sizeof joined; i++)
        joined[i] = (char)(label.bytes[i] == ' ' ? '_' : label.bytes[i]);
    if (is_listed(joined, strlen(joined), sure))
        return SUMMARY_SURELY;
    const bool has_word =
        first && (is_listed(label.bytes, (size_t)(first - label.bytes), sure) ||
                  is_listed(last + 1, (size_t)(text_end(label) - last - 1), sure));
    return has_word || is_listed(label.bytes, label.length,
                                 "min max minimum maximum count overall sem rms")
               ? SUMMARY_PERHAPS
               : SUMMARY_NONE;
}

/* Finds the rows that programs add below their data, such as Total, or ImageJ's Mean and SD. */
static enum summary summary_of(const struct sheet *sheet, const struct row *row, struct text *label)
{
    for (uint32_t i = 0; i < row->count && row->texts > 0; i++) {
        *label = row->cells[i].text;
        /* A label that all rows share, such as "mean", is no summary. */
        const bool is_value =
            i > sheet->columns->first_numeric && sheet->columns->list.items[i].figures.numbers > 0;
        if (row->cells[i].kind != CELL_TEXT || is_value ||
            (text_equals(*label, row_cell(&sheet->first, i)->text) &&
             (sheet->is_points || !sheet->columns->list.items[i].labels_vary)))
            continue;
        const enum summary summary = summary_in(*label);
        if (i < sheet->columns->width ? summary != SUMMARY_NONE : summary == SUMMARY_SURELY)
            return i < sheet->columns->width ? summary : SUMMARY_PERHAPS;
    }
    return SUMMARY_NONE;
}

/* A column gets its values when its first number comes. */
static bool allocate(struct value_reader *reader, struct column *column, struct error *error)
{
    column->values = arena_alloc(reader->sheet->resources->arena, reader->capacity,
                                 sizeof *column->values + sizeof *column->notations, error);
    if (column->values == NULL)
        return false;
    column->notations = (uint8_t *)(column->values + reader->capacity);
    for (uint32_t i = 0; i < reader->capacity && reader->stored > 0; i++)
        column->values[i] = NAN;
    if (reader->sheet->is_points && reader->stored > 0)
        column_note_fault(column, reader->sheet->columns->lines[0], &(struct cell){TEXT_OF("")});
    return true;
}

static bool store(struct value_reader *reader, const struct row *row, struct error *error)
{
    const struct sheet *const sheet = reader->sheet;
    struct columns *const columns = sheet->columns;
    if (reader->stored == reader->capacity)
        return fail_on_row_count(error, sheet);
    /* A few long rows above very many short ones would take far more memory than their text. */
    if ((uint64_t)columns->list.count * reader->capacity > 8 * sheet->input.text.length + (1 << 20))
        return fail_too_large_at(error, &sheet->input, NULL,
                                 "most of its rows are far shorter than its %u columns. Remove the "
                                 "columns that are not needed.",
                                 columns->list.count);
    for (uint32_t i = 0; i < columns->list.count; i++) {
        struct column *const column = &columns->list.items[i];
        const struct cell *const cell = row_cell(row, i);
        const bool is_finite = cell->kind == CELL_NUMBER && isfinite(cell->value);
        if (!is_finite && (cell->kind != CELL_EMPTY || sheet->is_points))
            column_note_fault(column, row->start.line, cell);
        column->texts += cell->kind >= CELL_TEXT;
        if (cell->kind == CELL_NUMBER && column->values == NULL && !allocate(reader, column, error))
            return false;
        column_put(column, reader->stored, cell);
    }
    columns->lines[reader->stored++] = row->start.line;
    return true;
}

static bool take_row(struct value_reader *reader, const struct row *row, struct error *error)
{
    struct sheet *const sheet = reader->sheet;
    if (row->follows_blank && reader->stored > 0 && sheet->blank_line == 0)
        sheet->blank_line = row->start.line - 1;
    if (!sheet_make_room(sheet, row, error) || !store(reader, row, error))
        return false;
    reader->is_in_footer = !sheet->is_points && !sheet->csv.is_json &&
                           !sheet_is_typical(sheet, row) &&
                           (reader->is_in_footer || (row->follows_blank && row->is_prose) ||
                            !sheet_continues_data(sheet, row));
    /* Summaries stand at the end, and a look at the labels of all points would double the time. */
    struct text label = {0};
    enum summary summary = SUMMARY_NONE;
    if (!sheet->is_points || sheet->csv.end - row->next.at < SUMMARY_BYTES)
        summary = summary_of(sheet, row, &label);
    if (summary == SUMMARY_PERHAPS && (sheet->is_points || (reader->is_in_footer && !row->numbers)))
        summary = SUMMARY_NONE;
    if (summary > reader->summary) {
        reader->summary = summary;
        fail_on_line(
            &reader->on_summary, &sheet->input, row->start.line,
            "\"%.*s\" could label a summary or a row of data. Remove the row, or its label.",
            SHOWN(label));
    }
    if (summary != SUMMARY_NONE || reader->is_in_footer)
        return true;
    if (reader->summary == SUMMARY_SURELY && row->numbers > 0) {
        *error = reader->on_summary;
        return false;
    }
    if (row->numbers + row->texts > 0 || sheet->is_points) {
        reader->summary = reader->summary == SUMMARY_SURELY ? SUMMARY_SURELY : SUMMARY_NONE;
        reader->data_rows = reader->stored;
    }
    return sheet_check_layout(sheet, row, error);
}

/* This thread takes the pieces in order, and reads every row that was not read ahead. So results
 * and errors do not depend on the threads. The first piece shows which columns hold numbers. */
static bool read_pieces(struct value_reader *reader, struct pieces *pieces, struct error *error)
{
    const struct sheet *const sheet = reader->sheet;
    struct row row = csv_rows(&sheet->csv, sheet->data, NULL);
    for (uint32_t i = 0; i < pieces->count; i++) {
        const struct text_piece *const piece = &pieces->items[i];
        if (i == 1 && sheet->is_points)
            pieces_read_ahead(pieces, reader->capacity);
        /* A piece that starts inside quotes was misread. */
        if (piece->rows > 0 && row.next.at == piece->start.at) {
            piece_move_rows(sheet, piece, reader->stored);
            reader->data_rows = reader->stored += piece->rows;
            row.next = piece->stop;
        }
        for (row.stop = piece->end; row_next(&row);)
            if (!row.is_comment && !take_row(reader, &row, error))
                return false;
    }
    return cancel_check(sheet->csv.cancel, error);
}

bool values_read(struct sheet *sheet, struct error *error)
{
    struct columns *const columns = sheet->columns;
    struct arena *const arena = sheet->resources->arena;
    struct pieces pieces = {sheet};
    if (!pieces_cut(&pieces, error))
        return false;
    /* A table may have as many rows again that are skipped. */
    const uint32_t most = sheet->is_points ? sheet->max_rows : 2 * sheet->max_rows + 1000;
    struct value_reader reader = {sheet, MIN(pieces.lines + 1, most)};
    columns->lines = arena_alloc(arena, reader.capacity, sizeof *columns->lines, error);
    if (columns->lines == NULL || !read_pieces(&reader, &pieces, error))
        return false;
    arena_free(arena, pieces.items);
    /* A label such as Max may be the data's, so at the end it needs a sure summary beside it. */
    if (reader.summary == (sheet->is_points ? SUMMARY_SURELY : SUMMARY_PERHAPS)) {
        *error = reader.on_summary;
        return false;
    }

    columns->row_count = reader.data_rows;
    const uint32_t last_line = reader.data_rows > 0 ? columns->lines[reader.data_rows - 1] : 0;
    for (uint32_t i = 0; i < columns->list.count; i++) {
        struct column *const column = &columns->list.items[i];
        column->fault.line = column->fault.line <= last_line ? column->fault.line : 0;
        column_measure(column, columns->row_count);
    }
    columns_count_numeric(columns);
    return true;
}

bool fail_on_row_count(struct error *error, const struct sheet *sheet)
{
    return fail_too_large_at(error, &sheet->input, NULL,
                             "it has more than the limit of %u rows. Thin it out.",
                             sheet->max_rows);
}

uint32_t values_late_line(const struct columns *columns)
{
    const struct column *const last = &columns->list.items[MAX(columns->width, 1) - 1];
    uint32_t row = 0;
    while (columns->width > 0 && isnan(last->values[row]))
        row++;
    return row > 0 ? columns->lines[row] : 0;
}
