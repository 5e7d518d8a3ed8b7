#include "source/region/workspace.h"

#include <math.h>
#include <pthread.h>

bool check_segment_count(const struct workspace *work, double count)
{
    return count <= (double)work->segments->limit ||
           fail(work->error, ERROR_TOO_LARGE,
                "shape has more than %d segments, counting those of curves, strokes, dashes and "
                "use. Simplify it, or send a picture of it as mask.",
                MAX_SEGMENTS);
}

bool settle_segments(struct workspace *work)
{
    const bool taken = quota_take(work->segments, work->new_segments);
    work->new_segments = 0;
    return (taken || check_segment_count(work, INFINITY)) &&
           cancel_check(work->cancel, work->error);
}

bool refuse_crossings(const struct workspace *work)
{
    return fail(work->error, ERROR_TOO_LARGE,
                "shape's edges have more than %d crossings. Simplify it, add fill=none to measure "
                "to its lines, or send a picture of it as mask.",
                MAX_CROSSINGS);
}

struct task_group {
    const struct workspace *parent;
    workspace_task *task;
    void *context;
    pthread_mutex_t lock; /* for `first_failure` and the parent's error */
    uint32_t first_failure;
};

static bool run_task(void *context, uint32_t index, void *scratch)
{
    (void)scratch;
    struct task_group *const group = context;
    struct error error;
    struct workspace work = *group->parent;
    work.error = &error;
    work.new_segments = 0;
    if (group->task(&work, group->context, index) && settle_segments(&work))
        return true;
    pthread_mutex_lock(&group->lock);
    if (index < group->first_failure) {
        group->first_failure = index;
        *group->parent->error = error;
    }
    pthread_mutex_unlock(&group->lock);
    return false;
}

bool workspace_run(const struct workspace *work, workspace_task *task, void *context,
                   uint32_t count)
{
    struct task_group group = {work, task, context, PTHREAD_MUTEX_INITIALIZER, count};
    return thread_pool_run(work->threads, run_task, &group, count, NULL);
}
