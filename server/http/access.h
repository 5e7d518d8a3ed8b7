/* Who may call: the bearer token, and the origins that browsers are told of. */
#ifndef SERVER_HTTP_ACCESS_H
#define SERVER_HTTP_ACCESS_H

#include "http/exchange.h"

/* Fails with ERROR_UNAUTHORIZED unless the request has the token, or none is set. */
bool access_check(const struct exchange *exchange, struct error *error);

/* The value of Access-Control-Allow-Origin for this request, or NULL for none. */
const char *access_allowed_origin(const struct exchange *exchange);

#endif
