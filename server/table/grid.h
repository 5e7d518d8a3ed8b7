/* A table's text cut into rows and cells, before anything is known of their meaning. */
#ifndef SERVER_TABLE_GRID_H
#define SERVER_TABLE_GRID_H

#include "radial/error.h"
#include "radial/table.h"
#include "table/number.h"

enum {
    GRID_MAX_BYTES = 1 << 28,
    GRID_MAX_ROWS = 2 * TABLE_MAX_ROWS + 1000, /* allows a comment beside every row of data */
};

static inline size_t grid_row_bound(size_t bytes)
{
    return MIN(bytes / 2 + 1, GRID_MAX_ROWS);
}

/* Four bytes, since a file can hold as many cells as bytes. */
struct cell {
    unsigned offset : 29; /* into the grid's text */
    unsigned kind : 3;
};

struct row {
    const char *source; /* in the caller's text; past the marker, for a comment */
    uint32_t source_bytes;
    uint32_t line;
    uint32_t first_cell, cells; /* empty ones included; a comment has none */
    uint32_t numbers, texts;
    bool comment;
    bool after_blank; /* a blank line or a row of empty cells comes just before */
    bool leads_with_number;
    bool unsplit; /* it has a CELL_UNSPLIT */
};

struct grid {
    char separator;     /* a space stands for any run of spaces and tabs */
    bool cut_short;     /* there were far more rows than a table may have */
    bool has_bare_pair; /* some row has two numbers or more, and no text */
    uint32_t row_count;
    struct row *rows; /* all but the blank ones */
    struct cell *cells;
    char *text;
};

/* `text` has no NUL and at most GRID_MAX_BYTES, and must outlive the grid's `source` pointers.
 * Fails only for want of memory. The caller frees the grid either way. */
bool grid_split(const char *text, size_t bytes, char separator, struct grid *grid,
                struct error *error);

/* The same, with the separator that makes the best sense of the text. */
bool grid_read(const char *text, size_t bytes, struct grid *grid, struct error *error);

/* Leaves all zeros, on which it is safe. */
void grid_free(struct grid *grid);

/* Columns count from 0, and a row is empty past its end. */
enum cell_kind cell_kind(const struct grid *grid, const struct row *row, uint32_t column);
const char *cell_text(const struct grid *grid, const struct row *row, uint32_t column);

/* Only for a CELL_NUMBER. */
struct numeral cell_numeral(const struct grid *grid, const struct row *row, uint32_t column);

/* Whether the row is a sentence that spaces have cut into words, some of them numbers. */
bool row_is_prose(const struct grid *grid, const struct row *row);

/* Fills `error` with a fault of the table at that line. Returns false. */
bool fail_at_line(struct error *error, uint32_t line, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

#endif
