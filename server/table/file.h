/* Reads a measured profile as spreadsheets and instruments save it. Safe from any thread. */
#ifndef SERVER_TABLE_FILE_H
#define SERVER_TABLE_FILE_H

#include "base/resources.h"
#include "base/text.h"
#include "radial/table.h"

struct table_options {
    struct text columns; /* that parameter; empty if it is not given */
    enum interpolation interpolation;
    bool is_read_at_r_only; /* so that negative radii are of no use */
};

/* `text` is a file or a JSON array. The table lies in the arena. An error names the parameter, and
 * the line where one applies. */
bool table_read(struct text text, const struct table_options *options,
                const struct resources *resources, struct table *table, struct error *error);

/* How many columns of values a table will have, from 1 to TABLE_MAX_COLUMNS. */
uint32_t table_column_count(struct text columns);

#endif
