/* Lines on standard error. A thread of its own writes them, so that a reader who falls behind
 * costs lines and never holds up a request. Safe from any thread. */
#ifndef SERVER_HTTP_LOG_H
#define SERVER_HTTP_LOG_H

#include "http/record.h"
#include "queue/settings.h"

struct log;

struct log *log_open(enum log_style style); /* NULL if memory or threads are short */

/* Writes what is left, unless the reader takes more than a moment. */
void log_close(struct log *log);

/* An event in the life of the daemon. `level` is "info" or "error". */
void log_notice(struct log *log, const char *level, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

void log_request(struct log *log, const struct record *record);

uint64_t log_lines_dropped(struct log *log);

#endif
