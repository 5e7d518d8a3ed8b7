/* Turns a matrix into the polynomial pieces and the index that table_at() reads. */
#ifndef SERVER_TABLE_KNOTS_H
#define SERVER_TABLE_KNOTS_H

#include "radial/table.h"
#include "table/matrix.h"

/* The matrix has a row or more, and is used up. Of several columns, the first is the radius. */
bool knots_build(const struct matrix *matrix, enum interpolation interpolation, struct arena *arena,
                 struct table *table, struct error *error);

#endif
