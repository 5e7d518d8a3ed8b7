/* Threads that help whichever jobs are running. A job's own thread works too, so it never waits for
 * a helper to come free. */
#ifndef SERVER_BASE_THREAD_POOL_H
#define SERVER_BASE_THREAD_POOL_H

#include "radial/portable.h"

struct thread_pool;

/* Each helper gets `scratch_bytes` of its own, aligned to a page. NULL if that or a thread fails.
 */
struct thread_pool *thread_pool_new(uint32_t helpers, size_t scratch_bytes);
void thread_pool_free(struct thread_pool *threads);

/* Returns false to cancel the tasks that have not begun. */
typedef bool parallel_task(void *context, uint32_t index, void *scratch);

/* Runs tasks 0 to `count` - 1, begun in that order, and returns when all have ended: true if all
 * succeeded. Safe from any thread. With no `threads`, the caller does them all. */
bool thread_pool_run(struct thread_pool *threads, parallel_task *task, void *context,
                     uint32_t count, void *scratch);

#endif
