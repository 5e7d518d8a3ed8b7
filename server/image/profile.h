/* Writes a job's ICC profile into a PNG or a JPEG file. A job with none gets nothing. */
#ifndef SERVER_IMAGE_PROFILE_H
#define SERVER_IMAGE_PROFILE_H

#include "radial/file.h"
#include "radial/job.h"

/* A JPEG file starts with its SOI marker and its JFIF segment, and the profile comes next. */
enum { JPEG_THROUGH_JFIF_BYTES = 20 };

bool jpeg_write_profile(const struct job *job, struct file *file, struct error *error);

/* The data of a PNG's iCCP chunk, which the caller frees. NULL if memory is short. */
uint8_t *png_profile_new(const struct job *job, size_t *bytes);

/* The most that either adds to a file. */
static inline size_t profile_bound(const struct job *job)
{
    return job->profile_bytes > 0 ? job->profile_bytes + job->profile_bytes / 64 + 256 : 0;
}

#endif
