/* What the formats share that are a short header and then the rows as they are. */
#ifndef SERVER_IMAGE_RAW_H
#define SERVER_IMAGE_RAW_H

#include "image/writer.h"

enum { RAW_HEADER_CAPACITY = 2880 };

struct raw_header {
    uint8_t data[RAW_HEADER_CAPACITY];
    size_t bytes;
};

void put_little_endian(struct raw_header *header, size_t value, size_t bytes);

/* Writes the header, and has the back end draw every frame straight into the file's blocks. */
bool raw_write(struct frames *frames, const struct raw_header *header, struct file *file,
               struct error *error);

/* Allows for as many bytes after the rows as a header may have. */
struct footprint raw_footprint(const struct job *job);

/* The members that the struct writer of each of these formats has in common. */
#define RAW_WRITER_TRAITS .passes = 1, .byte_cost = 0.5, .interruptible = true

#endif
