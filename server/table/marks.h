/* Settles from the other chosen cells whether 1,234 is 1.234 or 1234. */
#ifndef SERVER_TABLE_MARKS_H
#define SERVER_TABLE_MARKS_H

#include "table/row.h"

enum { MAX_CHOSEN_COLUMNS = 18 };

/* Bits of enum marks. Starts as all zeros. */
struct marks_seen {
    uint8_t seen[MAX_CHOSEN_COLUMNS], unsettled[MAX_CHOSEN_COLUMNS], thousands;
    bool settled;
};

/* Gives the finite value of a number in chosen column `k`, and notes how it is written. */
bool marks_read_number(struct marks_seen *marks, uint32_t k, const struct cell *cell, uint32_t line,
                       double *value, struct error *error);

/* After all numbers: returns true if they must be read again, since some were misjudged. */
bool marks_settle(struct marks_seen *marks, char separator);

/* Whether the cell and the next could be one number that a bare comma cut in two. */
bool is_cut_number(const struct cell *cell, bool thousands_only);

#endif
