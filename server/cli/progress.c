#include "cli/progress.h"

#include <stdio.h>
#include <unistd.h>

#include "base/clock.h"

static bool finishes_within(struct progress *progress, int64_t span_ns)
{
    const struct timespec limit = clock_time_limit(span_ns);
    return sem_timedwait(&progress->finished, &limit) == 0;
}

static void *show(void *argument)
{
    struct progress *const progress = argument;
    if (finishes_within(progress, SECOND))
        return NULL;
    int columns = 0;
    do
        columns =
            fprintf(stderr, "\rRendering %3d%%", (int)(100 * progress_fraction(progress->cancel)));
    while (!finishes_within(progress, 100 * MILLISECOND));
    fprintf(stderr, "\r%*s\r", columns, "");
    return NULL;
}

void progress_start(struct progress *progress, const struct cancel_token *cancel)
{
    progress->cancel = cancel;
    progress->running = isatty(STDERR_FILENO) && sem_init(&progress->finished, 0, 0) == 0 &&
                        pthread_create(&progress->thread, NULL, show, progress) == 0;
}

void progress_stop(struct progress *progress)
{
    if (!progress->running)
        return;
    progress->running = false;
    sem_post(&progress->finished);
    pthread_join(progress->thread, NULL);
    sem_destroy(&progress->finished);
}
