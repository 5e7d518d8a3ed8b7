/* The answer of /v1/inspect. */
#ifndef SERVER_HTTP_INSPECTION_H
#define SERVER_HTTP_INSPECTION_H

#include <jansson.h>

#include "render/render.h"
#include "request/request.h"

/* The caller owns the result, which is NULL if memory is short. */
json_t *inspection_as_json(const struct request *request, const struct inspection *inspection);

#endif
