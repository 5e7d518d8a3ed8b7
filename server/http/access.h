/* Who may call: the bearer token, signed URLs, and the origins that browsers are told of. */
#ifndef SERVER_HTTP_ACCESS_H
#define SERVER_HTTP_ACCESS_H

#include "http/exchange.h"

/* Fails with ERROR_UNAUTHORIZED unless the request has the token or a valid signature, or the
 * daemon needs neither. Takes `sig` and `expires` out of a signed query. */
bool access_check(struct exchange *exchange, struct error *error);

/* Who may keep this request's image, and for how long from now. */
enum { CACHE_CONTROL_BYTES = 48 };
void access_cache_control(const struct exchange *exchange, char value[CACHE_CONTROL_BYTES]);

/* The value of Access-Control-Allow-Origin for this request, or NULL for none. */
const char *access_allowed_origin(const struct exchange *exchange);

#endif
