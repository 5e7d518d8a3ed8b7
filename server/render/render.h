/* Runs jobs on a back end. Knows nothing of HTTP, queues or command lines. */
#ifndef SERVER_RENDER_RENDER_H
#define SERVER_RENDER_RENDER_H

#include "render/engine.h"

/* The most host memory that render_image() takes for `job`, the file included. */
size_t render_memory_bound(const struct engine *engine, const struct job *job);

/* What it takes beyond that with `reuses_distances`, which searches once for all of its passes. */
size_t render_reuse_bytes(const struct engine *engine, const struct job *job);

/* Whether the job ends within milliseconds of being cancelled, which libdeflate's jobs do not. */
bool render_is_interruptible(const struct job *job);

/* A measure of the job's time: about the nanoseconds that one CPU core would take. */
double render_cost(const struct job *job);

/* Makes the whole file. On success the caller owns `file`; on failure there is nothing to free. */
bool render_image(struct renderer *renderer, const struct job *job, struct cancel_token *cancel,
                  struct file *file, struct error *error);

typedef bool frame_callback(const void *user_data, uint32_t frame, const struct file *file,
                            struct error *error);

/* Makes a file of each frame in turn, and lends it to `callback`. range=auto spans them all. */
bool render_each_frame(struct renderer *renderer, const struct job *job,
                       struct cancel_token *cancel, frame_callback *callback, const void *user_data,
                       struct error *error);

enum { PROFILE_MAX_POINTS = 1024 };

struct inspection {
    double min, max, sum; /* over the finite pixels; min and max are NaN if there is none */
    uint64_t nan, clipped;
    bool centre_estimated; /* the first frame is NaN at the centre, and was taken beside it */
    uint32_t points;       /* of the profile; 0 with a source */
    double radius[PROFILE_MAX_POINTS], value[PROFILE_MAX_POINTS];
};

/* Measures the image without making a file. Takes 40 bytes of host memory a row at most. */
bool render_inspect(struct renderer *renderer, const struct job *job, struct cancel_token *cancel,
                    struct inspection *inspection, struct error *error);

#endif
