#include "base/thread_pool.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/queue.h>

#include "base/pages.h"

struct batch {
    parallel_task *task;
    void *context;
    uint32_t count;
    atomic_uint next;
    atomic_bool failed;
    uint32_t helping; /* under the thread pool's lock, as is the link */
    TAILQ_ENTRY(batch) link;
};

struct helper {
    struct thread_pool *threads;
    void *scratch;
    pthread_t thread;
};

struct thread_pool {
    pthread_mutex_t lock;
    pthread_cond_t batch_added, helper_done;
    TAILQ_HEAD(, batch) batches;
    bool closing;
    size_t scratch_bytes;
    uint32_t helper_count;
    struct helper helpers[];
};

static void run_tasks(struct batch *batch, void *scratch)
{
    for (uint32_t index; !batch->failed && (index = batch->next++) < batch->count;)
        if (!batch->task(batch->context, index, scratch))
            batch->failed = true;
}

static struct batch *unfinished_batch(struct thread_pool *threads)
{
    struct batch *batch = TAILQ_FIRST(&threads->batches);
    while (batch != NULL && (batch->failed || batch->next >= batch->count))
        batch = TAILQ_NEXT(batch, link);
    return batch;
}

static void *run_helper(void *argument)
{
    const struct helper *const helper = argument;
    struct thread_pool *const threads = helper->threads;
    pthread_mutex_lock(&threads->lock);
    while (!threads->closing) {
        struct batch *const batch = unfinished_batch(threads);
        if (batch == NULL) {
            pthread_cond_wait(&threads->batch_added, &threads->lock);
            continue;
        }
        batch->helping++;
        pthread_mutex_unlock(&threads->lock);
        run_tasks(batch, helper->scratch);
        pthread_mutex_lock(&threads->lock);
        if (--batch->helping == 0)
            pthread_cond_broadcast(&threads->helper_done);
    }
    pthread_mutex_unlock(&threads->lock);
    return NULL;
}

static bool add_helper(struct thread_pool *threads)
{
    struct helper *const helper = &threads->helpers[threads->helper_count];
    *helper = (struct helper){threads, pages_new(threads->scratch_bytes)};
    if (helper->scratch == NULL || pthread_create(&helper->thread, NULL, run_helper, helper) != 0) {
        pages_free(helper->scratch, threads->scratch_bytes);
        return false;
    }
    threads->helper_count++;
    return true;
}

struct thread_pool *thread_pool_new(uint32_t helpers, size_t scratch_bytes)
{
    struct thread_pool *const threads =
        malloc(sizeof *threads + helpers * sizeof *threads->helpers);
    if (threads == NULL)
        return NULL;
    *threads =
        (struct thread_pool){PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER,
                             PTHREAD_COND_INITIALIZER, .scratch_bytes = MAX(scratch_bytes, 1)};
    TAILQ_INIT(&threads->batches);
    while (threads->helper_count < helpers) {
        if (!add_helper(threads)) {
            thread_pool_free(threads);
            return NULL;
        }
    }
    return threads;
}

void thread_pool_free(struct thread_pool *threads)
{
    if (threads == NULL)
        return;
    pthread_mutex_lock(&threads->lock);
    threads->closing = true;
    pthread_cond_broadcast(&threads->batch_added);
    pthread_mutex_unlock(&threads->lock);
    for (uint32_t i = 0; i < threads->helper_count; i++) {
        pthread_join(threads->helpers[i].thread, NULL);
        pages_free(threads->helpers[i].scratch, threads->scratch_bytes);
    }
    free(threads);
}

bool thread_pool_run(struct thread_pool *threads, parallel_task *task, void *context,
                     uint32_t count, void *scratch)
{
    struct batch batch = {task, context, count};
    if (threads == NULL || count < 2) {
        run_tasks(&batch, scratch);
        return !batch.failed;
    }

    pthread_mutex_lock(&threads->lock);
    TAILQ_INSERT_TAIL(&threads->batches, &batch, link);
    pthread_mutex_unlock(&threads->lock);
    pthread_cond_broadcast(&threads->batch_added);

    run_tasks(&batch, scratch);

    pthread_mutex_lock(&threads->lock);
    TAILQ_REMOVE(&threads->batches, &batch, link);
    while (batch.helping > 0)
        pthread_cond_wait(&threads->helper_done, &threads->lock);
    pthread_mutex_unlock(&threads->lock);
    return !batch.failed;
}
