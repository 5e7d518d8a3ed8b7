/* A file is a scatter-gather list of spans, which writev() and libmicrohttpd send without copying.
 * Threads or a GPU may fill its store in any order, since the list gives the bytes their order. */
#ifndef RADIAL_FILE_H
#define RADIAL_FILE_H

#include "radial/store.h"

C_INTERFACE_BEGIN

struct span {
    const uint8_t *data;
    size_t bytes;
};

struct file {
    struct span *spans; /* in order; none is empty */
    size_t span_count;
    size_t bytes;     /* of all the spans */
    double low, high; /* the range that its levels span, which range=auto finds while drawing */

    size_t span_capacity;
    struct store store;
    uint8_t *packed; /* where a short file's bytes are, once it is finished */
};

/* The memory that the file holds, which is somewhat more than its length. */
size_t file_memory(const struct file *file);

/* Safe from any thread, and on a file of all zeros. A file may be moved by assignment. */
void file_free(struct file *file);

/* A new file is all zeros, with an opened store. Each of these appends to it: memory that lies in
 * its store, a range of its store, or a copy of `data`. */
bool file_add_span(struct file *file, const uint8_t *data, size_t bytes, struct error *error);
bool file_add_stored(struct file *file, size_t place, size_t bytes, struct error *error);
bool file_write(struct file *file, const void *data, size_t bytes, struct error *error);

/* A place in the file to go back to, which undoes all that was added since. */
struct file_mark {
    size_t bytes, store_bytes;
};

struct file_mark file_position(const struct file *file);
void file_rewind(struct file *file, struct file_mark mark);

/* Moves a short file out of its blocks, which a slow reader would otherwise keep from the pool. */
bool file_finish(struct file *file, struct error *error);

C_INTERFACE_END

#endif
