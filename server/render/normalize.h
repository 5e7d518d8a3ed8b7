/* `normalize` and `range=auto`, which need all of a job's values before its first pixel. */
#ifndef SERVER_RENDER_NORMALIZE_H
#define SERVER_RENDER_NORMALIZE_H

#include "image/frames.h"

/* Whether run_scaling_pass() goes over the job's frames. */
static inline bool needs_scaling_pass(const struct job *job)
{
    return job->normalize != NORMALIZE_NONE || job->auto_range;
}

/* Sets the frames' divisors and the range of their scene. The caller frees the divisors, even after
 * a failure. */
bool run_scaling_pass(struct frames *frames, struct error *error);

#endif
