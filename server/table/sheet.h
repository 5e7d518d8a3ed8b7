/* A file or a JSON array on its way to columns, for tables and for points. sheet_open() finds the
 * separator and the shape of the data in a sample of the first rows. header_read() then finds where
 * the data starts and what its columns are called, and values_read() reads all of its rows. */
#ifndef SERVER_TABLE_SHEET_H
#define SERVER_TABLE_SHEET_H

#include "base/resources.h"
#include "table/columns.h"
#include "table/row.h"

enum {
    SUMMARY_BYTES = 4096, /* at the end of a list of points, where a summary is looked for */
    UNLIMITED_ROWS = 1 << 30,
};

struct header_line {
    struct line_start below;
    uint32_t cell_count, name_count; /* the columns that it spans, and those that it names */
    bool is_comment;
    bool is_in_words;       /* a comment that only single spaces cut, so it may be a mere remark */
    bool has_own_separator; /* a comment that another separator than the data's cuts */
};

/* Must not move. */
struct sheet {
    /* The caller sets these, and leaves the rest all zeros. */
    struct input input; /* decoded already */
    const struct resources *resources;
    struct columns *columns; /* starts as all zeros, and outlives the sheet */
    uint32_t max_rows;
    bool is_points; /* then no row is skipped, and a bare 12,5 is two numbers */

    struct csv csv;
    struct text keys;             /* of JSON's records, as a line of the file */
    uint32_t numbers_after_label; /* 0, or how many to expect where every row starts with a label */
    const char *pandas_header;    /* the start of a first row such as ",0,1", or NULL */
    struct row first;             /* the first typical row; with no cells, the sample's end */
    uint32_t cell_count;          /* of the widest typical row */
    uint32_t expected_cells;      /* as the header has it, or else the narrowest row */

    struct line_start data;
    struct header_line header[MAX_HEADER_LINES];
    uint32_t header_count;

    uint32_t blank_line; /* the first among the data, or 0 */
};

/* Close the sheet whether or not this fails. That also frees the columns' `lines`. */
bool sheet_open(struct sheet *sheet, struct error *error);
void sheet_close(struct sheet *sheet);

/* Fails for a text of one line in which a line break is typed out. */
bool check_line_breaks(const struct input *input, struct error *error);

/* Whether the row has the shape of the data. */
bool sheet_is_typical(const struct sheet *sheet, const struct row *row);

/* Whether a row next to the data is more of it, sound or damaged, and no title or footer. */
bool sheet_continues_data(const struct sheet *sheet, const struct row *row);

/* Fails for a row of data whose cells may lie in other columns than they were meant for. */
bool sheet_check_layout(const struct sheet *sheet, const struct row *row, struct error *error);

/* Fails for a row with too many cells, and otherwise makes sure that each cell has a column. */
bool sheet_make_room(struct sheet *sheet, const struct row *row, struct error *error);

#endif
