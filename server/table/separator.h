/* Finds what separates a file's cells, by trying each separator and counting the numbers. */
#ifndef SERVER_TABLE_SEPARATOR_H
#define SERVER_TABLE_SEPARATOR_H

#include "base/input.h"
#include "table/row.h"

/* Sets the separator, and moves the start past a line that names it. `*sample_end` is the end of
 * the sample that was tried: the first hundred rows of numbers or more, with all above them. */
bool separator_find(struct csv *csv, const struct input *input, const char **sample_end,
                    struct error *error);

/* For a file that commas seem to separate: if lines such as 0,5 are really one number, it changes
 * the separator so that they are read that way. Fails if they could be either. */
bool separator_allow_decimal_commas(struct csv *csv, const struct input *input,
                                    struct error *error);

#endif
