/* The parameters that turn a value into samples: normalize, wrap, range, colors, levels, dither. */
#include <math.h>

#include "image/format.h"
#include "request/options/colours.h"
#include "request/options/values.h"

static const char on_floats[] = "on a float format, which stores the values themselves";

/* "window" or "tile" for a request that draws a part of something larger, and otherwise NULL. */
static const char *part_parameter(const struct reader *reader)
{
    if (is_given(reader, PARAMETER_TILE))
        return "tile";
    return value_is(reader, PARAMETER_WINDOW, "all") ? NULL : "window";
}

/* A tile cannot know the rest of its canvas, so tiles that were scaled would not join. */
static bool check_whole_canvas(const struct reader *reader, enum parameter parameter)
{
    return part_parameter(reader) == NULL ||
           refuse_value(reader, ERROR_BAD_PARAMETER, parameter,
                        "cannot go with %s, since each tile would get a scale of its own. "
                        "Scale in f, or give range=LO,HI.",
                        part_parameter(reader));
}

static bool read_normalize(const struct reader *reader, struct job *job)
{
    int normalize;
    if (!read_keyword(reader, PARAMETER_NORMALIZE, &normalize))
        return false;
    job->normalize = (enum normalize)normalize;
    return job->normalize == NORMALIZE_NONE || check_whole_canvas(reader, PARAMETER_NORMALIZE);
}

static bool read_wrap(const struct reader *reader, struct shading *shading)
{
    shading->period = 1;
    shading->tone = value_is(reader, PARAMETER_WRAP, "none") ? TONE_RANGE : TONE_WRAP;
    if (shading->tone == TONE_WRAP && !read_constants(reader, PARAMETER_WRAP, &shading->period))
        return false;
    return shading->period > 0 ||
           refuse_value(reader, ERROR_BAD_PARAMETER, PARAMETER_WRAP,
                        "is not above 0. Write a period such as 2*pi; to turn the other way, "
                        "negate f.");
}

/* With no formula and no table the value is a distance, which 0 to 1 would hide nearly all of. */
static bool choose_default_range(const struct reader *reader, struct job *job)
{
    job->auto_range = job->source.kind != SOURCE_CENTRE && !is_given(reader, PARAMETER_F) &&
                      !reader->scope.has_table && !formats[job->format].floats &&
                      job->shading.tone == TONE_RANGE;
    if (!job->auto_range || part_parameter(reader) == NULL)
        return true;
    fail(reader->error, ERROR_BAD_PARAMETER,
         "range is missing. With a source and no f it would be auto, and each %s would get a "
         "scale of its own. Give range=LO,HI, as in range=-20,20.",
         part_parameter(reader));
    return error_set_parameter(reader->error, "range");
}

static bool read_range(const struct reader *reader, struct job *job)
{
    job->shading.low = 0;
    job->shading.high = 1;
    if (!is_given(reader, PARAMETER_RANGE))
        return choose_default_range(reader, job);

    double range[2] = {0, 1};
    job->auto_range = value_is(reader, PARAMETER_RANGE, "auto");
    if (!job->auto_range && !read_constants(reader, PARAMETER_RANGE, range))
        return false;
    job->shading.low = range[0];
    job->shading.high = range[1];
    if (!job->auto_range && range[0] == 0 && range[1] == 1)
        return true;

    if (formats[job->format].floats)
        return refuse_no_effect(reader, PARAMETER_RANGE, on_floats);
    if (job->shading.tone == TONE_WRAP)
        return refuse_value(reader, ERROR_BAD_PARAMETER, PARAMETER_RANGE,
                            "cannot go with wrap, which also sets the levels. Leave one out.");
    if (range[0] == range[1] || !isfinite(range[1] - range[0]))
        return refuse_value(reader, ERROR_BAD_PARAMETER, PARAMETER_RANGE,
                            "cannot be spread over levels. LO and HI must differ, by a finite "
                            "amount.");
    return !job->auto_range || check_whole_canvas(reader, PARAMETER_RANGE);
}

static bool read_colours(const struct reader *reader, struct job *job)
{
    const struct format_info *const format = &formats[job->format];
    job->shading.channels = 1;
    if (value_is(reader, PARAMETER_COLORS, "grey") || value_is(reader, PARAMETER_COLORS, "gray"))
        return true;
    if (format->floats)
        return refuse_no_effect(reader, PARAMETER_COLORS, on_floats);

    const struct text text = value_of(reader, PARAMETER_COLORS);
    if (!colours_read(text.bytes, text.length, reader->stops, &job->shading, reader->error))
        return error_set_parameter(reader->error, "colors");
    return job->shading.channels < 4 || format->alpha ||
           refuse_value(reader, ERROR_BAD_PARAMETER, PARAMETER_COLORS,
                        "has alpha, which format=%s cannot hold. Use opaque stops, or format=png.",
                        format->name);
}

static bool read_levels(const struct reader *reader, struct job *job)
{
    struct shading *const shading = &job->shading;
    const bool floats = formats[job->format].floats;
    shading->levels = 1U << MIN(shading->depth, 16);
    double given;
    if (!is_given(reader, PARAMETER_LEVELS) ||
        (parse_whole(value_of(reader, PARAMETER_LEVELS), &given) && given == exp2(shading->depth)))
        return true;

    if (floats)
        return refuse_no_effect(reader, PARAMETER_LEVELS, on_floats);
    if (shading->tone != TONE_WRAP)
        return refuse_no_effect(reader, PARAMETER_LEVELS, "without wrap");
    if (shading->channels > 1)
        return refuse_no_effect(reader, PARAMETER_LEVELS, "with colors");
    return read_whole_up_to(reader, PARAMETER_LEVELS, shading->levels, &shading->levels);
}

static bool read_dither(const struct reader *reader, struct job *job)
{
    if (!read_boolean(reader, PARAMETER_DITHER, &job->shading.dither))
        return false;
    return !job->shading.dither || !formats[job->format].floats ||
           refuse_no_effect(reader, PARAMETER_DITHER, on_floats);
}

bool read_shading(const struct reader *reader, struct job *job)
{
    return read_normalize(reader, job) && read_wrap(reader, &job->shading) &&
           read_range(reader, job) && read_colours(reader, job) && read_levels(reader, job) &&
           read_dither(reader, job);
}

bool read_channels(const struct reader *reader, struct job *job)
{
    const uint32_t count = job->tape->result_count;
    if (count == 1)
        return true;
    const bool from_table = !is_given(reader, PARAMETER_F);
    if (job->shading.stop_count > 0)
        return refuse_value(reader, ERROR_BAD_PARAMETER, PARAMETER_COLORS,
                            "cannot go with %s the colours already. Leave it out.",
                            from_table              ? "three or four value columns, which are"
                            : is_msdf(&job->source) ? "msdf() or mtsdf(), which gives"
                                                    : "rgb() or rgba(), which gives");
    const struct format_info *const format = &formats[job->format];
    job->shading.channels = count;
    return count <= ALPHA_CHANNEL || format->alpha || format->floats ||
           refuse_value(reader, ERROR_BAD_PARAMETER, PARAMETER_FORMAT,
                        "cannot hold the alpha of %s, or format=png.",
                        from_table              ? "a fourth value column. Use three"
                        : is_msdf(&job->source) ? "mtsdf(). Use msdf()"
                                                : "rgba(). Use rgb()");
}
