/* A job's frames, as a file writer gets them from a back end. */
#ifndef SERVER_IMAGE_FRAMES_H
#define SERVER_IMAGE_FRAMES_H

#include "radial/backend.h"

struct frames {
    const struct job *job;
    const struct backend *backend;
    struct context *context;
    struct pass pass; /* over the current frame */
    double *divisors; /* what `normalize` divides each frame by; NULL without it */
    uint32_t first;   /* with a file for each frame: that frame's number in the series */
};

/* Makes `frame` the current one, which the calls below go over. */
void frames_seek(struct frames *frames, uint32_t frame);

/* Selects `frame` and as many frames after it as the back end takes in one pass. Returns their
 * count, at most PASS_MAX_FRAMES. Not for frames_encode() or frames_draw_whole(). */
uint32_t frames_seek_many(struct frames *frames, uint32_t frame);

bool frames_measure(struct frames *frames, struct stats *stats, struct error *error);
bool frames_draw(struct frames *frames, const struct image_view *view, struct error *error);
bool frames_encode(struct frames *frames, struct chunk_run *run, struct file *file,
                   struct error *error);

/* The frame in one piece of memory, for libraries that want it so; the caller frees it. Each row
 * has `margin` unset bytes before it. */
uint8_t *frames_draw_whole(struct frames *frames, size_t margin, struct error *error);

#endif
