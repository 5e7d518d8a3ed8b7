/* What the log and the metrics learn of a request that has ended. */
#ifndef SERVER_HTTP_RECORD_H
#define SERVER_HTTP_RECORD_H

#include "radial/portable.h"

/* Not sent to anyone: the request ended before it had a reply of ours. */
enum { STATUS_TOO_SLOW = 408, STATUS_UNANSWERED = 499 };

struct record {
    const char *id, *client;
    const char *method, *path; /* the caller's own bytes */
    size_t route;              /* an index into `routes` */
    bool is_api;
    unsigned status;
    const char *code; /* of a refusal, else NULL */
    size_t bytes;     /* of the reply's body */
    bool sent;        /* whether all of the reply left */
    int64_t total_ns;

    bool rendered; /* whether a job succeeded, and the rest applies */
    uint64_t pixels;
    int64_t queue_ns, render_ns;
};

#endif
