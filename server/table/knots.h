/* Turns measurements into the polynomial pieces and the index that table_at() reads. */
#ifndef SERVER_TABLE_KNOTS_H
#define SERVER_TABLE_KNOTS_H

#include "radial/table.h"
#include "table/sheet.h"

struct measurement {
    double radius, values[TABLE_MAX_COLUMNS];
    uint32_t line;
};

/* `table` comes with the counts of rows and of values. The rows are sorted, and repeats dropped. */
bool knots_build(const struct sheet *sheet, struct measurement *rows,
                 enum interpolation interpolation, struct table *table, struct error *error);

#endif
