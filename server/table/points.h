/* From the chosen columns to points, and from points to a table. */
#ifndef SERVER_TABLE_POINTS_H
#define SERVER_TABLE_POINTS_H

#include "table/layout.h"

struct table_point {
    const struct row *row;
    double radius, value;
};

struct table_points {
    struct table_point *items;
    uint32_t count;
};

/* Finds the rows to read, 1 to TABLE_MAX_ROWS of them, and refuses any that is damaged. Fills only
 * each point's `row`. The caller frees `items` either way. */
bool points_gather(const struct layout *layout, struct choice choice, struct table_points *points,
                   struct error *error);

/* Fills each point's finite radius and value. */
bool points_read_numbers(const struct grid *grid, struct choice choice, struct table_points *points,
                         struct error *error);

/* Sorts the points as it goes. The caller frees `table` either way. */
bool points_to_table(struct table_points *points, enum interpolation interpolation,
                     struct table *table, struct error *error);

/* Returns false. */
bool fail_too_many_rows(struct error *error);

#endif
