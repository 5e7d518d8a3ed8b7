#include "request/uploads/library.h"

#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"

struct known_file {
    char name[NAME_MAX + 1];
    enum parameter upload;
    struct stat status;
    bool is_settled, has_warned;
    struct fingerprint fingerprint;
};

static int compare_files(const void *first, const void *second)
{
    const struct known_file *const a = first, *const b = second;
    return a->upload != b->upload ? (int)a->upload - (int)b->upload : strcmp(a->name, b->name);
}

/* With the lock held. NULL if it is not known and is not to be added, or if memory is short. */
static struct known_file *find_file(struct library *library, const struct folder_file *file,
                                    enum parameter upload, bool adds)
{
    struct known_file wanted = {.upload = upload};
    memcpy(wanted.name, file->name, strlen(file->name));
    struct known_file *const *const listed = tfind(&wanted, &library->files, compare_files);
    if (listed != NULL || !adds)
        return listed != NULL ? *listed : NULL;
    struct known_file *const added = malloc(sizeof *added);
    if (added != NULL &&
        tsearch(memcpy(added, &wanted, sizeof wanted), &library->files, compare_files))
        return added;
    free(added);
    return NULL;
}

void library_open(struct library *library, size_t cache_bytes, struct budget *budget)
{
    pthread_mutex_init(&library->lock, NULL);
    cache_open(&library->cache, cache_bytes, budget);
}

void library_close(struct library *library)
{
    cache_close(&library->cache);
    tdestroy(library->files, free);
}

bool library_recall(struct library *library, const struct folder_file *file, enum parameter upload,
                    struct fingerprint *fingerprint)
{
    pthread_mutex_lock(&library->lock);
    const struct known_file *const known = find_file(library, file, upload, false);
    const bool holds =
        known != NULL && known->is_settled && is_same_version(&known->status, &file->status);
    if (holds)
        *fingerprint = known->fingerprint;
    pthread_mutex_unlock(&library->lock);
    return holds;
}

/* A file's times move in ticks, so a second write within the tick of the first leaves no trace in
 * them. Git calls such a file racily clean. Where times are whole seconds, a tick may be two. */
static bool was_settled(struct timespec changed, struct timespec read_at)
{
    const int64_t tick = changed.tv_nsec != 0 ? 20 * MILLISECOND : 2 * SECOND;
    const double age = difftime(read_at.tv_sec, changed.tv_sec) * SECOND +
                       (double)(read_at.tv_nsec - changed.tv_nsec);
    return age > (double)tick || age < (double)-tick;
}

void library_remember(struct library *library, const struct folder_file *file,
                      enum parameter upload, const struct fingerprint *fingerprint,
                      struct timespec read_at)
{
    pthread_mutex_lock(&library->lock);
    struct known_file *const known = find_file(library, file, upload, true);
    if (known != NULL) {
        known->has_warned &= same_digest(known->fingerprint.digest, fingerprint->digest);
        known->status = file->status;
        known->is_settled = was_settled(file->status.st_ctim, read_at);
        known->fingerprint = *fingerprint;
    }
    pthread_mutex_unlock(&library->lock);
}

void library_check_fit(struct library *library, const struct folder_file *file,
                       enum parameter upload, size_t bytes)
{
    if (bytes <= library->cache.capacity)
        return;
    pthread_mutex_lock(&library->lock);
    struct known_file *const known = find_file(library, file, upload, false);
    const bool warns = known != NULL && !known->has_warned;
    if (warns)
        known->has_warned = true;
    pthread_mutex_unlock(&library->lock);
    if (!warns)
        return;

    /* By way of an error, which makes the name printable. */
    struct error warning;
    fail(&warning, ERROR_TOO_LARGE,
         "The source \"%s\" does not fit the cache, so each request reads it again. --cache %zuM "
         "would keep it.",
         file->name, DIVIDE_UP(bytes, 1 << 20));
    library->warn(library->warn_context, warning.detail);
}
