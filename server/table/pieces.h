/* Cuts a sheet's data into pieces of whole lines, whose plain rows other threads read ahead. */
#ifndef SERVER_TABLE_PIECES_H
#define SERVER_TABLE_PIECES_H

#include "table/sheet.h"

struct text_piece {
    struct line_start start, stop; /* `stop` is after the last row that was read ahead */
    const char *end;
    uint32_t lines, rows; /* that it has, and that were read ahead */
};

struct pieces {
    const struct sheet *sheet; /* the caller sets this, and leaves the rest all zeros */
    struct text_piece *items;  /* in the arena */
    uint32_t count, lines, capacity;
};

bool pieces_cut(struct pieces *pieces, struct error *error);

/* Reads each piece but the first for as long as its rows need no decision: no column gets its first
 * number or its first fault, and nothing is wrong. A piece's rows go into the columns, which have
 * room for `capacity`, from the place that the first would have if every line were a row. */
void pieces_read_ahead(struct pieces *pieces, uint32_t capacity);

/* Moves those rows up to their true place, which blank lines and comments make an earlier one. */
void piece_move_rows(const struct sheet *sheet, const struct text_piece *piece, uint32_t to);

#endif
