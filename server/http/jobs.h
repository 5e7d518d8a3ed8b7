/* The routes that run a job: from a whole request, through the queue, to its reply. */
#ifndef SERVER_HTTP_JOBS_H
#define SERVER_HTTP_JOBS_H

#include "http/exchange.h"

void answer_render(struct exchange *exchange);
void answer_inspect(struct exchange *exchange);

/* Stops the job of an exchange that is waiting, which then gets its reply without the job's result.
 * `reason` is ERROR_TIMEOUT or ERROR_UNAVAILABLE. */
void jobs_cancel(struct exchange *exchange, enum error_code reason);

#endif
