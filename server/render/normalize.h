/* `normalize` and `range=auto`, which need all of a job's values before its first pixel. */
#ifndef SERVER_RENDER_NORMALIZE_H
#define SERVER_RENDER_NORMALIZE_H

#include "image/frames.h"

/* Whether find_scales() goes over the job's frames. */
static inline bool needs_scales(const struct job *job)
{
    return job->normalize != NORMALIZE_NONE || job->auto_range;
}

/* Sets the frames' divisors, which the caller frees either way, and the range of their scene. */
bool find_scales(struct frames *frames, struct error *error);

#endif
