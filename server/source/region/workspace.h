/* What all the steps of tracing one shape share: memory, threads, and the counts that bound the
 * work. Each step that takes a workspace returns false on failure, and has then filled `error`. */
#ifndef SERVER_SOURCE_REGION_WORKSPACE_H
#define SERVER_SOURCE_REGION_WORKSPACE_H

#include <stdatomic.h>

#include "base/array.h"
#include "base/resources.h"

/* The limits of an upload. */
enum { MAX_SEGMENTS = 8000000, MAX_CROSSINGS = 8000000 };

/* A count that any thread may add to. Whether it ends above its limit does not depend on the order
 * in which they do. */
struct quota {
    uint64_t limit;
    _Atomic uint64_t used;
};

static inline bool quota_take(struct quota *quota, uint64_t amount)
{
    return atomic_fetch_add_explicit(&quota->used, amount, memory_order_relaxed) + amount <=
           quota->limit;
}

/* For one thread. */
struct workspace {
    struct arena *arena;
    const struct cancel_token *cancel;
    struct thread_pool *threads;
    struct error *error;
    struct quota *segments;  /* that have been flattened or stroked, buried or not */
    struct quota *crossings; /* that sweeps have handled */
    uint32_t new_segments;   /* not yet taken from the quota */
};

/* Fails if `count` alone is over the limit on segments, or is not a number. */
bool check_segment_count(const struct workspace *work, double count);

/* Takes `new_segments` from the quota, and checks for cancellation. */
bool settle_segments(struct workspace *work);

static inline bool count_segment(struct workspace *work)
{
    return ++work->new_segments < 4096 || settle_segments(work);
}

/* Fills the error for a quota of crossings that has run out, and returns false. */
bool refuse_crossings(const struct workspace *work);

/* Runs tasks 0 to `count` - 1 on the thread pool, each with a workspace of its own. If any fail,
 * the error is that of the one with the lowest index. */
typedef bool workspace_task(struct workspace *work, void *context, uint32_t index);
bool workspace_run(const struct workspace *work, workspace_task *task, void *context,
                   uint32_t count);

#endif
