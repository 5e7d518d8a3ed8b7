/* One request and its reply. An exchange stays on its connection's thread, except that a worker
 * may read its parameters while it waits. */
#ifndef SERVER_HTTP_EXCHANGE_H
#define SERVER_HTTP_EXCHANGE_H

#include <microhttpd.h>

#include "http/body.h"
#include "http/routes.h"
#include "http/service.h"

enum { REQUEST_ID_MAX_BYTES = 128 };

struct exchange {
    struct service *service;
    struct MHD_Connection *http;
    struct inbox *inbox;
    int64_t began;
    bool in_hand; /* it began in time, so draining waits for it */

    char *target;             /* as it was sent; NULL if memory was short */
    const char *path, *query; /* its parts, which are never NULL */
    size_t target_bytes;
    char method[16];
    bool is_http_1_0;
    char id[REQUEST_ID_MAX_BYTES + 1];
    const struct route *route;
    struct body body;
    bool headed, received; /* whether its headers, and all of it, have come */
    struct error error;    /* why it is refused, or ERROR_NONE */

    /* The way of a job: see jobs.c. */
    enum purpose purpose;
    struct task reading;
    char digest[DIGEST_CHARACTERS + 1];
    struct request *request;
    struct render_task *task;
    bool waiting; /* for a worker, with its connection suspended */
    enum error_code given_up;
    bool client_left;

    unsigned status; /* 0 until a reply is queued */
    size_t reply_bytes;
};

/* Begins an exchange of which only `service`, `http` and `inbox` are set. */
void exchange_begin(struct exchange *exchange, const char *target);

/* When the headers are in. Replies only where it must not wait for the body. */
void exchange_take_head(struct exchange *exchange, const char *method, const char *version,
                        bool target_is_whole);

/* When the whole request is in, and again after each wait. Replies, or leaves the exchange waiting.
 * If it does neither, the connection is to be closed. */
void exchange_answer(struct exchange *exchange);

/* Logs and counts the exchange, and frees what it holds. */
void exchange_end(struct exchange *exchange, const char *client, bool sent, bool too_slow);

/* A header of the request, or NULL. */
const char *exchange_header(const struct exchange *exchange, const char *name);

/* Whether If-None-Match says that the client has the file with this tag. */
bool exchange_has_cached(const struct exchange *exchange, const char *tag);

#endif
