/* A job's frames, as a file writer sees them. */
#ifndef SERVER_RENDER_FRAMES_H
#define SERVER_RENDER_FRAMES_H

#include "radial/backend.h"

struct frames {
    const struct job *job;
    const struct backend_calls *calls;
    struct context *context;
    struct pass pass; /* for the frame that was sought last */
};

/* The first frame of `job`, as it is before `normalize` and `range=auto`. */
struct scene scene_of(const struct job *job);

/* Loads the job and settles `range=auto`. The caller will go over each frame `passes` times. */
struct renderer;
bool frames_open(struct frames *frames, struct renderer *renderer, const struct job *job,
                 uint32_t passes, struct cancel_token *cancel, struct error *error);

/* Makes `frame` the one that the calls below go over, and settles its `normalize`. */
bool frames_seek(struct frames *frames, uint32_t frame, struct error *error);

bool frames_stats(struct frames *frames, struct stats *stats, struct error *error);
bool frames_draw(struct frames *frames, const struct image_view *view, struct error *error);
bool frames_encode(struct frames *frames, struct chunk_run *run, struct file *file,
                   struct error *error);

/* The frame in one piece of memory, for libraries that want it so; the caller frees it. Each row
 * has `margin` unset bytes before it. */
uint8_t *frames_draw_whole(struct frames *frames, size_t margin, struct error *error);

#endif
