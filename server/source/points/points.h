/* Reads a list of points: a file like a table, a JSON array, or pairs typed on one line. */
#ifndef SERVER_SOURCE_POINTS_POINTS_H
#define SERVER_SOURCE_POINTS_POINTS_H

#include "base/resources.h"
#include "radial/geometry.h"
#include "table/columns.h"

enum { POINTS_MAX_COUNT = 1000000 };

struct points_options {
    struct text xy; /* that parameter; empty if it is not given */
    uint32_t max_count;
    bool keeps_spans;
    bool on_earth; /* longitude and latitude then come before columns headed x and y */
};

struct byte_range {
    uint32_t start, end;
};

/* Offsets into the decoded text: of a point's line or pair, and of its two numbers. */
struct point_spans {
    struct byte_range row, x, y;
};

/* It lies in the arena, is never changed, and has no pointer into the upload. */
struct point_list {
    uint32_t count;
    const double *x, *y; /* in the file's own units, in the order sent */
    struct bounds bounds;
    bool counts_from_one; /* the first pixel's centre is at 1,1 and not 0,0 */
    uint32_t x_column, y_column;
    struct columns columns; /* only those with no fault have their values */
    enum { POINTS_AS_LINES, POINTS_AS_PAIRS, POINTS_AS_JSON } form;
    struct point_spans *spans; /* NULL unless they were asked for, and for JSON */
};

/* The list's columns are given on failure too, if the reading got as far as to find them. Safe from
 * any thread. */
bool points_decode(struct input input, const struct points_options *options,
                   const struct resources *resources, struct point_list *list, struct error *error);

#endif
