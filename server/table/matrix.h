/* A file or a JSON array as a matrix of numbers with named columns, for tables and for points.
 * Its first rows show the header and the columns. One pass then reads the columns that are chosen,
 * and nothing is kept of the others. All memory is the arena's. */
#ifndef SERVER_TABLE_MATRIX_H
#define SERVER_TABLE_MATRIX_H

#include "table/marks.h"
#include "table/scanner.h"

enum { MATRIX_MAX_HEADINGS = 4, COLUMN_LIST_BYTES = 360 };

/* What the first rows of data show of a column. */
struct column {
    struct cell top; /* or, if there are no numbers above it, the first malformed cell */
    uint32_t top_line, numbers, texts;
    double last;
    bool falls, skips; /* somewhere a number is not above the one before; is not one above it */
};

/* A line of names above the data. There can be several: groups, names, units. */
struct heading {
    struct row names;
    struct position below;
    uint32_t shift; /* 1 where the first column has no name, as R and pandas write it */
    bool in_words;  /* a comment that only single spaces cut, which may be a mere remark */
    bool aligned;   /* false if there is no telling which column each name is over */
};

/* Must not move. */
struct matrix {
    struct scanner scanner;
    bool is_points; /* then no row is skipped, and nothing may stand below the data */
    char separator; /* as the file seems to have it, for the meaning of 1,234 */

    struct position top;  /* of the data */
    uint32_t top_line;    /* 0 if no row has numbers */
    uint32_t after_label; /* 0, or how many numbers follow where every row starts with a label */
    struct column *columns;
    uint32_t column_count; /* text included */
    uint32_t width;        /* up to the last column of numbers */
    uint32_t numeric_count, first_numeric, widest_line;
    uint32_t expected_cells; /* as the header has it, or else the narrowest row */
    struct heading headings[MATRIX_MAX_HEADINGS]; /* the nearest to the data first */
    uint32_t heading_count;

    /* The caller sets these between matrix_open() and matrix_read(). */
    uint32_t chosen[MAX_CHOSEN_COLUMNS], chosen_count;
    bool is_all_chosen; /* for being the only columns of numbers, so another is an error */

    uint32_t row_count, capacity;
    double *values;  /* finite; `chosen_count` for each row */
    uint32_t *lines; /* of each row */
};

/* `text` must outlive the matrix. Errors of both go through matrix_name_error(). */
bool matrix_open(struct matrix *matrix, struct text text, uint32_t max_rows, bool is_points,
                 const struct resources *resources, struct error *error);
bool matrix_read(struct matrix *matrix, struct error *error);

/* Makes an error of the file one of `parameter`, and ERROR_BAD_TABLE into `code`. Returns false. */
bool matrix_name_error(struct error *error, const char *parameter, enum error_code code);

/* Whether the scanner's row has the data's shape, and whether it belongs to data that it is next
 * to, be it sound or damaged. */
bool matrix_is_at_typical_row(const struct matrix *matrix);
bool matrix_is_at_more_data(const struct matrix *matrix);

/* The step of matrix_open() that fills `headings`, from the rows above the data, nearest first. */
void matrix_find_headings(struct matrix *matrix, const struct position *above, uint32_t count);

/* Empty if the column has no name there. */
struct text heading_name(const struct heading *heading, uint32_t column);

/* From MATCH_WITH_UNIT on, an underscore stands for any character but a letter or digit. */
enum match { MATCH_EXACT, MATCH_ANY_CASE, MATCH_WITH_UNIT, MATCH_FIRST_WORDS };
bool name_matches(struct text header, struct text name, enum match match);
bool is_radius_name(struct text name);
bool is_unit(const char *at, const char *end);

/* Returns how many columns have the name, at the closest match up to `loosest` and in the nearest
 * heading at which any has. With `is_points`, the data then starts just below that heading. */
uint32_t matrix_find_name(struct matrix *matrix, struct text name, enum match loosest,
                          uint32_t *column);

/* Adds to `chosen` the column with that number from 1 or, if quoted or no number, with that name.
 * The error lists the columns, and is one of `parameter`. */
bool matrix_choose(struct matrix *matrix, const char *parameter, const struct cell *name,
                   struct error *error);

/* The same for each name in the parameter's value. */
bool matrix_choose_list(struct matrix *matrix, const char *parameter, struct text list,
                        uint32_t fewest, uint32_t most, struct error *error);

/* Writes `1 "r", 2 "counts"` or, with no names, each column's first cell. Returns `list`. */
const char *matrix_list_columns(const struct matrix *matrix, char list[COLUMN_LIST_BYTES]);

#endif
