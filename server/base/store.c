#include "radial/store.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

/* An idle block holds the link to the next. */
struct idle_block {
    struct idle_block *next;
};

struct block_pool {
    struct block_allocator allocator;
    size_t idle_limit;
    pthread_mutex_t lock;
    struct idle_block *idle;
    size_t idle_count;
};

struct block_pool *block_pool_new(struct block_allocator allocator, size_t idle_bytes)
{
    struct block_pool *const pool = malloc(sizeof *pool);
    if (pool != NULL)
        *pool = (struct block_pool){allocator, idle_bytes / BLOCK_BYTES, PTHREAD_MUTEX_INITIALIZER};
    return pool;
}

static void *take_idle(struct block_pool *pool)
{
    pthread_mutex_lock(&pool->lock);
    struct idle_block *const block = pool->idle;
    if (block != NULL) {
        pool->idle = block->next;
        pool->idle_count--;
    }
    pthread_mutex_unlock(&pool->lock);
    return block;
}

void block_pool_free(struct block_pool *pool)
{
    if (pool == NULL)
        return;
    for (void *block; (block = take_idle(pool)) != NULL;)
        pool->allocator.release(pool->allocator.context, block);
    free(pool);
}

static void *pool_take(struct block_pool *pool)
{
    void *const block = take_idle(pool);
    return block != NULL ? block : pool->allocator.allocate(pool->allocator.context);
}

static void pool_return(struct block_pool *pool, void *memory)
{
    struct idle_block *const block = memory;
    pthread_mutex_lock(&pool->lock);
    const bool kept = pool->idle_count < pool->idle_limit;
    if (kept) {
        block->next = pool->idle;
        pool->idle = block;
        pool->idle_count++;
    }
    pthread_mutex_unlock(&pool->lock);
    if (!kept)
        pool->allocator.release(pool->allocator.context, block);
}

bool store_open(struct store *store, struct block_pool *pool, size_t limit_bytes,
                struct error *error)
{
    const size_t block_limit = limit_bytes / BLOCK_BYTES + 1;
    *store = (struct store){.pool = pool, .block_limit = block_limit};
    store->blocks = malloc(block_limit * sizeof *store->blocks);
    return store->blocks != NULL || fail_out_of_memory(error);
}

void store_close(struct store *store)
{
    store_shrink(store, 0);
    free(store->blocks);
    *store = (struct store){0};
}

bool store_grow(struct store *store, size_t bytes, size_t *place, struct error *error)
{
    const size_t needed = DIVIDE_UP(store->bytes + bytes, BLOCK_BYTES);
    if (needed > store->block_limit)
        return fail(error, ERROR_INTERNAL, "The file outgrew the bound on its size.");
    for (; store->block_count < needed; store->block_count++) {
        store->blocks[store->block_count] = pool_take(store->pool);
        if (store->blocks[store->block_count] == NULL)
            return fail_out_of_memory(error);
    }
    *place = store->bytes;
    store->bytes += bytes;
    return true;
}

void store_shrink(struct store *store, size_t bytes)
{
    store->bytes = bytes;
    while (store->block_count > DIVIDE_UP(bytes, BLOCK_BYTES))
        pool_return(store->pool, store->blocks[--store->block_count]);
}

void store_copy(const struct store *store, size_t place, const void *data, size_t bytes)
{
    for (size_t done = 0; done < bytes;) {
        const size_t offset = (place + done) % BLOCK_BYTES;
        const size_t part = MIN(bytes - done, BLOCK_BYTES - offset);
        memcpy(store->blocks[(place + done) / BLOCK_BYTES] + offset, (const char *)data + done,
               part);
        done += part;
    }
}

size_t view_bound(uint32_t rows, size_t stride)
{
    if (rows * stride <= BLOCK_BYTES)
        return 2 * (rows * stride);
    return (DIVIDE_UP(rows, BLOCK_BYTES / stride) + 1) * BLOCK_BYTES;
}

bool store_grow_view(struct store *store, uint32_t rows, size_t stride, struct image_view *view,
                     struct error *error)
{
    /* A view that does not fit in the rest of the last block starts in a new one. */
    const size_t rest = ROUND_UP(store->bytes, BLOCK_BYTES) - store->bytes;
    const size_t skipped = rows * stride <= rest ? 0 : rest;
    const uint32_t per_block = (uint32_t)(BLOCK_BYTES / stride);
    const size_t bytes = (size_t)(rows / per_block) * BLOCK_BYTES + rows % per_block * stride;

    size_t place = 0;
    if (!store_grow(store, skipped + bytes, &place, error))
        return false;
    place += skipped;
    *view = (struct image_view){&store->blocks[place / BLOCK_BYTES], place % BLOCK_BYTES, stride,
                                per_block};
    return true;
}
