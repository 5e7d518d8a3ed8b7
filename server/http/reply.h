/* Queues the reply of an exchange, with the headers that every reply has. Where memory is too short
 * even for an error, `status` stays 0 and the connection closes. */
#ifndef SERVER_HTTP_REPLY_H
#define SERVER_HTTP_REPLY_H

#include <jansson.h>

#include "http/exchange.h"

/* Lists of headers end with a NULL name. One with a NULL value is left out. */
struct http_header {
    const char *name, *value;
};

/* 200. The bytes are not copied, and must last until the exchange ends. */
void reply_bytes(struct exchange *exchange, const void *data, size_t bytes,
                 const struct http_header *headers);
void reply_file(struct exchange *exchange, const struct file *file,
                const struct http_header *headers);

/* 200, not to be cached. These free `text` and `json`, and take NULL as a failed allocation. */
void reply_text(struct exchange *exchange, const char *media_type, char *text);
void reply_json(struct exchange *exchange, json_t *json);

void reply_not_modified(struct exchange *exchange, const struct http_header *headers);
void reply_preflight(struct exchange *exchange);

/* The exchange's `error`, as RFC 9457 describes. */
void reply_problem(struct exchange *exchange);

/* 503, saying which state the service is in. */
void reply_unavailable(struct exchange *exchange);

/* The `code` of a problem; NULL for ERROR_NONE. */
const char *problem_code(enum error_code code);

/* The status, code and title of every problem. */
json_t *problems_as_json(void);

#endif
