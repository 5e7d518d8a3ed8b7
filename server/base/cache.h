/* Immutable values that requests share, found by a digest of all that they were made from.
 *
 * An entry counts its users. While it has any, it is their memory and is never evicted. When the
 * last one leaves it becomes idle, and the least recently used idle entries are freed to keep
 * within the capacity, or to make room in the budget. Safe from any thread. */
#ifndef SERVER_BASE_CACHE_H
#define SERVER_BASE_CACHE_H

#include "base/digest.h"

struct cache_entry {
    struct digest key;
    struct arena arena; /* holds the value, and all that it points to */
    void *value;
    void (*finish)(void *value); /* if set, is called before the arena is freed */
    struct error failure;        /* why the value could not be made; else ERROR_NONE */

    /* The rest is private. */
    struct cache *cache; /* NULL unless it can be found there */
    uint32_t users;
    TAILQ_ENTRY(cache_entry) idle_link;
};

struct cache {
    size_t capacity;
    atomic_size_t idle_bytes;
    _Atomic uint64_t evictions;

    /* The rest is private. */
    pthread_mutex_t lock;
    void *by_key;                                   /* a tree of tsearch() */
    TAILQ_HEAD(cache_entry_list, cache_entry) idle; /* the least recently used first */
};

/* From then on, the budget takes memory back from the cache before it refuses any. */
void cache_open(struct cache *cache, size_t capacity, struct budget *budget);
/* For a cache whose entries have no users. */
void cache_close(struct cache *cache);

/* An empty entry with one user, who fills it. `budget` may be NULL. */
struct cache_entry *cache_entry_new(struct budget *budget, struct error *error);
/* Frees the value of an entry that has not been added. */
void cache_entry_empty(struct cache_entry *entry);
/* Lets others find the entry, which must not change any more. Does nothing if the key is taken. */
void cache_add(struct cache *cache, struct cache_entry *entry, struct digest key);

/* Makes the caller a user of the entry, or returns NULL. */
struct cache_entry *cache_find(struct cache *cache, struct digest key);
bool cache_has(struct cache *cache, struct digest key);

/* The caller stops being a user. Safe on NULL. */
void cache_release(struct cache_entry *entry);

static inline size_t cache_entry_bytes(const struct cache_entry *entry)
{
    return entry != NULL ? entry->arena.reservation.bytes : 0;
}

#endif
