/* One frame of a job with nothing left to work out, small enough to be a kernel's argument. */
#ifndef RADIAL_SCENE_H
#define RADIAL_SCENE_H

#include <math.h>

#include "radial/job.h"

/* The pointers lead into the job or, in the CUDA back end's copy, into device memory. */
struct scene {
    struct axis x, y;
    uint32_t samples;
    uint32_t frame, frames;
    double divisor; /* what `normalize` divides by; else 1 */
    struct shading shading;
    bool big_endian_floats;

    bool symmetric;        /* a sample's value depends only on its distance from the centre */
    double sample_cost_ns; /* about what one sample takes on one CPU core */

    uint32_t reads, step_count, constant_count, slot_count, result_count;
    uint16_t results[TAPE_MAX_RESULTS];
    const struct step *steps;
    const double *constants;
    const struct stop *stops;
    struct table table;
    struct image image;
    struct source source;
};

/* Every array of the scene `s`, with its length. The GPU gets a copy of each: of JOB_ARRAYS for
 * each job, while those of the sites may stay there. */
#define SCENE_ARRAYS(ARRAY, s) JOB_ARRAYS(ARRAY, s) SITES_ARRAYS(ARRAY, s)
#define JOB_ARRAYS(ARRAY, s)                                                                       \
    SOURCE_ARRAYS(ARRAY, s)                                                                        \
    ARRAY(steps, (s).step_count)                                                                   \
    ARRAY(constants, (s).constant_count)                                                           \
    ARRAY(stops, (s).shading.stop_count)                                                           \
    ARRAY(image.levels, image_row_bytes(&(s).image) * (s).image.height)                            \
    ARRAY(table.knots, (s).table.count *(s).table.column_count)                                    \
    ARRAY(table.knots_before, (s).table.count > 0 ? (s).table.count + 1 : 0)

#ifndef __cplusplus
/* The first frame of `job`, as it is before `normalize` and `range=auto`. */
static inline struct scene scene_of(const struct job *job)
{
    const struct tape *const tape = job->tape;
    const struct source *const source = &job->source;
    const double evaluations = source->combine == COMBINE_NEAREST ? 1 : source->points_per_pixel;
    return (struct scene){
        .x = job->x,
        .y = job->y,
        .samples = job->samples,
        .frames = job->frames,
        .divisor = 1,
        .shading = job->shading,
        .big_endian_floats = job->format == FORMAT_FITS,
        .symmetric =
            source->kind == SOURCE_CENTRE && (tape->reads & ~(READS_JOB | READS_DISTANCE)) == 0,
        .sample_cost_ns = source->search_cost_ns + evaluations * tape->cost_ns,
        .reads = tape->reads,
        .step_count = tape->step_count,
        .constant_count = tape->constant_count,
        .slot_count = tape->slot_count,
        .result_count = tape->result_count,
        .results = {tape->results[0], tape->results[1], tape->results[2], tape->results[3]},
        .steps = tape->steps,
        .constants = tape->constants,
        .stops = job->stops,
        .table = job->table,
        .image = job->image,
        .source = *source,
    };
}
#endif

/* The one estimate of work, which decides a job's lane, its CPU threads and its GPU launches. */
HOST_DEVICE double pixel_cost_ns(const struct scene *scene)
{
    return scene->samples * scene->samples * scene->sample_cost_ns;
}

HOST_DEVICE double scene_cost_ns(const struct scene *scene)
{
    return pixel_cost_ns(scene) * scene->x.count * scene->y.count;
}

HOST_DEVICE size_t scene_row_bytes(const struct scene *scene)
{
    return (size_t)scene->x.count * pixel_bytes(&scene->shading);
}

/* The scene whose pixels are the doubles that statistics are taken of: all results but alpha. */
HOST_DEVICE struct scene scene_of_values(const struct scene *scene)
{
    struct scene values = *scene;
    values.result_count = MIN(scene->result_count, (uint32_t)ALPHA_CHANNEL);
    values.shading.tone = TONE_RANGE;
    values.shading.depth = 64;
    values.shading.channels = values.result_count;
    values.shading.stop_count = 0;
    values.shading.dither = values.big_endian_floats = false;
    return values;
}

/* How many pixels the output's column or row `index` lies from the centre. */
HOST_DEVICE double axis_offset(const struct axis *axis, uint32_t index)
{
    const int32_t place = (int32_t)(axis->first + index);
    const int32_t far_half = axis->wraps ? (int32_t)(axis->canvas + 1) / 2 : INT32_MAX;
    return (place >= far_half ? place - (int32_t)axis->canvas : place) - axis->centre;
}

/* A symmetric scene is evaluated in one quadrant only, so that a pixel's samples are added in the
 * same order as its mirror image's. */
HOST_DEVICE double pixel_offset(const struct scene *scene, const struct axis *axis, uint32_t index)
{
    const double offset = axis_offset(axis, index);
    return scene->symmetric ? fabs(offset) : offset;
}

/* An axis, folded at its centre of symmetry. Only its `count` entries are evaluated: the columns or
 * rows from `start` on, in `direction`. Any other index i has the values of `mirror_sum` - i. */
struct fold {
    int32_t start, direction, count;
    int32_t mirror_sum; /* FOLD_NO_MIRROR where nothing repeats */
};

enum { FOLD_NO_MIRROR = -1 };

HOST_DEVICE struct fold fold_none(uint32_t count)
{
    const struct fold none = {0, 1, (int32_t)count, FOLD_NO_MIRROR};
    return none;
}

/* A fold that has a mirror starts at the pixel nearest the centre and moves away from it. */
HOST_DEVICE struct fold fold_axis(const struct axis *axis, bool symmetric)
{
    const double sum = (axis->wraps ? axis->canvas : 2 * axis->centre) - 2.0 * axis->first;
    const int32_t last = (int32_t)axis->count - 1;
    if (!symmetric || sum != floor(sum) || sum <= 0 || sum >= 2.0 * last)
        return fold_none(axis->count);

    const int32_t mirror_sum = (int32_t)sum;
    const int32_t low = mirror_sum <= last ? (mirror_sum + 1) / 2 : 0;
    const int32_t high = mirror_sum <= last ? last : mirror_sum / 2;
    const bool rises =
        fabs(axis_offset(axis, (uint32_t)low)) <= fabs(axis_offset(axis, (uint32_t)high));
    const struct fold fold = {rises ? low : high, rises ? 1 : -1, high - low + 1, mirror_sum};
    return fold;
}

/* The column or row of the fold's entry `k`. */
HOST_DEVICE int32_t fold_index(const struct fold *fold, int32_t k)
{
    return fold->start + fold->direction * k;
}

/* The fold's entry that has the values of column or row `index`. */
HOST_DEVICE int32_t fold_entry(const struct fold *fold, int32_t index)
{
    const int32_t k = (index - fold->start) * fold->direction;
    if (k >= 0 && k < fold->count)
        return k;
    return (fold->mirror_sum - index - fold->start) * fold->direction;
}

#endif
