/* The frames are evaluated once more for this, which is cheaper than storing their values. */
#include "render/normalize.h"

#include <stdlib.h>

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

static double divisor_of(enum normalize normalize, const struct stats *stats)
{
    const double peak = stats->min <= stats->max ? fmax(fabs(stats->min), fabs(stats->max)) : 0;
    return normalize == NORMALIZE_SUM ? stats->sum : normalize == NORMALIZE_PEAK ? peak : 1;
}

/* Finds the frame's divisor, and widens `range` to hold its values after that. */
static bool scale_frame(const struct job *job, uint32_t frame, const struct stats *stats,
                        double *divisor, double range[2], struct error *error)
{
    *divisor = divisor_of(job->normalize, stats);
    if (*divisor == 0 || !is_finite(*divisor))
        return fail_to_normalize(job, frame, *divisor, error);
    if (stats->min <= stats->max) {
        range[0] = fmin(range[0], fmin(stats->min / *divisor, stats->max / *divisor));
        range[1] = fmax(range[1], fmax(stats->min / *divisor, stats->max / *divisor));
    }
    return true;
}

bool run_scaling_pass(struct frames *frames, struct error *error)
{
    const struct job *const job = frames->job;
    if (!needs_scaling_pass(job))
        return true;
    double *const divisors = malloc(job->frames * sizeof *divisors);
    if (divisors == NULL)
        return fail_out_of_memory(error);

    /* These stay NaN if no value is finite. Then, or if they are equal, every level is 0. */
    double range[2] = {NAN, NAN};
    bool good = true;
    for (uint32_t frame = 0; good && frame < job->frames;) {
        struct stats stats[PASS_MAX_FRAMES];
        const uint32_t count = frames_seek_many(frames, frame);
        good = frames_measure(frames, stats, error);
        for (uint32_t i = 0; good && i < count; i++, frame++)
            good = scale_frame(job, frame, &stats[i], &divisors[frame], range, error);
    }
    frames->divisors = divisors;
    if (job->auto_range) {
        frames->pass.scene.shading.low = range[0];
        frames->pass.scene.shading.high = range[1];
    }
    return good;
}
