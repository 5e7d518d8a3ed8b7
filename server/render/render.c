#include "render/render.h"

#include <stdlib.h>

#include "image/writer.h"
#include "radial/pixel.h"
#include "render/normalize.h"

size_t render_memory_bound(const struct engine *engine, const struct job *job)
{
    const struct writer *const writer = writer_for(job);
    const struct footprint footprint = writer->footprint(job);
    const struct scene scene = scene_of(job);
    return ROUND_UP(footprint.store_bytes, BLOCK_BYTES) + footprint.heap_bytes +
           engine->backend->calls->scratch_bound(&scene);
}

/* Over all the frames, if the caller goes over each `passes` times. */
static uint32_t all_passes(const struct job *job, uint32_t passes)
{
    return (passes + needs_scaling_pass(job)) * job->frames;
}

size_t render_reuse_bytes(const struct engine *engine, const struct job *job)
{
    const struct scene scene = scene_of(job);
    return engine->backend->calls->reuse_bytes(&scene, all_passes(job, writer_for(job)->passes));
}

bool render_is_interruptible(const struct job *job)
{
    return writer_for(job)->interruptible;
}

double render_cost(const struct job *job)
{
    const struct writer *const writer = writer_for(job);
    const struct scene scene = scene_of(job);
    const double frame_overhead_ns = 20000;
    return job->frames * (frame_overhead_ns + writer->byte_cost * (double)frame_bytes(job) +
                          (writer->passes + needs_scaling_pass(job)) * scene_cost_ns(&scene));
}

/* Loads the job and seeks its first frame. The caller will go over each frame `passes` times, and
 * calls close_frames() either way. */
static bool open_frames(struct frames *frames, struct renderer *renderer, const struct job *job,
                        uint32_t passes, struct cancel_token *cancel, struct error *error)
{
    const struct engine *const engine = renderer->engine;
    *frames = (struct frames){job, engine->backend, renderer->context,
                              .pass = {scene_of(job), engine->pool, engine->threads, cancel}};
    progress_plan(cancel, (uint64_t)all_passes(job, passes) * job->y.count);
    const uint32_t sharing = job->reuses_distances ? all_passes(job, passes) : 1;
    if (!engine->backend->calls->load(frames->context, &frames->pass, sharing, error) ||
        !cancel_check(cancel, error) || !run_scaling_pass(frames, error))
        return false;
    frames_seek(frames, 0);
    return true;
}

static void close_frames(struct frames *frames)
{
    frames->backend->calls->unload(frames->context);
    free(frames->divisors);
}

/* On failure there is nothing to free. */
static bool make_file(struct frames *frames, struct file *file, struct error *error)
{
    const struct writer *const writer = writer_for(frames->job);
    *file = (struct file){0};
    if (store_open(&file->store, frames->pass.pool, writer->footprint(frames->job).store_bytes,
                   error) &&
        writer->write(frames, file, error) && file_finish(file, error))
        return true;
    file_free(file);
    return false;
}

bool render_image(struct renderer *renderer, const struct job *job, struct cancel_token *cancel,
                  struct file *file, struct error *error)
{
    struct frames frames;
    *file = (struct file){0};
    const bool made = open_frames(&frames, renderer, job, writer_for(job)->passes, cancel, error) &&
                      make_file(&frames, file, error);
    file->low = frames.pass.scene.shading.low;
    file->high = frames.pass.scene.shading.high;
    close_frames(&frames);
    return made;
}

bool render_each_frame(struct renderer *renderer, const struct job *job,
                       struct cancel_token *cancel, frame_callback *callback, const void *user_data,
                       struct error *error)
{
    struct job single = *job;
    single.frames = 1;
    struct frames frames;
    bool good = open_frames(&frames, renderer, job, writer_for(&single)->passes, cancel, error);
    for (frames.job = &single; good && frames.first < job->frames; frames.first++) {
        struct file file;
        frames_seek(&frames, 0);
        good = make_file(&frames, &file, error);
        if (good) {
            good = callback(user_data, frames.first, &file, error);
            file_free(&file);
        }
    }
    close_frames(&frames);
    return good;
}

/* Fewer than the most only where their samples would be more work than the image is. */
static uint32_t profile_points(const struct job *job)
{
    const uint64_t pixels = (uint64_t)job->x.count * job->y.count;
    const uint64_t cheap = MAX(PROFILE_MAX_POINTS / (job->samples * job->samples), 2);
    return job->corner > 0 ? (uint32_t)MIN(MAX(pixels, cheap), PROFILE_MAX_POINTS) : 1;
}

/* Each point is what a pixel centred there would be. They are too few to be worth a kernel. */
static bool sample_profile(const struct frames *frames, struct inspection *inspection,
                           struct error *error)
{
    const struct scene *const scene = &frames->pass.scene;
    const double corner = frames->job->corner;
    inspection->points = scene->source.kind == SOURCE_CENTRE ? profile_points(frames->job) : 0;
    for (uint32_t i = 0; i < inspection->points; i++) {
        if (!cancel_check(frames->pass.cancel, error))
            return false;
        const double dx = i == 0 ? 0 : corner * (i / (inspection->points - 1.0));
        inspection->radius[i] = dx * scene->x.pitch;
        struct sample middle = sample_of(dx, 0, 0);
        middle.column = scene->x.centre + dx;
        middle.row = scene->y.centre;
        inspection->value[i] = pixel_value(scene, middle, 0);
    }
    return true;
}

static bool is_centre_estimated(const struct scene *scene)
{
    const double column = round(scene->x.centre) - scene->x.first;
    const double row = round(scene->y.centre) - scene->y.first;
    if (scene->source.kind != SOURCE_CENTRE || column < 0 || column >= scene->x.count || row < 0 ||
        row >= scene->y.count)
        return false;
    const struct sample middle = pixel_middle(scene, (uint32_t)column, (uint32_t)row);
    for (uint32_t i = 0; i < scene->samples * scene->samples; i++) {
        const struct sample sample = pixel_sample(scene, middle, i);
        const bool on_centre = needs_retry(scene, NAN, sample.dx, sample.dy);
        for (uint32_t result = 0; on_centre && result < scene->result_count; result++)
            if (isnan(tape_value(scene, &sample, result)))
                return true;
    }
    return false;
}

static bool measure_statistics(struct frames *frames, struct inspection *inspection,
                               struct error *error)
{
    inspection->centre_estimated = is_centre_estimated(&frames->pass.scene);
    struct stats all = stats_empty();
    for (uint32_t frame = 0; frame < frames->job->frames;) {
        struct stats stats[PASS_MAX_FRAMES];
        const uint32_t count = frames_seek_many(frames, frame);
        if (!frames_measure(frames, stats, error))
            return false;
        for (uint32_t i = 0; i < count; i++, frame++)
            all = stats_merge(all, stats[i]);
    }
    inspection->min = all.min <= all.max ? all.min : NAN;
    inspection->max = all.min <= all.max ? all.max : NAN;
    inspection->sum = all.sum;
    inspection->nan = all.nan;
    inspection->clipped = all.clipped;
    return true;
}

bool render_inspect(struct renderer *renderer, const struct job *job, struct cancel_token *cancel,
                    struct inspection *inspection, struct error *error)
{
    struct frames frames;
    const bool done = open_frames(&frames, renderer, job, 1, cancel, error) &&
                      sample_profile(&frames, inspection, error) &&
                      measure_statistics(&frames, inspection, error);
    close_frames(&frames);
    return done;
}
