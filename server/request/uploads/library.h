/* What a daemon remembers of uploads and files between requests. Safe from any thread. */
#ifndef SERVER_REQUEST_UPLOADS_LIBRARY_H
#define SERVER_REQUEST_UPLOADS_LIBRARY_H

#include "base/cache.h"
#include "request/parameters.h"
#include "request/uploads/folder.h"

/* What a request must know of an upload's bytes before it is queued. */
struct fingerprint {
    struct digest digest;
    uint32_t width, height; /* of a file that is an image */
    struct error refusal;   /* why it has no such size; else ERROR_NONE */
};

struct library {
    struct cache cache;
    _Atomic uint64_t hits, misses; /* of requests */
    void (*warn)(void *context, const char *message);
    void *warn_context;

    /* The rest is private. */
    pthread_mutex_t lock;
    void *files; /* a tree of tsearch(), by name and parameter */
};

/* The library starts as all zeros but for `warn` and its context. */
void library_open(struct library *library, size_t cache_bytes, struct budget *budget);
void library_close(struct library *library);

/* Returns whether this version of the file has been remembered as the value of `upload`. */
bool library_recall(struct library *library, const struct folder_file *file, enum parameter upload,
                    struct fingerprint *fingerprint);
/* `read_at` is the time of day just before the file was read. */
void library_remember(struct library *library, const struct folder_file *file,
                      enum parameter upload, const struct fingerprint *fingerprint,
                      struct timespec read_at);

/* Warns, once for each content, if what a file was read into is more than the cache keeps. */
void library_check_fit(struct library *library, const struct folder_file *file,
                       enum parameter upload, size_t bytes);

#endif
