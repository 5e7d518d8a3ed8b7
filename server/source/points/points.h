/* Reads a list of points: a file like a table, a JSON array, or pairs typed on one line. */
#ifndef SERVER_SOURCE_POINTS_POINTS_H
#define SERVER_SOURCE_POINTS_POINTS_H

#include "base/resources.h"
#include "base/text.h"
#include "source/view.h"

enum { POINTS_MAX_COUNT = 1000000, POINTS_MAX_NAMES = 16 };

struct points_options {
    struct text xy; /* that parameter; empty if it is not given */
    /* Each NAME of the formula's point.NAME, and its column in the formula for an error. */
    const struct text *names;
    const uint32_t *name_columns;
    uint32_t name_count;
};

struct point_list {
    uint32_t count, column_count;
    struct point *positions; /* in pixels of the canvas, in the order sent */
    double *values;          /* values[point * column_count + k] is that of `names[k]` */
    struct view view;        /* as it was resolved; with no view, the canvas's own edges */
};

/* The list lies in the arena. An unknown name is an ERROR_BAD_FORMULA of `f`, and other errors are
 * of `points` or `xy`. Safe from any thread. */
bool points_read(struct text text, const struct points_options *options,
                 const struct placement *placement, const struct resources *resources,
                 struct point_list *list, struct error *error);

#endif
