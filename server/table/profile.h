/* Reads a measured profile as spreadsheets and instruments save it. Safe from any thread. */
#ifndef SERVER_TABLE_PROFILE_H
#define SERVER_TABLE_PROFILE_H

#include "base/resources.h"
#include "radial/table.h"
#include "table/columns.h"

struct table_options {
    struct text columns; /* that parameter; empty if it is not given */
    enum interpolation interpolation;
};

/* The input is a file or a JSON array. The table and the file's columns lie in the arena. The
 * columns are given on failure too, if the reading got as far as to find them. */
bool table_decode(struct input input, const struct table_options *options,
                  const struct resources *resources, struct table *table, struct columns *columns,
                  struct error *error);

/* How many columns of values a table will have, from 1 to TABLE_MAX_COLUMNS. */
uint32_t table_column_count(struct text columns);

#endif
