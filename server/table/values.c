#include "table/values.h"

#include <math.h>
#include <string.h>

#include "base/spelling.h"

enum {
    PIECE_BYTES = 128 << 10,
    MAX_PIECE_CELLS = 512, /* wider rows are read by one thread */
    SUMMARY_BYTES = 4096,  /* at the end of a list of points, where a summary is looked for */
};

/* Lines that another thread may read ahead. It stops at a row that would need a decision. */
struct text_piece {
    struct line_start start, stop; /* `stop` is after the last row that was read ahead */
    const char *end;
    uint32_t stored; /* rows, from the place that the first would have if every line were one */
};

/* "Max" or "mean field" could label a row of data too, and so could a note right of the numbers. */
enum summary { SUMMARY_NONE, SUMMARY_PERHAPS, SUMMARY_SURELY };

/* Every row is stored, but it counts only once it is known to be data, or has data below it. */
struct value_reader {
    struct sheet *sheet;
    struct text_piece *pieces;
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

/* Fails for a row of data whose cells may lie in other columns than they were meant for. */
static bool check_layout(const struct sheet *sheet, const struct row *row, struct error *error)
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

static inline void put_value(const struct column *column, uint32_t row, const struct cell *cell)
{
    if (column->values == NULL)
        return;
    column->values[row] = cell->kind == CELL_NUMBER ? cell->value : NAN;
    column->notations[row] = cell->notation;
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
        put_value(column, reader->stored, cell);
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
    struct text label;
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
    return check_layout(sheet, row, error);
}

static bool count_lines(void *context, uint32_t index, void *scratch)
{
    (void)scratch;
    struct text_piece *const piece = &((struct value_reader *)context)->pieces[index];
    piece->stored = count_line_breaks(piece->start.at, piece->end);
    return true;
}

/* Stores the rows of a piece for as long as they change nothing else: no column gets its first
 * number or its first fault, and nothing is wrong. */
static bool read_ahead(void *context, uint32_t index, void *scratch)
{
    (void)scratch;
    const struct value_reader *const reader = context;
    const struct sheet *const sheet = reader->sheet;
    const struct columns *const columns = sheet->columns;
    struct text_piece piece = reader->pieces[index + 1];
    const uint32_t first = piece.start.line - sheet->data.line;
    struct cell cells[MAX_PIECE_CELLS];
    struct row row = {cells, MAX_PIECE_CELLS, &sheet->csv, .next = piece.start, .stop = piece.end};
    struct error ignored;
    for (; row_next(&row) && sheet->csv.end - row.next.at >= SUMMARY_BYTES; piece.stop = row.next) {
        if (row.is_comment)
            continue;
        const uint32_t place = first + piece.stored;
        bool is_plain = place < reader->capacity && !row.is_too_wide &&
                        row.count <= columns->list.count && check_layout(sheet, &row, &ignored);
        for (uint32_t i = 0; i < columns->list.count && is_plain; i++) {
            const struct column *const column = &columns->list.items[i];
            const struct cell *const cell = row_cell(&row, i);
            is_plain = cell->kind == CELL_NUMBER ? column->values != NULL && isfinite(cell->value)
                                                 : column->fault.line > 0;
            put_value(column, place, cell);
        }
        if (!is_plain)
            break;
        columns->lines[place] = row.start.line;
        piece.stored++;
    }
    reader->pieces[index + 1] = piece;
    return !is_cancelled(sheet->csv.cancel);
}

/* Takes over the rows that were read ahead, and closes the gap that blank lines have left. */
static void take_piece(struct value_reader *reader, const struct text_piece *piece)
{
    const struct columns *const columns = reader->sheet->columns;
    const uint32_t from = piece->start.line - reader->sheet->data.line, to = reader->stored;
    for (uint32_t i = 0; i < columns->list.count && from > to; i++) {
        const struct column *const column = &columns->list.items[i];
        if (column->values == NULL)
            continue;
        memmove(column->values + to, column->values + from, piece->stored * sizeof(double));
        memmove(column->notations + to, column->notations + from, piece->stored);
    }
    memmove(columns->lines + to, columns->lines + from, piece->stored * sizeof *columns->lines);
    reader->data_rows = reader->stored += piece->stored;
}

/* This thread takes the pieces in order, and reads every row that was not read ahead. So results
 * and errors do not depend on the threads. A piece that starts inside quotes is read again. */
static bool read_pieces(struct value_reader *reader, uint32_t count, struct error *error)
{
    const struct sheet *const sheet = reader->sheet;
    struct row row = csv_rows(&sheet->csv, sheet->data, NULL);
    for (uint32_t i = 0; i < count; i++) {
        const struct text_piece *const piece = &reader->pieces[i];
        if (i == 1 && sheet->is_points && sheet->columns->list.count <= MAX_PIECE_CELLS)
            thread_pool_run(sheet->resources->threads, read_ahead, reader, count - 1, NULL);
        if (piece->stored > 0 && row.next.at == piece->start.at) {
            take_piece(reader, piece);
            row.next = piece->stop;
        }
        for (row.stop = piece->end; row_next(&row);)
            if (!row.is_comment && !take_row(reader, &row, error))
                return false;
    }
    return cancel_check(sheet->csv.cancel, error);
}

/* Cuts the data into pieces, and makes room for a row on each line. */
static bool cut_pieces(struct value_reader *reader, uint32_t count, struct error *error)
{
    const struct sheet *const sheet = reader->sheet;
    const char *at = sheet->data.at, *const end = sheet->csv.end;
    for (uint32_t i = 0; i < count; at = reader->pieces[i++].end)
        reader->pieces[i] = (struct text_piece){
            {at}, .end = skip_line_break(line_end(at + MIN(PIECE_BYTES, end - at), end), end)};
    thread_pool_run(sheet->resources->threads, count_lines, reader, count, NULL);
    uint32_t lines = 0;
    for (struct text_piece *piece = reader->pieces; piece < reader->pieces + count; piece++) {
        piece->start.line = sheet->data.line + lines;
        lines += piece->stored;
        piece->stored = 0;
    }
    /* A table may have as many rows again that are skipped. */
    reader->capacity = (uint32_t)MIN(
        lines + 1, sheet->is_points ? sheet->max_rows : 2 * (size_t)sheet->max_rows + 1000);
    sheet->columns->lines =
        arena_alloc(sheet->resources->arena, reader->capacity, sizeof(uint32_t), error);
    return sheet->columns->lines != NULL;
}

static bool measure_column(void *context, uint32_t index, void *scratch)
{
    (void)scratch;
    struct columns *const columns = context;
    column_measure(&columns->list.items[index], columns->row_count);
    return true;
}

bool values_read(struct sheet *sheet, struct error *error)
{
    struct columns *const columns = sheet->columns;
    struct arena *const arena = sheet->resources->arena;
    const uint32_t count = (uint32_t)((sheet->csv.end - sheet->data.at) / PIECE_BYTES + 1);
    struct value_reader reader = {sheet, arena_alloc(arena, count, sizeof *reader.pieces, error)};
    if (reader.pieces == NULL || !cut_pieces(&reader, count, error) ||
        !read_pieces(&reader, count, error))
        return false;
    arena_free(arena, reader.pieces);
    /* A label such as Max may be the data's, so at the end it needs a sure summary beside it. */
    if (reader.summary == (sheet->is_points ? SUMMARY_SURELY : SUMMARY_PERHAPS)) {
        *error = reader.on_summary;
        return false;
    }

    columns->row_count = reader.data_rows;
    const uint32_t last_line = reader.data_rows > 0 ? columns->lines[reader.data_rows - 1] : 0;
    for (uint32_t i = 0; i < columns->list.count; i++)
        if (columns->list.items[i].fault.line > last_line)
            columns->list.items[i].fault.line = 0;
    thread_pool_run(count > 1 ? sheet->resources->threads : NULL, measure_column, columns,
                    columns->list.count, NULL);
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
