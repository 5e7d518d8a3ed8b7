/* Tells where each point stands in its file, so that a client can edit it without a reader. */
#ifndef SERVER_REQUEST_UPLOADS_POINT_REPORT_H
#define SERVER_REQUEST_UPLOADS_POINT_REPORT_H

#include <jansson.h>

#include "base/resources.h"
#include "request/options/values.h"

enum { POINT_REPORT_MAX_COUNT = 10000 };

/* Answers cells=true. `*report` becomes a new value, or NULL for JSON whose rows are strings. */
bool report_point_cells(const struct reader *reader, const struct resources *resources,
                        json_t **report);

#endif
