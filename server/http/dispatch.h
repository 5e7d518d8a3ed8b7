/* Takes an exchange from its request line, through its route, to its log line. */
#ifndef SERVER_HTTP_DISPATCH_H
#define SERVER_HTTP_DISPATCH_H

#include "http/exchange.h"

/* Begins an exchange of which only `service`, `http` and `inbox` are set. */
void dispatch_begin(struct exchange *exchange, const char *target);

/* Called when the headers are in. Replies only to refuse a body before it is sent.
 * `target_is_whole` is false if a NUL byte has cut the URL short. */
void dispatch_head(struct exchange *exchange, const char *method, const char *version,
                   bool target_is_whole);

/* Called when the whole request is in, and again after each wait. Replies, or leaves the exchange
 * waiting. If it does neither, the connection is to be closed. */
void dispatch_request(struct exchange *exchange);

/* Logs and counts the exchange, and frees what it holds. */
void dispatch_end(struct exchange *exchange, const char *client, bool sent, bool too_slow);

#endif
