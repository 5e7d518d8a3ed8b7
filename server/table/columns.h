/* A file as named columns of numbers. It has no pointer into the file's text. */
#ifndef SERVER_TABLE_COLUMNS_H
#define SERVER_TABLE_COLUMNS_H

#include <math.h>

#include "base/array.h"
#include "base/input.h"
#include "table/cell.h"

enum { MAX_HEADER_LINES = 4 };

/* The first cell of a column that cannot be read. It is an error only if the column is used. */
struct cell_fault {
    uint32_t line;       /* 0 if there is none */
    enum cell_kind kind; /* CELL_NUMBER for one that is ambiguous or too large */
    bool is_too_large;
    char text[SHOWN_CAPACITY];
};

struct column_figures {
    uint32_t numbers;
    double first, last, min, max;
    uint8_t notation; /* of all the numbers together */
    bool falls;       /* some number is not above the one before */
    bool skips;       /* some number of the sample is not the one before plus 1 */
};

struct column {
    /* A header can have lines for groups, names and units. The nearest to the data comes first. */
    struct text names[MAX_HEADER_LINES];
    double *values;     /* for each row, NaN where it has no number; NULL if none has one */
    uint8_t *notations; /* of each value, until the column is settled; in the same allocation */
    struct column_figures figures;
    struct cell_fault fault;
    uint32_t texts;
    bool labels_vary; /* some cell's text is not that of the first row */
};

struct columns {
    ARRAY(struct column) list;
    uint32_t name_line;                           /* the header's line with the names to show */
    uint32_t numeric_count, first_numeric, width; /* up to the last column that has numbers */
    uint32_t row_count; /* 0 until all rows are read; the figures are then those of a sample */
    uint32_t *lines;    /* of each row */
    char separator;     /* as it first seemed, which tells what 1,234 means */
};

static inline void figures_add(struct column_figures *figures, double value, uint8_t notation)
{
    if (figures->numbers++ == 0) {
        figures->first = figures->min = figures->max = value;
    } else {
        figures->falls |= value <= figures->last;
        figures->skips |= value != figures->last + 1;
    }
    figures->min = MIN(figures->min, value);
    figures->max = MAX(figures->max, value);
    figures->last = value;
    figures->notation |= notation;
}

static inline void column_put(const struct column *column, uint32_t row, const struct cell *cell)
{
    if (column->values == NULL)
        return;
    column->values[row] = cell->kind == CELL_NUMBER ? cell->value : NAN;
    column->notations[row] = cell->notation;
}

/* Adds empty columns until there are `count`. */
bool columns_widen(struct columns *columns, uint32_t count, struct arena *arena,
                   struct error *error);

/* Sets the figures of a column from its values, and `numeric_count` and the like from those. */
void column_measure(struct column *column, uint32_t row_count);
void columns_count_numeric(struct columns *columns);

/* Decides whether a column's 1,234 is 1.234 or 1234, by its own numbers and by the `notation` of
 * the others in use. Where that stays unclear, the column has a fault. */
void column_settle(struct columns *columns, uint32_t index, uint8_t notation);

/* Whether `min` and `max` are of all rows, and do not depend on what a number like 1,234 means. */
bool column_has_sure_range(const struct columns *columns, uint32_t index);

/* Makes the cell the column's fault, unless it has one on an earlier line. */
void column_note_fault(struct column *column, uint32_t line, const struct cell *cell);

/* Fails if the column has a fault. */
bool column_check(const struct columns *columns, uint32_t index, const struct input *input,
                  struct error *error);

/* Fails, saying why the cell cannot be read. */
bool fail_on_cell(struct error *error, const struct input *input, uint32_t line, uint32_t index,
                  const struct cell *cell);

#endif
