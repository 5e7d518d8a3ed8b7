/* Collects the body of a POST within the memory budget, and reads parameters from it. */
#ifndef SERVER_HTTP_BODY_H
#define SERVER_HTTP_BODY_H

#include <microhttpd.h>

#include "base/budget.h"
#include "request/request.h"

/* Starts as all zeros but for `max_bytes` and `memory.budget`, and must not move. */
struct body {
    enum { BODY_FORM, BODY_JSON, BODY_MULTIPART } kind;
    const char *content_type; /* points into the request's headers */
    size_t max_bytes;
    size_t announced_bytes; /* 0 for a chunked body */
    char *data;
    size_t bytes, capacity;
    size_t bytes_seen; /* includes the bytes that were discarded after an error */
    struct reservation memory;
};

bool body_is_present(struct MHD_Connection *http);

/* Checks what the headers say of the body. */
bool body_begin(struct body *body, struct MHD_Connection *http, struct error *error);

/* Appends to the body, or fills `error`. Once `error` is filled, further bytes are discarded, since
 * libmicrohttpd cannot reply before the body ends. Returns false when so much has been discarded
 * that the connection should be closed. */
bool body_add(struct body *body, const char *data, size_t bytes, struct error *error);

/* About how many nanoseconds body_parse() will take. */
double body_parse_cost(const struct body *body);

/* Hands the bytes over to `arguments`. Safe from another thread while the request lasts. */
bool body_parse(struct body *body, struct arguments *arguments, struct error *error);

/* May be called twice. */
void body_free(struct body *body);

#endif
