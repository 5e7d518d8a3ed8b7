/* Reads a sheet's rows of data into its columns, and tells them from the footer below. */
#ifndef SERVER_TABLE_VALUES_H
#define SERVER_TABLE_VALUES_H

#include "table/sheet.h"

/* A cell that is no number is not an error here, but a fault of its column. Among points, so is an
 * empty one. The columns are not yet settled. */
bool values_read(struct sheet *sheet, struct error *error);

/* The line where the last column of numbers starts, or 0 if it does so with the first row. */
uint32_t values_late_line(const struct columns *columns);

bool fail_on_row_count(struct error *error, const struct sheet *sheet);

#endif
