/* Runs one request in this process, with no queue and no deadline. */
#ifndef SERVER_CLI_RUNNER_H
#define SERVER_CLI_RUNNER_H

#include "cli/progress.h"
#include "queue/settings.h"

/* Other threads point into it, so it must not move while it is open. */
struct runner {
    struct arena arena;
    struct cancel_token cancel;
    struct engine *engine;
    struct renderer *renderer;
    struct progress progress; /* shown from the opening until progress_stop() */
};

/* Reads the request's uploads, and starts a back end that suits its job. The threads that it starts
 * have every signal blocked. The caller closes the runner either way. */
bool runner_open(struct runner *runner, struct request *request, struct engine_options options,
                 struct error *error);
void runner_close(struct runner *runner);

#endif
