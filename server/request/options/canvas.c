/* The parameters that say where the pixels lie: width, height, margin, window, center, pitch,
 * samples and frames. */
#include <string.h>

#include "radial/maths.h"
#include "request/options/view.h"

enum { TILE_DEFAULT_SIDE = 256 };

static uint32_t side_limit(const struct reader *reader, const char **advice)
{
    const bool whole = value_is(reader, PARAMETER_WINDOW, "all");
    *advice = whole ? "Draw a larger canvas in tiles, with window=X,Y,W,H."
                    : "Use a smaller canvas, with a larger pitch.";
    return whole ? JOB_MAX_SIDE : parameters[PARAMETER_WIDTH].most;
}

/* Leaves `side` as it is if the parameter is not given. */
static bool read_side(const struct reader *reader, enum parameter parameter, uint32_t *side)
{
    if (!is_given(reader, parameter))
        return true;
    const char *advice;
    const uint32_t limit = side_limit(reader, &advice);
    return read_count(reader, parameter, limit, advice, side) &&
           (*side > 2 * reader->margin ||
            refuse_value(reader, ERROR_BAD_PARAMETER, PARAMETER_MARGIN,
                         "on each side leaves nothing of %s=%u, which includes it. Use a smaller "
                         "margin, or a larger canvas.",
                         parameters[parameter].name, *side));
}

/* Sets the sides that are not given, from their sizes inside the margin. `cause` starts an error.
 */
static bool set_missing_sides(const struct reader *reader, const char *cause, double across,
                              double down, struct job *job)
{
    const double margins = 2.0 * reader->margin, width = job->x.canvas, height = job->y.canvas;
    const double size[2] = {width > 0 ? width : fmax(round(across), 1) + margins,
                            height > 0 ? height : fmax(round(down), 1) + margins};
    const char *advice;
    const uint32_t limit = side_limit(reader, &advice);
    if (fmax(size[0], size[1]) > limit) {
        fail(reader->error, ERROR_TOO_LARGE,
             "%s makes a canvas of %.15g x %.15g, with a side past the limit of %u. %s", cause,
             size[0], size[1], limit, advice);
        return error_set_parameter(reader->error, size[0] > limit ? "width" : "height");
    }
    job->x.canvas = (uint32_t)size[0];
    job->y.canvas = (uint32_t)size[1];
    return true;
}

/* A side that is not given keeps the mask's aspect inside the margin, or else its size. */
static bool size_from_mask(const struct reader *reader, struct job *job)
{
    const struct mask *const mask = &job->source.sites.mask;
    const double margins = 2.0 * reader->margin, width = job->x.canvas, height = job->y.canvas;
    const double across =
        height > 0 ? (height - margins) * mask->width / mask->height : mask->width;
    const double down = width > 0 ? (width - margins) * mask->height / mask->width : mask->height;
    return set_missing_sides(reader, "The mask", across, down, job);
}

static bool height_from_view(struct reader *reader, struct job *job)
{
    const double width = job->x.canvas, across = width - 2.0 * reader->margin;
    double aspect;
    reader->scope = (struct formula_scope){width, width, .corner = width, .frames = job->frames};
    return read_view_aspect(reader, &aspect) &&
           set_missing_sides(reader, "The view's aspect", across, across * aspect, job);
}

static bool read_size(struct reader *reader, struct job *job)
{
    const bool has_mask = job->source.sites.mask.width > 0;
    const bool has_image = is_given(reader, PARAMETER_IMAGE);
    if (is_given(reader, PARAMETER_TILE) && !is_given(reader, PARAMETER_WIDTH)) {
        job->x.canvas = TILE_DEFAULT_SIDE;
    } else if (!is_given(reader, PARAMETER_WIDTH) && !has_mask && !has_image) {
        fail(reader->error, ERROR_BAD_PARAMETER,
             "width is missing. Give the image's width in pixels, as in width=512.");
        return error_set_parameter(reader->error, "width");
    }
    if (!read_whole(reader, PARAMETER_MARGIN, &reader->margin) ||
        !read_side(reader, PARAMETER_WIDTH, &job->x.canvas))
        return false;
    return read_side(reader, PARAMETER_HEIGHT, &job->y.canvas) &&
           (has_mask ? size_from_mask(reader, job)
            : has_image
                ? set_missing_sides(reader, "The image", job->image.width, job->image.height, job)
                : job->y.canvas > 0 || height_from_view(reader, job));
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
    if (!is_given(reader, PARAMETER_CENTER)) {
        centre[0] = floor(job->x.canvas / 2.0);
        centre[1] = floor(job->y.canvas / 2.0);
    } else if (value_is(reader, PARAMETER_CENTER, "fft")) {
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
    double pitch[2] = {1, 1};
    const bool follows_view = pitch_follows_view(reader);
    if (follows_view && job->source.kind != SOURCE_POINTS && job->source.kind != SOURCE_SHAPE)
        return refuse_value(reader, ERROR_BAD_PARAMETER, PARAMETER_PITCH,
                            "needs points or a shape, since only they have a view. Write the size "
                            "of a pixel as a number.");
    if (is_given(reader, PARAMETER_PITCH) && !follows_view &&
        !read_constants(reader, PARAMETER_PITCH, pitch))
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
    if (!read_count(reader, PARAMETER_FRAMES, parameters[PARAMETER_FRAMES].most,
                    "Use fewer frames.", &job->frames) ||
        !read_size(reader, job))
        return false;
    reader->scope = (struct formula_scope){job->x.canvas,
                                           job->y.canvas,
                                           .corner = NAN,
                                           .frames = job->frames,
                                           .has_table = is_given(reader, PARAMETER_TABLE),
                                           .has_image = is_given(reader, PARAMETER_IMAGE)};
    if (!read_window(reader, job) || !read_centre(reader, job))
        return false;
    reader->scope.corner = job->corner;
    job->image.margin = reader->margin;
    return read_pitch(reader, job) && read_whole(reader, PARAMETER_SAMPLES, &job->samples);
}
