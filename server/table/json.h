/* The rows of a JSON array, one at a time: a tree of it would take thirty times its memory. */
#ifndef SERVER_TABLE_JSON_H
#define SERVER_TABLE_JSON_H

#include "table/row.h"

struct json_rows {
    struct text text;
    char *unescaped; /* a string with escapes is decoded here, at its own offset in `text` */
    struct row keys; /* a column for each, in the order first seen */
};

/* Whether a text with no blanks around it is a list in brackets, and no file with a [Section]. */
bool is_json_array(struct text text);

/* Reads the element after the bracket or comma at `at`, and returns the next of those. A string is
 * a line of a file. Returns NULL at the end, and on a fault, which goes in `row->failure`. */
const char *json_next_row(struct json_rows *json, const char *at, char separator, struct row *row);

#endif
