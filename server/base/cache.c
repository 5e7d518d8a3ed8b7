#include "base/cache.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

/* An entry starts with its key, so this compares entries and keys alike. */
static int compare_keys(const void *first, const void *second)
{
    return memcmp(first, second, sizeof(struct digest));
}

static void free_value(struct cache_entry *entry)
{
    if (entry->finish != NULL && entry->value != NULL)
        entry->finish(entry->value);
    entry->value = NULL;
    arena_clear(&entry->arena);
}

void cache_entry_empty(struct cache_entry *entry)
{
    free_value(entry);
    reservation_set(&entry->arena.reservation, sizeof *entry);
}

static void entry_free(struct cache_entry *entry)
{
    free_value(entry);
    free(entry);
}

/* Freeing a large entry takes milliseconds, so it is done after the lock is let go. */
static void unlock_and_free(struct cache *cache, struct cache_entry_list *evicted)
{
    pthread_mutex_unlock(&cache->lock);
    for (struct cache_entry *next = TAILQ_FIRST(evicted); next != NULL;) {
        struct cache_entry *const entry = next;
        next = TAILQ_NEXT(entry, idle_link);
        entry_free(entry);
    }
}

static void leave_idle_list(struct cache *cache, struct cache_entry *entry)
{
    TAILQ_REMOVE(&cache->idle, entry, idle_link);
    cache->idle_bytes -= cache_entry_bytes(entry);
}

/* With the lock held. The budget gets the memory back at once, so that a thread which finds the
 * cache empty also finds the room that it left. */
static void evict_down_to(struct cache *cache, size_t bytes, struct cache_entry_list *evicted)
{
    while (cache->idle_bytes > bytes) {
        struct cache_entry *const entry = TAILQ_FIRST(&cache->idle);
        leave_idle_list(cache, entry);
        tdelete(entry, &cache->by_key, compare_keys);
        reservation_set(&entry->arena.reservation, 0);
        TAILQ_INSERT_TAIL(evicted, entry, idle_link);
        cache->evictions++;
    }
}

/* Evicts nothing if even all would be too little. */
static bool reclaim(void *context, size_t bytes)
{
    struct cache *const cache = context;
    struct cache_entry_list evicted = TAILQ_HEAD_INITIALIZER(evicted);
    pthread_mutex_lock(&cache->lock);
    const bool has_enough = cache->idle_bytes >= bytes;
    if (has_enough)
        evict_down_to(cache, cache->idle_bytes - bytes, &evicted);
    unlock_and_free(cache, &evicted);
    return has_enough;
}

void cache_open(struct cache *cache, size_t capacity, struct budget *budget)
{
    *cache = (struct cache){capacity, .lock = PTHREAD_MUTEX_INITIALIZER};
    TAILQ_INIT(&cache->idle);
    budget->reclaim = reclaim;
    budget->reclaim_context = cache;
}

void cache_close(struct cache *cache)
{
    reclaim(cache, cache->idle_bytes);
}

struct cache_entry *cache_entry_new(struct budget *budget, struct error *error)
{
    struct cache_entry *const entry = malloc(sizeof *entry);
    if (entry == NULL) {
        fail_out_of_memory(error);
        return NULL;
    }
    *entry = (struct cache_entry){.arena.reservation.budget = budget, .users = 1};
    if (arena_charge(&entry->arena, sizeof *entry, error))
        return entry;
    free(entry);
    return NULL;
}

void cache_add(struct cache *cache, struct cache_entry *entry, struct digest key)
{
    entry->key = key;
    pthread_mutex_lock(&cache->lock);
    struct cache_entry *const *const listed = tsearch(entry, &cache->by_key, compare_keys);
    if (listed != NULL && *listed == entry)
        entry->cache = cache;
    pthread_mutex_unlock(&cache->lock);
}

struct cache_entry *cache_find(struct cache *cache, struct digest key)
{
    pthread_mutex_lock(&cache->lock);
    struct cache_entry *const *const listed = tfind(&key, &cache->by_key, compare_keys);
    struct cache_entry *const entry = listed != NULL ? *listed : NULL;
    if (entry != NULL && entry->users++ == 0)
        leave_idle_list(cache, entry);
    pthread_mutex_unlock(&cache->lock);
    return entry;
}

bool cache_has(struct cache *cache, struct digest key)
{
    pthread_mutex_lock(&cache->lock);
    const bool found = tfind(&key, &cache->by_key, compare_keys) != NULL;
    pthread_mutex_unlock(&cache->lock);
    return found;
}

void cache_release(struct cache_entry *entry)
{
    if (entry == NULL)
        return;
    struct cache *const cache = entry->cache;
    if (cache == NULL) {
        entry_free(entry);
        return;
    }
    struct cache_entry_list evicted = TAILQ_HEAD_INITIALIZER(evicted);
    pthread_mutex_lock(&cache->lock);
    if (--entry->users == 0) {
        /* One that can never fit goes first, so that it does not flush all the others. */
        if (cache_entry_bytes(entry) > cache->capacity)
            TAILQ_INSERT_HEAD(&cache->idle, entry, idle_link);
        else
            TAILQ_INSERT_TAIL(&cache->idle, entry, idle_link);
        cache->idle_bytes += cache_entry_bytes(entry);
        evict_down_to(cache, cache->capacity, &evicted);
    }
    unlock_and_free(cache, &evicted);
}
