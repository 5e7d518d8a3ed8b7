#include "image/frames.h"

#include <stdlib.h>

void frames_seek(struct frames *frames, uint32_t frame)
{
    frame += frames->first;
    frames->pass.scene.frame = frame;
    frames->pass.frame_count = 1;
    frames->pass.divisors = frames->divisors != NULL ? &frames->divisors[frame] : NULL;
    frames->pass.scene.divisor = frames->divisors != NULL ? frames->divisors[frame] : 1;
}

uint32_t frames_seek_many(struct frames *frames, uint32_t frame)
{
    const struct job *const job = frames->job;
    const uint64_t fitting = frames->backend->pass_pixels / ((uint64_t)job->x.count * job->y.count);
    frames_seek(frames, frame);
    frames->pass.frame_count =
        (uint32_t)MAX(1, MIN(fitting, MIN(job->frames - frame, PASS_MAX_FRAMES)));
    return frames->pass.frame_count;
}

bool frames_measure(struct frames *frames, struct stats *stats, struct error *error)
{
    return frames->backend->calls->measure(frames->context, &frames->pass, stats, error);
}

bool frames_draw(struct frames *frames, const struct image_view *view, struct error *error)
{
    return frames->backend->calls->draw(frames->context, &frames->pass, view, error);
}

bool frames_encode(struct frames *frames, struct chunk_run *run, struct file *file,
                   struct error *error)
{
    return frames->backend->calls->encode(frames->context, &frames->pass, run, file, error);
}

uint8_t *frames_draw_whole(struct frames *frames, size_t margin, struct error *error)
{
    const struct scene *const scene = &frames->pass.scene;
    const size_t stride = margin + scene_row_bytes(scene);
    uint8_t *const pixels = malloc(stride * scene->y.count);
    if (pixels == NULL) {
        fail_out_of_memory(error);
        return NULL;
    }
    if (frames_draw(frames, &(struct image_view){&pixels, margin, stride, scene->y.count}, error))
        return pixels;
    free(pixels);
    return NULL;
}
