/* Reads a measured profile as spreadsheets and instruments save it. Safe from any thread. */
#ifndef SERVER_TABLE_FILE_H
#define SERVER_TABLE_FILE_H

#include "radial/error.h"
#include "radial/table.h"

/* `columns` is that parameter's text, or NULL. On success the caller frees `table` with
 * table_free(); on failure there is nothing to free, and `error` names the parameter and line. */
bool table_read(const char *text, size_t bytes, const char *columns,
                enum interpolation interpolation, struct table *table, struct error *error);

/* The most memory that table_read() touches for a text of this length, the table included. */
size_t table_read_bound(size_t bytes);

/* Safe on a table of all zeros. */
void table_free(struct table *table);

#endif
