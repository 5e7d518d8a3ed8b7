/* Threads that help whichever jobs are running. A job's own thread works too, so it never waits for
 * a helper to come free. */
#ifndef SERVER_BASE_TEAM_H
#define SERVER_BASE_TEAM_H

#include "radial/portable.h"

struct team;

/* Each helper gets `scratch_bytes` of its own, aligned to a page. NULL if that or a thread fails.
 */
struct team *team_new(uint32_t helpers, size_t scratch_bytes);
void team_free(struct team *team);

/* Returns false to call off the tasks that have not begun. */
typedef bool team_task(void *context, uint32_t index, void *scratch);

/* Runs tasks 0 to `count` - 1, begun in that order, and returns when all have ended: true if all
 * succeeded. Safe from any thread. With no `team`, the caller does them all. */
bool team_run(struct team *team, team_task *task, void *context, uint32_t count, void *scratch);

/* Memory that costs nothing until it is touched. NULL on failure. */
void *pages_new(size_t bytes);
void pages_free(void *pages, size_t bytes);

#endif
