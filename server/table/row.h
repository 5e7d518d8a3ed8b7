/* One line of a table cut into cells, before anything is known of their meaning. */
#ifndef SERVER_TABLE_ROW_H
#define SERVER_TABLE_ROW_H

#include "base/arena.h"
#include "table/cell.h"

enum { ROW_MAX_CELLS = 1 << 16 };

/* A space stands for any run of spaces and tabs. These two are for names that hold spaces. */
enum {
    AT_WIDE_GAPS = 1, /* a tab, or two spaces */
    AT_WORDS,         /* also one space, but not before a unit in brackets */
};

/* The cells' memory serves one row after another. Starts as all zeros but for the last two. */
struct row {
    struct text source; /* past the marker, for a comment */
    uint32_t line;
    uint32_t count, numbers, texts; /* of the cells; a comment has none */
    bool comment, quoted, after_blank, leads_with_number;
    bool unsplit, too_wide; /* it has a CELL_UNSPLIT; cells past ROW_MAX_CELLS were dropped */
    struct cell *cells;
    uint32_t capacity;
    struct arena *arena;
    struct error *failure; /* filled, with nothing else to show for it, if memory runs out */
};

void row_clear(struct row *row);
/* The column must be empty so far. */
void row_set(struct row *row, uint32_t column, const struct cell *cell);

/* Fills the row from the line at `at`, with CSV's quotes, unless it is a comment. Returns the end
 * of its last line. */
const char *row_split(struct row *row, const char *at, const char *end, char separator);

/* 0 unless the line from `at` to `end` is a comment. */
size_t comment_marker_length(const char *at, const char *end);

/* Columns count from 0, and a row is empty past its end. */
static inline const struct cell *row_cell(const struct row *row, uint32_t column)
{
    static const struct cell empty = {.text = {"", 0}};
    return column < row->count ? &row->cells[column] : &empty;
}

/* Whether the row is a line such as |---|---| under a header. */
bool row_is_rule(const struct row *row);

/* The first line break from `at` on, or `end`; and the start of the line after a break. */
const char *line_end(const char *at, const char *end);
const char *skip_line_break(const char *at, const char *end);
uint32_t count_line_breaks(const char *at, const char *end);

/* Fills `error` with an ERROR_BAD_TABLE for matrix_name_error() to complete. Returns false. */
bool fail_at_line(struct error *error, uint32_t line, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

#define TEXT_OF(literal) ((struct text){literal, sizeof(literal) - 1})

/* The arguments for a "%.*s". */
#define SHOWN(text) QUOTED((text).bytes, (text).length)

#endif
