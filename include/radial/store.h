/* The memory that files are made of. A pool hands out blocks of one size, which a GPU can write to
 * when they are pinned; a store strings blocks together into one range of bytes. */
#ifndef RADIAL_STORE_H
#define RADIAL_STORE_H

#include "radial/error.h"

C_INTERFACE_BEGIN

/* The longest row of a PNG, 65,535 pixels of 8 bytes, fits in one. */
enum { BLOCK_BYTES = 512 * 1024 };

struct block_allocator {
    void *(*allocate)(void *context); /* BLOCK_BYTES, aligned to a page; NULL on failure */
    void (*release)(void *context, void *block);
    void *context;
};

/* Safe from any thread. Keeps up to `idle_bytes` of returned blocks for reuse. */
struct block_pool;

struct block_pool *block_pool_new(struct block_allocator allocator, size_t idle_bytes);
void block_pool_free(struct block_pool *pool);

/* For one thread at a time, except that store_copy() may run beside anything but store_shrink(). */
struct store {
    struct block_pool *pool;
    uint8_t **blocks; /* never moves */
    size_t block_count, block_limit;
    size_t bytes;
};

/* `limit_bytes` is the most that the store will hold. */
bool store_open(struct store *store, struct block_pool *pool, size_t limit_bytes,
                struct error *error);
void store_close(struct store *store);

/* Adds `bytes` bytes at the end, and tells where they start. */
bool store_grow(struct store *store, size_t bytes, size_t *place, struct error *error);
/* Cuts the store back to `bytes`, and returns the blocks that this frees. */
void store_shrink(struct store *store, size_t bytes);
void store_copy(const struct store *store, size_t place, const void *data, size_t bytes);

/* Rows of pixels, each whole in one piece of memory. */
struct image_view {
    uint8_t *const *pieces;
    size_t offset; /* of the first row in each piece */
    size_t stride;
    uint32_t rows_per_piece;
};

HOST_DEVICE uint8_t *view_row(const struct image_view *view, uint32_t row)
{
    return view->pieces[row / view->rows_per_piece] + view->offset +
           row % view->rows_per_piece * view->stride;
}

/* Adds a view at the end of the store, which grows by view_bound() at most. */
bool store_grow_view(struct store *store, uint32_t rows, size_t stride, struct image_view *view,
                     struct error *error);
size_t view_bound(uint32_t rows, size_t stride);

C_INTERFACE_END

#endif
