/* Tells a caller which columns a file has, so that no client needs a reader of its own. */
#ifndef SERVER_REQUEST_UPLOADS_COLUMN_REPORT_H
#define SERVER_REQUEST_UPLOADS_COLUMN_REPORT_H

#include <jansson.h>

#include "table/columns.h"

/* An array of the first thousand columns of numbers, or NULL if there are none. */
json_t *columns_as_json(const struct columns *columns);

#endif
