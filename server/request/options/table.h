/* The parameters of a table, and whether the table that was read suits the request. */
#ifndef SERVER_REQUEST_OPTIONS_TABLE_H
#define SERVER_REQUEST_OPTIONS_TABLE_H

#include "request/options/values.h"
#include "table/profile.h"

bool read_table_options(const struct reader *reader, struct table_options *options);

/* Refuses a table that lies wholly below 0, where the formula reads it only at r. */
bool check_table_is_reached(const struct formula_facts *formula, const struct table *table,
                            struct error *error);

/* A table of counts, drawn as it is, would be plain white with no word of why. */
bool check_table_is_visible(const struct reader *reader, const struct job *job);

#endif
