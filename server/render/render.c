#include "render/render.h"

#include "image/writer.h"
#include "radial/pixel.h"
#include "render/engine.h"
#include "render/frames.h"

size_t render_memory_bound(const struct engine *engine, const struct job *job)
{
    const struct writer *const writer = writer_for(job);
    const struct footprint footprint = writer->footprint(job);
    return ROUND_UP(footprint.store_bytes, BLOCK_BYTES) + footprint.heap_bytes +
           engine->backend->calls->scratch_bound(job);
}

bool render_is_interruptible(const struct job *job)
{
    return writer_for(job)->interruptible;
}

/* Calls into libm, at about the nanoseconds that each takes. */
static double step_cost(const struct step *step)
{
    switch (step->op) {
    case OP_JN:
        return 200;
    case OP_GAMMA:
        return 50;
    default:
        return step->op <= OP_SQRT ? 0.5 : 4;
    }
}

double render_cost(const struct job *job)
{
    double point_cost = 0;
    for (uint32_t i = 0; i < job->tape.step_count; i++)
        point_cost += step_cost(&job->tape.steps[i]);
    const double passes =
        writer_for(job)->passes + (job->normalize != NORMALIZE_NONE) + job->auto_range;
    const double pixel_cost = passes * job->samples * job->samples * point_cost +
                              writer_for(job)->byte_cost * pixel_bytes(&job->shading);
    const double frame_overhead = 20000;
    return job->frames * (frame_overhead + pixel_cost * job->x.count * job->y.count);
}

bool render_image(struct renderer *renderer, const struct job *job, struct cancel_token *cancel,
                  struct file *file, struct error *error)
{
    const struct writer *const writer = writer_for(job);
    struct frames frames;
    *file = (struct file){0};
    if (frames_open(&frames, renderer, job, writer->passes, cancel, error) &&
        store_open(&file->store, renderer->engine->pool, writer->footprint(job).store_bytes,
                   error) &&
        writer->write(&frames, file, error) && file_finish(file, error))
        return true;
    file_free(file);
    return false;
}

/* Fewer than the most only where their samples would be more work than the image is. */
static uint32_t profile_points(const struct job *job)
{
    const uint64_t pixels = (uint64_t)job->x.count * job->y.count;
    const uint64_t cheap = MAX(PROFILE_MAX_POINTS / (job->samples * job->samples), 2);
    return job->corner > 0 ? (uint32_t)MIN(MAX(pixels, cheap), PROFILE_MAX_POINTS) : 1;
}

/* Each point is what a pixel centred there would be. They are too few to be worth a kernel. */
static bool take_profile(const struct frames *frames, struct inspection *inspection,
                         struct error *error)
{
    const struct scene *const scene = &frames->pass.scene;
    const double corner = frames->job->corner;
    inspection->points = profile_points(frames->job);
    for (uint32_t i = 0; i < inspection->points; i++) {
        if (!cancel_check(frames->pass.cancel, error))
            return false;
        const double dx = i == 0 ? 0 : corner * (i / (inspection->points - 1.0));
        inspection->radius[i] = dx * scene->x.pitch;
        inspection->value[i] = pixel_value(scene, dx, 0);
    }
    return true;
}

bool render_inspect(struct renderer *renderer, const struct job *job, struct cancel_token *cancel,
                    struct inspection *inspection, struct error *error)
{
    struct frames frames;
    if (!frames_open(&frames, renderer, job, 1, cancel, error))
        return false;

    struct stats all = stats_empty();
    for (uint32_t frame = 0; frame < job->frames; frame++) {
        struct stats stats;
        if (!frames_seek(&frames, frame, error) || !frames_stats(&frames, &stats, error) ||
            (frame == 0 && !take_profile(&frames, inspection, error)))
            return false;
        all = stats_merge(all, stats);
    }
    inspection->min = all.min <= all.max ? all.min : NAN;
    inspection->max = all.min <= all.max ? all.max : NAN;
    inspection->sum = all.sum;
    inspection->nan = all.nan;
    inspection->clipped = all.clipped;
    return true;
}
