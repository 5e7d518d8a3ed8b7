/* `normalize` and `range=auto` need all values before the first pixel. Evaluating twice is cheaper
 * than storing a field of doubles. */
#include "render/frames.h"

#include <stdlib.h>

#include "render/engine.h"

struct scene scene_of(const struct job *job)
{
    return (struct scene){
        .x = job->x,
        .y = job->y,
        .samples = job->samples,
        .divisor = 1,
        .shading = job->shading,
        .big_endian_floats = job->format == FORMAT_FITS,
        .radial = job->tape.radial,
        .step_count = job->tape.step_count,
        .steps = job->tape.steps,
        .constants = job->tape.constants,
        .table = job->table,
        .stops = job->stops,
    };
}

static bool fail_to_normalize(const struct job *job, uint32_t frame, double divisor,
                              struct error *error)
{
    const char *const what = job->normalize == NORMALIZE_SUM ? "sum" : "peak";
    const char *const cause =
        divisor == 0 ? "is 0. Check that the feature is wider than a pixel, or raise samples"
                     : "is too large for a double. Scale the formula down";
    if (job->frames > 1)
        fail(error, ERROR_NO_RESULT, "normalize=%s: in frame %u, the %s of the finite pixels %s.",
             what, frame, what, cause);
    else
        fail(error, ERROR_NO_RESULT, "normalize=%s: the %s of the finite pixels %s.", what, what,
             cause);
    return error_set_parameter(error, "normalize");
}

/* Seeks `frame`, and tallies its values as they are before `normalize`. */
static bool measure(struct frames *frames, uint32_t frame, struct stats *stats, struct error *error)
{
    const struct job *const job = frames->job;
    struct scene *const scene = &frames->pass.scene;
    scene->t = (double)frame / job->frames;
    scene->divisor = 1;
    if (!frames_stats(frames, stats, error))
        return false;
    if (job->normalize == NORMALIZE_NONE)
        return true;

    const double peak = stats->min <= stats->max ? fmax(fabs(stats->min), fabs(stats->max)) : 0;
    scene->divisor = job->normalize == NORMALIZE_SUM ? stats->sum : peak;
    if (scene->divisor == 0 || !is_finite(scene->divisor))
        return fail_to_normalize(job, frame, scene->divisor, error);
    return true;
}

/* A flat image gets a range of no width, in which the place of its pixels is NaN: level 0. */
static bool find_range(struct frames *frames, struct error *error)
{
    struct scene *const scene = &frames->pass.scene;
    double low = INFINITY;
    double high = -INFINITY;
    for (uint32_t frame = 0; frame < frames->job->frames; frame++) {
        struct stats stats;
        if (!measure(frames, frame, &stats, error))
            return false;
        if (stats.min > stats.max)
            continue;
        const double one_end = stats.min / scene->divisor;
        const double other_end = stats.max / scene->divisor;
        low = fmin(low, fmin(one_end, other_end));
        high = fmax(high, fmax(one_end, other_end));
    }
    scene->shading.low = low <= high ? low : NAN;
    scene->shading.high = low <= high ? high : NAN;
    return true;
}

/* find_range() leaves a lone frame sought already. */
static bool seek_measures(const struct job *job)
{
    return job->normalize != NORMALIZE_NONE && !(job->auto_range && job->frames == 1);
}

bool frames_open(struct frames *frames, struct renderer *renderer, const struct job *job,
                 uint32_t passes, struct cancel_token *cancel, struct error *error)
{
    const struct engine *const engine = renderer->engine;
    *frames = (struct frames){job, engine->backend->calls, renderer->context,
                              .pass = {scene_of(job), engine->pool, cancel}};
    passes += (uint32_t)job->auto_range + (uint32_t)seek_measures(job);
    progress_plan(cancel, (uint64_t)passes * job->frames * job->y.count);
    return cancel_check(cancel, error) && frames->calls->load(frames->context, job, error) &&
           (!job->auto_range || find_range(frames, error));
}

bool frames_seek(struct frames *frames, uint32_t frame, struct error *error)
{
    struct stats stats;
    frames->pass.scene.t = (double)frame / frames->job->frames;
    return !seek_measures(frames->job) || measure(frames, frame, &stats, error);
}

bool frames_stats(struct frames *frames, struct stats *stats, struct error *error)
{
    return frames->calls->stats(frames->context, &frames->pass, stats, error);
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
