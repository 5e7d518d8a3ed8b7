#include "table/pieces.h"

enum { PIECE_BYTES = 32 << 10, MAX_PIECE_CELLS = 512 /* wider rows are left to one thread */ };

static bool count_lines(void *items, uint32_t index, void *scratch)
{
    (void)scratch;
    struct text_piece *const piece = (struct text_piece *)items + index;
    piece->lines = count_line_breaks(piece->start.at, piece->end);
    return true;
}

bool pieces_cut(struct pieces *pieces, struct error *error)
{
    const struct sheet *const sheet = pieces->sheet;
    const char *at = sheet->data.at, *const end = sheet->csv.end;
    pieces->count = (uint32_t)((end - at) / PIECE_BYTES + 1);
    pieces->items =
        arena_alloc(sheet->resources->arena, pieces->count, sizeof *pieces->items, error);
    if (pieces->items == NULL)
        return false;
    for (uint32_t i = 0; i < pieces->count; at = pieces->items[i++].end)
        pieces->items[i] = (struct text_piece){
            {at}, .end = skip_line_break(line_end(at + MIN(PIECE_BYTES, end - at), end), end)};
    thread_pool_run(sheet->resources->threads, count_lines, pieces->items, pieces->count, NULL);
    for (uint32_t i = 0; i < pieces->count; pieces->lines += pieces->items[i++].lines)
        pieces->items[i].start.line = sheet->data.line + pieces->lines;
    return true;
}

static bool read_ahead(void *context, uint32_t index, void *scratch)
{
    (void)scratch;
    const struct pieces *const pieces = context;
    const struct sheet *const sheet = pieces->sheet;
    const struct columns *const columns = sheet->columns;
    struct text_piece piece = pieces->items[index + 1];
    const uint32_t first = piece.start.line - sheet->data.line;
    struct cell cells[MAX_PIECE_CELLS];
    struct row row = {cells, MAX_PIECE_CELLS, &sheet->csv, .next = piece.start, .stop = piece.end};
    struct error ignored;
    for (; row_next(&row) && sheet->csv.end - row.next.at >= SUMMARY_BYTES; piece.stop = row.next) {
        if (row.is_comment)
            continue;
        const uint32_t place = first + piece.rows;
        bool is_plain = place < pieces->capacity && !row.is_too_wide &&
                        row.count <= columns->list.count &&
                        sheet_check_layout(sheet, &row, &ignored);
        for (uint32_t i = 0; i < columns->list.count && is_plain; i++) {
            const struct column *const column = &columns->list.items[i];
            const struct cell *const cell = row_cell(&row, i);
            is_plain = cell->kind == CELL_NUMBER ? column->values != NULL && isfinite(cell->value)
                                                 : column->fault.line > 0;
            column_put(column, place, cell);
        }
        if (!is_plain)
            break;
        columns->lines[place] = row.start.line;
        piece.rows++;
    }
    pieces->items[index + 1] = piece;
    return !is_cancelled(sheet->csv.cancel);
}

void pieces_read_ahead(struct pieces *pieces, uint32_t capacity)
{
    pieces->capacity = capacity;
    thread_pool_run(pieces->sheet->resources->threads, read_ahead, pieces, pieces->count - 1, NULL);
}

void piece_move_rows(const struct sheet *sheet, const struct text_piece *piece, uint32_t to)
{
    const struct columns *const columns = sheet->columns;
    const uint32_t from = piece->start.line - sheet->data.line;
    for (uint32_t i = 0; i < columns->list.count && from > to; i++) {
        const struct column *const column = &columns->list.items[i];
        if (column->values == NULL)
            continue;
        memmove(column->values + to, column->values + from, piece->rows * sizeof(double));
        memmove(column->notations + to, column->notations + from, piece->rows);
    }
    memmove(columns->lines + to, columns->lines + from, piece->rows * sizeof *columns->lines);
}
