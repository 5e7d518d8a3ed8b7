/* What one cell of a table holds, and numbers as each locale writes them. */
#ifndef SERVER_TABLE_NUMBER_H
#define SERVER_TABLE_NUMBER_H

#include "radial/portable.h"

#define DIGITS "0123456789"

enum { NUMERAL_MAX_BYTES = 400 }; /* any double fits, even with no exponent */

/* A number as it is written. It points into the text that was scanned. */
struct numeral {
    const char *digits, *end; /* the part before any exponent, marks included */
    const char *point;        /* the decimal mark, or NULL */
    char grouping;            /* the first byte of the mark between thousands, or 0 */
    bool doubtful;            /* `point` could mark thousands instead, as in 1,234 */
    bool negative;
    long exponent; /* a per cent sign lowers it by 2 */
};

/* Returns the end of the number that starts `text`, or NULL if none does. */
const char *numeral_scan(const char *text, struct numeral *numeral);

/* The nearest double; infinite if the number is too large for one. */
double numeral_value(const struct numeral *numeral);

/* The kinds from CELL_TEXT on are all text. The last two tell damaged data from a title. */
enum cell_kind {
    CELL_EMPTY,
    CELL_NUMBER,
    CELL_TEXT,
    CELL_MALFORMED, /* stands where a number was meant: 0.5x, NaN, #DIV/0! */
    CELL_UNSPLIT,   /* several numbers, with a separator other than the table's between them */
};

/* `text` has no blanks around it. */
enum cell_kind cell_kind_of(const char *text);

/* Whether the bytes up to `end` start with a cell such as #N/A or #WERT!, and not a comment. */
bool is_spreadsheet_error(const char *text, const char *end);

/* The length of the space, tab, line break or no-break space at `text`, or 0. */
size_t blank_length(const char *text);
extern const char *const cell_blanks[]; /* ends in NULL */

#endif
