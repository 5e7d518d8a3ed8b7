/* Where a grid's data lies, what its columns are called, and which of them to read. */
#ifndef SERVER_TABLE_LAYOUT_H
#define SERVER_TABLE_LAYOUT_H

#include "table/grid.h"

#define NO_COLUMN UINT32_MAX

/* A line of names above the data. There can be several: groups, names, units. */
struct heading {
    const struct row *row;
    struct grid names; /* one row */
    uint32_t shift;    /* 1 where the first column has no name, as R writes it */
    bool aligned;      /* false if there is no telling which column each name is over */
};

struct layout {
    const struct grid *grid;
    const struct row *top, *end; /* the data; titles and headings lie above, and footers below */
    uint32_t width;              /* up to the last column of numbers */
    bool *numeric;               /* `width` entries: whether the column holds numbers */
    uint32_t numeric_count, first_numeric;
    struct heading headings[4]; /* the nearest to the data first */
    uint32_t heading_count;
};

struct choice {
    uint32_t radius; /* NO_COLUMN where the values stand at 0, 1, 2 and so on */
    uint32_t value;
};

/* The caller frees the layout whether or not this succeeds. */
bool layout_find(const struct grid *grid, struct layout *layout, struct error *error);
void layout_free(struct layout *layout);

/* The step of layout_find() that fills `headings`. */
bool headings_find(struct layout *layout, struct error *error);

/* Empty if the column has no name there. */
const char *heading_name(const struct heading *heading, uint32_t column);

/* Whether `name` is `word` in any letter case, alone or followed by a unit or more words. */
bool name_starts_with(const char *name, const char *word);
bool is_radius_name(const char *name);

/* `columns` is that parameter's text, or NULL. */
bool columns_choose(const struct layout *layout, const char *columns, struct choice *choice,
                    struct error *error);

#endif
