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

bool find_scales(struct frames *frames, struct error *error)
{
    const struct job *const job = frames->job;
    if (!needs_scales(job))
        return true;
    frames->divisors = malloc(job->frames * sizeof *frames->divisors);
    if (frames->divisors == NULL)
        return fail_out_of_memory(error);

    /* These stay NaN if no value is finite. Then, or if they are equal, every level is 0. */
    double low = NAN, high = NAN;
    for (uint32_t frame = 0; frame < job->frames; frame++) {
        struct stats stats;
        frames->divisors[frame] = 1;
        frames_seek(frames, frame);
        if (!frames_measure(frames, &stats, error))
            return false;
        const double divisor = frames->divisors[frame] = divisor_of(job->normalize, &stats);
        if (divisor == 0 || !is_finite(divisor))
            return fail_to_normalize(job, frame, divisor, error);
        if (stats.min <= stats.max) {
            low = fmin(low, fmin(stats.min / divisor, stats.max / divisor));
            high = fmax(high, fmax(stats.min / divisor, stats.max / divisor));
        }
    }
    if (job->auto_range) {
        frames->pass.scene.shading.low = low;
        frames->pass.scene.shading.high = high;
    }
    return true;
}
