/* What one cell of a table holds, and numbers as each locale writes them. */
#ifndef SERVER_TABLE_CELL_H
#define SERVER_TABLE_CELL_H

#include "base/text.h"

#define DIGITS "0123456789"

/* The kinds from CELL_TEXT on are all text. Those after it tell damaged data from a title. */
enum cell_kind {
    CELL_EMPTY,
    CELL_NUMBER,
    CELL_TEXT,
    CELL_MALFORMED, /* stands where a number was meant: 0.5x, NaN, #DIV/0! */
    CELL_BRACKETED, /* the first or last number of a list in brackets */
    CELL_UNSPLIT,   /* several numbers, with a separator other than the table's between them */
};

/* How a number is written, as bits. Shifted left by COMMA, the first three are for the comma. */
enum marks {
    MARK_DECIMAL = 1,
    MARK_THOUSANDS = 2,
    MARK_DOUBTFUL = 4,  /* as in 1.234, whose `value` takes the mark for a decimal one */
    MARK_HUNDREDS = 64, /* a whole number of three digits */
};
enum { POINT = 0, COMMA = 3 };

struct cell {
    struct text text; /* without its quotes and the blanks around it */
    double value;     /* the nearest double; infinite if the number is too large for one */
    enum cell_kind kind;
    uint8_t marks;
    bool quoted;
};

void cell_read(struct cell *cell, const char *at, const char *end);

/* Reads the number that starts at `at`, and returns its end, or NULL if none does. A `bare` one has
 * no marks but points, so it cannot run into the next cell. */
const char *cell_scan(const char *at, const char *end, bool bare, struct cell *cell);

/* The same in a third of the time, but only for up to 15 digits with a minus sign and a point. What
 * follows may show that the cell is not all read. */
const char *cell_scan_plain(const char *at, const char *end, struct cell *cell);

/* Whether the bytes start with a cell such as #N/A or #WERT!, and not with a comment. */
bool is_spreadsheet_error(const char *at, const char *end);

/* Skips spaces, tabs, line breaks and no-break spaces. */
const char *skip_blanks(const char *at, const char *end);

/* Skips the characters of `set`. */
const char *skip_any(const char *at, const char *end, const char *set);

/* Whether the bytes, in any letter case, are one of `words`, each of which ends in a bar. */
bool is_one_of(const char *at, const char *end, const char *words);

#endif
