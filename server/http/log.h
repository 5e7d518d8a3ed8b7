/* Lines on standard error. A thread of its own writes them, so that a slow reader or a full disk
 * never holds up a request: lines are dropped instead. Safe from any thread. */
#ifndef SERVER_HTTP_LOG_H
#define SERVER_HTTP_LOG_H

#include "queue/settings.h"

/* Statuses that are only logged, for a request that ended before it had a reply. */
enum { STATUS_TOO_SLOW = 408, STATUS_UNANSWERED = 499 };

/* What the log and the metrics learn of a request that has ended. */
struct request_record {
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
    int64_t queue_ns, read_ns, render_ns;
};

struct log;

struct log *log_open(enum log_style style); /* NULL if memory or threads are short */

/* Writes what is left, unless that takes longer than `timeout_ns`. */
void log_close(struct log *log, int64_t timeout_ns);

/* An event in the life of the daemon. `level` is "info", "warning" or "error". */
void log_notice(struct log *log, const char *level, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

void log_request(struct log *log, const struct request_record *record);

uint64_t log_lines_dropped(const struct log *log);

#endif
