/* Rewrites JSON as text with a line for each of its rows and tabs between the cells, so
 * that it is read as a file is, and the number of a line is that of the row. */
#ifndef SERVER_TABLE_JSON_LINES_H
#define SERVER_TABLE_JSON_LINES_H

#include "base/input.h"
#include "base/resources.h"

struct json_lines {
    struct text rows; /* the start of an allocation in the arena */
    struct text
        keys; /* one more line, with the keys of records or columns; empty if there are none */
};

/* The array, or the object of columns, that `text` is but for a few comments around it. If it is
 * neither, the result is empty. */
struct text json_rows_in(struct text text);

/* The input's text is what json_rows_in() found. */
bool json_to_lines(const struct input *input, const struct resources *resources,
                   struct json_lines *lines, struct error *error);

#endif
