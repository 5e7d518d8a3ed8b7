#include "image/frames.h"

#include <stdlib.h>

void frames_seek(struct frames *frames, uint32_t frame)
{
    frame += frames->first;
    frames->pass.scene.t = (double)frame / frames->total;
    frames->pass.scene.divisor = frames->divisors != NULL ? frames->divisors[frame] : 1;
}

bool frames_measure(struct frames *frames, struct stats *stats, struct error *error)
{
    return frames->calls->measure(frames->context, &frames->pass, stats, error);
}

bool frames_draw(struct frames *frames, const struct image_view *view, struct error *error)
{
    return frames->calls->draw(frames->context, &frames->pass, view, error);
}

bool frames_encode(struct frames *frames, struct chunk_run *run, struct file *file,
                   struct error *error)
{
    return frames->calls->encode(frames->context, &frames->pass, run, file, error);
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
