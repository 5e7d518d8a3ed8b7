/* One request and its reply. An exchange stays on its connection's thread, except that a worker
 * may parse its parameters while it waits. */
#ifndef SERVER_HTTP_EXCHANGE_H
#define SERVER_HTTP_EXCHANGE_H

#include "http/body.h"
#include "http/headers.h"
#include "http/service.h"

enum { REQUEST_ID_MAX_BYTES = 128 };

struct exchange;

struct route {
    const char *path; /* a * stands for anything */
    bool takes_post;  /* as well as GET and HEAD */

    /* Called on the connection's thread once the whole request is in. It replies, or leaves the
     * exchange waiting, and is then called again. */
    void (*answer)(struct exchange *exchange);
};

struct exchange {
    struct service *service;
    struct MHD_Connection *http;
    struct inbox *inbox;
    int64_t began;
    bool admitted; /* Set if it began before shutdown did. Shutdown waits for such requests. */

    char *target;        /* the path and query as they were sent; NULL if memory was short */
    char *query;         /* points into `target` */
    const char *path;    /* never NULL */
    size_t target_bytes; /* the target's length in the request line, with any scheme and host */
    char method[16];
    bool is_http_1_0;
    char id[REQUEST_ID_MAX_BYTES + 1];
    const struct route *route;
    bool is_api;     /* whether its path is under /v1/, which the token guards */
    bool is_signed;  /* whether a signature, and not the token, let it in */
    int64_t expires; /* of that signature, in seconds since 1970 */
    struct body body;
    bool has_head;      /* whether its headers have come */
    bool is_cut_off;    /* whether shutdown has given up waiting for the rest of it */
    struct error error; /* why it is refused, or ERROR_NONE */

    /* The state of its job: see jobs.c. */
    enum purpose purpose;
    struct task parsing;
    int64_t parse_ns;
    char digest[DIGEST_CHARACTERS + 1];
    bool names_files;            /* of the folder of sources, which may be replaced */
    struct arguments *arguments; /* until the request takes them over */
    struct request *request;
    struct render_task *task;
    bool waiting; /* for a worker, with its connection suspended */
    enum error_code cancel_reason;
    bool client_left;

    unsigned status; /* 0 until a reply is queued */
    size_t reply_bytes;
};

#endif
