/* Steps through JSON without building a tree. jansson's would take most of a map's time and
 * memory, and forgets the line of each value. */
#ifndef SERVER_SOURCE_VECTOR_JSON_H
#define SERVER_SOURCE_VECTOR_JSON_H

#include "base/text.h"
#include "source/region/reading.h"

/* base/json.h has functions of the same names. */
#define json_refuse      shape_json_refuse
#define json_check_depth shape_json_check_depth
#define json_read_string shape_json_read_string
#define json_read_number shape_json_read_number
#define json_next_member shape_json_next_member
#define json_skip_value  shape_json_skip_value

/* The place in the text is `reading->at`, which is always at the start of a token. Each function
 * refuses what it cannot read, and then returns false. */

/* Whether the next token is `token`, which is then passed. Refuses nothing. */
bool json_accept(struct reading *reading, const char *token);

/* Without its quotes, and with its escapes as they are. */
bool json_read_string(struct reading *reading, struct text *string);

bool json_read_number(struct reading *reading, double *number);

/* Whether an open array, or an object, has an item with this index, which then comes next.
 * Otherwise passes its closing bracket. */
bool json_next_item(struct reading *reading, uint32_t index);
bool json_next_member(struct reading *reading, uint32_t index, struct text *name);

bool json_skip_value(struct reading *reading, int depth);

/* Refuses a `depth` beyond MAX_NESTING, and heeds the deadline. */
bool json_check_depth(struct reading *reading, int depth);

/* Says that the next token is not `expected`. */
bool json_refuse(struct reading *reading, const char *expected);

#endif
