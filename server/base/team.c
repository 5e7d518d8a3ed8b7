#include "base/team.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/queue.h>

struct batch {
    team_task *task;
    void *context;
    uint32_t count;
    atomic_uint next;
    atomic_bool failed;
    uint32_t helping; /* under the team's lock, as is the link */
    TAILQ_ENTRY(batch) link;
};

struct helper {
    struct team *team;
    void *scratch;
    pthread_t thread;
};

struct team {
    pthread_mutex_t lock;
    pthread_cond_t work_came, helper_left;
    TAILQ_HEAD(, batch) batches;
    bool closing;
    size_t scratch_bytes;
    uint32_t helper_count;
    struct helper helpers[];
};

void *pages_new(size_t bytes)
{
    void *const pages =
        mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return pages == MAP_FAILED ? NULL : pages;
}

void pages_free(void *pages, size_t bytes)
{
    if (pages != NULL)
        munmap(pages, bytes);
}

static void work_through(struct batch *batch, void *scratch)
{
    for (uint32_t index; !batch->failed && (index = batch->next++) < batch->count;)
        if (!batch->task(batch->context, index, scratch))
            batch->failed = true;
}

static struct batch *open_batch(struct team *team)
{
    struct batch *batch = TAILQ_FIRST(&team->batches);
    while (batch != NULL && (batch->failed || batch->next >= batch->count))
        batch = TAILQ_NEXT(batch, link);
    return batch;
}

static void *help(void *argument)
{
    const struct helper *const helper = argument;
    struct team *const team = helper->team;
    pthread_mutex_lock(&team->lock);
    while (!team->closing) {
        struct batch *const batch = open_batch(team);
        if (batch == NULL) {
            pthread_cond_wait(&team->work_came, &team->lock);
            continue;
        }
        batch->helping++;
        pthread_mutex_unlock(&team->lock);
        work_through(batch, helper->scratch);
        pthread_mutex_lock(&team->lock);
        if (--batch->helping == 0)
            pthread_cond_broadcast(&team->helper_left);
    }
    pthread_mutex_unlock(&team->lock);
    return NULL;
}

static bool add_helper(struct team *team)
{
    struct helper *const helper = &team->helpers[team->helper_count];
    *helper = (struct helper){team, pages_new(team->scratch_bytes)};
    if (helper->scratch == NULL || pthread_create(&helper->thread, NULL, help, helper) != 0) {
        pages_free(helper->scratch, team->scratch_bytes);
        return false;
    }
    team->helper_count++;
    return true;
}

struct team *team_new(uint32_t helpers, size_t scratch_bytes)
{
    struct team *const team = malloc(sizeof *team + helpers * sizeof *team->helpers);
    if (team == NULL)
        return NULL;
    *team = (struct team){PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER,
                          PTHREAD_COND_INITIALIZER, .scratch_bytes = scratch_bytes};
    TAILQ_INIT(&team->batches);
    while (team->helper_count < helpers) {
        if (!add_helper(team)) {
            team_free(team);
            return NULL;
        }
    }
    return team;
}

void team_free(struct team *team)
{
    if (team == NULL)
        return;
    pthread_mutex_lock(&team->lock);
    team->closing = true;
    pthread_cond_broadcast(&team->work_came);
    pthread_mutex_unlock(&team->lock);
    for (uint32_t i = 0; i < team->helper_count; i++) {
        pthread_join(team->helpers[i].thread, NULL);
        pages_free(team->helpers[i].scratch, team->scratch_bytes);
    }
    free(team);
}

bool team_run(struct team *team, team_task *task, void *context, uint32_t count, void *scratch)
{
    struct batch batch = {task, context, count};
    if (team == NULL || count < 2) {
        work_through(&batch, scratch);
        return !batch.failed;
    }

    pthread_mutex_lock(&team->lock);
    TAILQ_INSERT_TAIL(&team->batches, &batch, link);
    pthread_mutex_unlock(&team->lock);
    pthread_cond_broadcast(&team->work_came);

    work_through(&batch, scratch);

    pthread_mutex_lock(&team->lock);
    TAILQ_REMOVE(&team->batches, &batch, link);
    while (batch.helping > 0)
        pthread_cond_wait(&team->helper_left, &team->lock);
    pthread_mutex_unlock(&team->lock);
    return !batch.failed;
}
