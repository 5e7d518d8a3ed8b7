/* Finds a column by its number or its name. */
#ifndef SERVER_TABLE_NAMES_H
#define SERVER_TABLE_NAMES_H

#include "table/columns.h"

enum { MAX_LISTED_COLUMNS = 5, COLUMN_LIST_BYTES = 360 };

/* From NAME_WITH_UNIT on, an underscore stands for any character but a letter or a digit. */
enum name_match { NAME_EXACT, NAME_ANY_CASE, NAME_WITH_UNIT, NAME_FIRST_WORDS };

bool name_matches(struct text header, struct text name, enum name_match match);
bool is_radius_name(struct text name);
bool is_unit(struct text text);

struct column_match {
    uint32_t column;      /* from 0 */
    uint32_t header_line; /* that has the name; 0 for a column that was not found by name */
    uint32_t count;       /* of the columns that fit equally well */
};

/* Takes the closest kind of match up to `loosest`, in the nearest line of the header that has it.
 */
struct column_match columns_find(const struct columns *columns, struct text name,
                                 enum name_match loosest);

/* A parameter that chooses columns. */
struct chooser {
    struct input parameter; /* for errors */
    enum name_match loosest;
    uint32_t fewest, most; /* columns in its list */
    const char *usage;
};

/* Finds the column with the cell's number, from 1, or else with its name. */
bool columns_choose(const struct columns *columns, const struct chooser *chooser,
                    const struct cell *name, struct column_match *match, struct error *error);

/* The same for each in the list that is the parameter's text. Returns how many, or 0 on failure. */
uint32_t columns_choose_list(const struct columns *columns, const struct chooser *chooser,
                             struct column_match *matches, struct error *error);

/* Fails at the earliest fault of these columns, if they have one. */
bool columns_check(const struct columns *columns, const struct column_match *chosen, uint32_t count,
                   const struct input *input, struct error *error);

/* Writes `1 "r", 2 "counts"` or, with no names, each column's first number. Returns `list`. */
const char *columns_list(const struct columns *columns, char list[COLUMN_LIST_BYTES]);

#endif
