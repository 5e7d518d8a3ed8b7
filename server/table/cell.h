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
    CELL_MALFORMED, /* it stands where a number was meant, as 0.5x, NaN and #DIV/0! do */
    CELL_BRACKETED, /* the first or last number of a list in brackets, such as "x = [0" */
    CELL_UNSPLIT,   /* several numbers, with a separator other than the file's between them */
};

/* How a number is written. The comma's bits are the point's, shifted left by COMMA_SHIFT. */
enum notation {
    POINT_DECIMAL = 1,
    POINT_THOUSANDS = 2,
    POINT_AMBIGUOUS = 4, /* as in 1.234, whose value is given as if the point were decimal */
    COMMA_DECIMAL = 8,
    COMMA_THOUSANDS = 16,
    COMMA_AMBIGUOUS = 32,
    THREE_DIGITS = 64, /* a whole number such as 950, beside which 1,200 looks like a count */
    AMBIGUOUS = POINT_AMBIGUOUS | COMMA_AMBIGUOUS,
};
enum { COMMA_SHIFT = 3 };

struct cell {
    struct text text; /* without its quotes and the blanks around it */
    double value;     /* the nearest double; infinite if the number is too large for one */
    enum cell_kind kind;
    uint8_t notation;
    bool is_quoted;
};

struct cell cell_read(const char *at, const char *end);

/* The fast path, for a number as C writes it. Returns its end, or NULL if none starts at `at`. The
 * result stands only if the cell ends there too. */
const char *cell_scan_plain(const char *at, const char *end, struct cell *cell);

/* Whether the bytes start with a cell such as #N/A or #WERT!, which is no comment. */
bool is_spreadsheet_error(const char *at, const char *end);

/* Skips the characters of `set`. */
const char *skip_any(const char *at, const char *end, const char *set);

/* Skips spaces, tabs, line breaks and no-break spaces. */
const char *skip_blanks(const char *at, const char *end);

#endif
