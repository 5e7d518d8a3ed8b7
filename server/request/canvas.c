/* The parameters that say where the pixels lie: width, height, window, center, pitch, samples. */
#include <string.h>

#include "radial/maths.h"
#include "request/values.h"

static bool read_size(const struct reader *reader, struct job *job)
{
    if (!is_given(reader, PARAMETER_WIDTH)) {
        fail(reader->error, ERROR_BAD_PARAMETER,
             "width is missing. Give the image's width in pixels, as in width=512.");
        return error_set_parameter(reader->error, "width");
    }
    const bool whole = value_is(reader, PARAMETER_WINDOW, "all");
    const uint32_t limit = whole ? JOB_MAX_SIDE : parameters[PARAMETER_WIDTH].most;
    const char *const advice = whole ? "Draw a larger canvas in tiles, with window=X,Y,W,H."
                                     : "Use a smaller canvas, with a larger pitch.";
    const enum parameter height =
        is_given(reader, PARAMETER_HEIGHT) ? PARAMETER_HEIGHT : PARAMETER_WIDTH;
    return read_count(reader, PARAMETER_WIDTH, limit, advice, &job->x.canvas) &&
           read_count(reader, height, limit, advice, &job->y.canvas);
}

/* Whether `text` is exactly four whole numbers with commas between. */
static bool parse_rectangle(struct text text, double numbers[4])
{
    const char *at = text.bytes, *const end = text.bytes + text.length;
    for (int i = 0; i < 4; i++) {
        const char *const stop = i < 3 ? memchr(at, ',', (size_t)(end - at)) : end;
        if (stop == NULL ||
            !parse_whole(text_trimmed((struct text){at, (size_t)(stop - at)}), &numbers[i]))
            return false;
        at = stop + 1;
    }
    return true;
}

static bool cut_axis(const struct reader *reader, double first, double count, struct axis *axis)
{
    if (count > JOB_MAX_SIDE)
        return refuse_value(reader, ERROR_TOO_LARGE, PARAMETER_WINDOW,
                            "has a side past the limit of %d. Use more, smaller tiles.",
                            JOB_MAX_SIDE);
    if (first < 0 || count < 1 || first + count > axis->canvas)
        return refuse_value(reader, ERROR_BAD_PARAMETER, PARAMETER_WINDOW,
                            "is not a part of the %.0f x %.0f canvas. X and Y count from 0, W and "
                            "H from 1, and X+W and Y+H may reach the width and the height.",
                            reader->scope.width, reader->scope.height);
    axis->first = (uint32_t)first;
    axis->count = (uint32_t)count;
    return true;
}

static bool read_window(const struct reader *reader, struct job *job)
{
    double window[4] = {0, 0, job->x.canvas, job->y.canvas};
    if (!value_is(reader, PARAMETER_WINDOW, "all") &&
        !parse_rectangle(value_of(reader, PARAMETER_WINDOW), window))
        return refuse_value(reader, ERROR_BAD_PARAMETER, PARAMETER_WINDOW,
                            "is not valid. Write four whole numbers of pixels: window=X,Y,W,H.");
    return cut_axis(reader, window[0], window[2], &job->x) &&
           cut_axis(reader, window[1], window[3], &job->y);
}

static double farthest_offset(const struct axis *axis)
{
    if (axis->wraps)
        return floor(axis->canvas / 2.0);
    return fmax(fabs(axis->centre), fabs(axis->canvas - 1 - axis->centre));
}

static bool read_centre(const struct reader *reader, struct job *job)
{
    double centre[2] = {0, 0};
    if (value_is(reader, PARAMETER_CENTER, "fft")) {
        job->x.wraps = job->y.wraps = true;
    } else if (value_is(reader, PARAMETER_CENTER, "middle")) {
        centre[0] = (job->x.canvas - 1) / 2.0;
        centre[1] = (job->y.canvas - 1) / 2.0;
    } else if (!read_constants(reader, PARAMETER_CENTER, centre)) {
        return false;
    }
    job->x.centre = centre[0];
    job->y.centre = centre[1];
    job->corner = hypotenuse(farthest_offset(&job->x), farthest_offset(&job->y));
    return is_finite(job->corner) ||
           refuse_value(reader, ERROR_BAD_PARAMETER, PARAMETER_CENTER,
                        "is so far off that distances overflow. Bring it nearer.");
}

static bool read_pitch(const struct reader *reader, struct job *job)
{
    double pitch[2];
    if (!read_constants(reader, PARAMETER_PITCH, pitch))
        return false;
    job->x.pitch = pitch[0];
    job->y.pitch = pitch[1];
    return (pitch[0] > 0 && pitch[1] > 0) ||
           refuse_value(reader, ERROR_BAD_PARAMETER, PARAMETER_PITCH,
                        "is not above 0. Write the size of a pixel, with a point in any decimals: "
                        "pitch=0.5 or pitch=PX,PY.");
}

bool read_canvas(struct reader *reader, struct job *job)
{
    if (!read_size(reader, job))
        return false;
    reader->scope = (struct formula_scope){job->x.canvas, job->y.canvas, .corner = NAN,
                                           .has_table = is_given(reader, PARAMETER_TABLE)};
    if (!read_window(reader, job) || !read_centre(reader, job))
        return false;
    reader->scope.corner = job->corner;
    return read_pitch(reader, job) && read_whole(reader, PARAMETER_SAMPLES, &job->samples);
}
