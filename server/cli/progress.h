/* Shows on a terminal how far a job is, once it has taken a second. */
#ifndef SERVER_CLI_PROGRESS_H
#define SERVER_CLI_PROGRESS_H

#include <pthread.h>
#include <semaphore.h>

#include "radial/cancel.h"

struct progress {
    const struct cancel_token *cancel;
    bool running;
    pthread_t thread;
    sem_t finished;
};

/* Does nothing unless standard error is a terminal. */
void progress_start(struct progress *progress, const struct cancel_token *cancel);

/* Erases what was shown. Does nothing to one that is stopped already, or is all zeros. */
void progress_stop(struct progress *progress);

#endif
