/* Cuts delimited text into rows of cells, before anything is known of their meaning. Only one row
 * is in memory at a time, and cutting cannot fail.
 *
 *     for (struct row row = csv_rows(csv, csv->start, csv->end); row_next(&row);)
 */
#ifndef SERVER_TABLE_ROW_H
#define SERVER_TABLE_ROW_H

#include "radial/cancel.h"
#include "table/cell.h"

enum { ROW_MAX_CELLS = 1 << 16 };

/* As a separator, a space stands for any run of spaces and tabs. These two stand for fewer of them,
 * to cut a header whose names hold spaces. */
enum {
    AT_WIDE_GAPS = 1, /* a tab, or two spaces */
    AT_WORDS,         /* also one space, but not before a unit in brackets */
};

struct line_start {
    const char *at;
    uint32_t line; /* from 1 */
};

/* The text, and how it is cut. */
struct csv {
    struct line_start start;
    const char *end;
    char separator;
    bool is_json;       /* the text was made from JSON */
    bool has_bare_rows; /* spaces separate, and some rows hold nothing but numbers */
    struct cell *cells; /* room for one row, which every row of this text uses in turn */
    uint32_t capacity;
    const struct cancel_token *cancel; /* once it is set, there are no more rows */
};

struct row {
    struct cell *cells;
    uint32_t capacity;
    const struct csv *csv;
    struct line_start start, next;
    const char *stop; /* no row starts here or later */

    struct text text;               /* of a comment, what follows its marker */
    uint32_t count, numbers, texts; /* of the cells; a comment has none */
    uint32_t malformed;             /* of the texts, those that are not plain CELL_TEXT */
    bool is_comment, has_quotes, has_unsplit_cell;
    bool follows_blank;     /* a blank line is above it, with at most comments between */
    bool leads_with_number; /* no text stands before its first number */
    bool is_prose;          /* a sentence that spaces have cut into words, some of them numbers */
    bool is_too_wide;       /* the cells past `capacity` were dropped */
};

static inline struct row csv_rows(const struct csv *csv, struct line_start from, const char *stop)
{
    return (struct row){csv->cells, csv->capacity, csv, .next = from, .stop = stop};
}

/* Moves on to the next row that is not blank, or returns false. */
bool row_next(struct row *row);

/* Fills a row that has its `cells` and `capacity` from the line at `start`. Returns the end of its
 * last line, as quotes can hold line breaks. */
const char *row_split(struct row *row, const char *start, const char *end, char separator);

/* Columns count from 0, and a row is empty past its end. */
static inline const struct cell *row_cell(const struct row *row, uint32_t column)
{
    static const struct cell empty = {.text = {"", 0}};
    return column < row->count ? &row->cells[column] : &empty;
}

/* Whether the row is a line such as |---|---| under a header. */
bool row_is_rule(const struct row *row);

static inline bool is_line_end(const char *at, const char *end)
{
    return at == end || *at == '\n' || *at == '\r';
}

/* The first line break from `at` on, or `end`; and the start of the line after a break. */
const char *line_end(const char *at, const char *end);
const char *skip_line_break(const char *at, const char *end);
uint32_t count_line_breaks(const char *at, const char *end);

/* The length of the marker that makes the line from `at` to `end` a comment, or 0. */
size_t comment_marker_length(const char *at, const char *end);

#endif
