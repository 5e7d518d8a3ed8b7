/* The chunks of a PNG or APNG around its compressed frames. */
#ifndef SERVER_IMAGE_PNG_H
#define SERVER_IMAGE_PNG_H

#include "image/writer.h"

/* Adds the current frame to `file`, as a whole zlib stream in data chunks. */
typedef bool png_frame_coder(struct frames *frames, struct chunk_run *run, struct file *file,
                             struct error *error);

bool png_write(struct frames *frames, png_frame_coder *code_frame, struct file *file,
               struct error *error);

/* The back end's own coder. */
png_frame_coder png_code_fast;

/* The chunks for the job's ICC profile and its resolution, if it has them. */
bool png_write_metadata(const struct job *job, struct file *file, struct error *error);

/* Adds one data chunk. */
bool png_write_data(struct chunk_run *run, const uint8_t *data, size_t bytes, struct file *file,
                    struct error *error);

/* The size of a frame once each row has its filter byte. */
size_t png_raw_bytes(const struct job *job);

struct footprint png_footprint(const struct job *job);

#endif
