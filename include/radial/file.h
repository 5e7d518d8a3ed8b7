/* A finished file: spans of bytes, which writev() and libmicrohttpd send where they lie. */
#ifndef RADIAL_FILE_H
#define RADIAL_FILE_H

#include "radial/error.h"

C_INTERFACE_BEGIN

struct span {
    const uint8_t *data;
    size_t bytes;
};

struct file {
    struct span *spans; /* in order; none is empty */
    size_t span_count;
    size_t bytes; /* of all the spans */
};

/* The memory that the file holds, which is somewhat more than its length. */
size_t file_memory(const struct file *file);

/* Safe from any thread, and on a file of all zeros. A file may be moved by assignment. */
void file_free(struct file *file);

C_INTERFACE_END

#endif
