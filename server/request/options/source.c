#include "request/options/source.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "base/colour.h"
#include "request/options/crs.h"
#include "request/options/view.h"
#include "request/uploads/origin.h"

enum parameter source_parameter(enum source_kind kind)
{
    static const enum parameter by_kind[] = {[SOURCE_CENTRE] = PARAMETER_CENTER,
                                             [SOURCE_POINTS] = PARAMETER_POINTS,
                                             [SOURCE_SHAPE] = PARAMETER_SHAPE,
                                             [SOURCE_MASK] = PARAMETER_MASK,
                                             [SOURCE_LABELS] = PARAMETER_LABELS};
    return by_kind[kind];
}

static bool read_kind(const struct reader *reader, struct source *source)
{
    for (enum source_kind kind = SOURCE_POINTS; kind <= SOURCE_LABELS; kind++) {
        if (!is_given(reader, source_parameter(kind)))
            continue;
        const char *const name = parameters[source_parameter(kind)].name;
        if (source->kind != SOURCE_CENTRE) {
            fail(reader->error, ERROR_BAD_PARAMETER,
                 "%s cannot go with %s, since r is measured to one source. Leave one out.", name,
                 parameters[source_parameter(source->kind)].name);
            return error_set_parameter(reader->error, name);
        }
        source->kind = kind;
    }
    return true;
}

static bool check_options_apply(const struct reader *reader, enum source_kind kind)
{
    const bool centre = kind == SOURCE_CENTRE, points = kind == SOURCE_POINTS,
               shape = kind == SOURCE_SHAPE, mask = kind == SOURCE_MASK,
               labels = kind == SOURCE_LABELS;
    const struct {
        enum parameter parameter;
        bool applies;
        const char *why_not;
    } options[] = {
        {PARAMETER_CENTER, centre,
         "with points, a shape or a mask, to which r is measured instead"},
        {PARAMETER_VIEW, points || shape, "without points or a shape"},
        {PARAMETER_MARGIN, !centre || is_given(reader, PARAMETER_IMAGE),
         "without a source or an image"},
        {PARAMETER_XY, points, "without points"},
        {PARAMETER_COMBINE, points, "without points"},
        {PARAMETER_REACH, points, "without points"},
        {PARAMETER_PERIODIC, points, "without points"},
        {PARAMETER_FILL, shape, "without a shape"},
        {PARAMETER_ANTIMERIDIAN, shape, "without GeoJSON"},
        {PARAMETER_BACKGROUND, shape, "without an SVG file"},
        {PARAMETER_ONLY, labels, "without labels"},
        {PARAMETER_IGNORE, labels, "without labels"},
        {PARAMETER_EDGE, mask || labels, "without a mask or labels"},
        {PARAMETER_BORDER, mask || labels, "without a mask or labels"},
        {PARAMETER_CHANNEL, mask, "without a mask"},
        {PARAMETER_THRESHOLD, mask, "without a mask"},
        {PARAMETER_INVERT, mask, shape ? "on a shape, which f=-d inverts" : "without a mask"},
    };
    for (size_t i = 0; i < COUNT_OF(options); i++)
        if (!options[i].applies &&
            !allow_only_default(reader, options[i].parameter, options[i].why_not))
            return false;
    return true;
}

static bool is_file_name(struct text text)
{
    enum { MAX_NAME_BYTES = 1024 };
    if (text.length > MAX_NAME_BYTES || memchr(text.bytes, '\n', text.length) != NULL ||
        memchr(text.bytes, '\r', text.length) != NULL)
        return false;
    const char *const dot = memrchr(text.bytes, '.', text.length);
    return dot != NULL &&
           is_listed(dot + 1, (size_t)(text.bytes + text.length - dot - 1),
                     "csv tsv txt dat svg json geojson png npy tif tiff jpg jpeg bmp");
}

/* A forgotten @, or a URL, would otherwise be refused as a file that makes no sense. */
static bool check_is_content(const struct reader *reader, enum parameter upload)
{
    return upload_is_file(reader->arguments, upload) || !is_file_name(value_of(reader, upload)) ||
           refuse_value(reader, parameters[upload].code, upload,
                        "names a file, and nothing is opened or fetched. Send the file itself: "
                        "%s=@FILE on the command line, or after curl's -F. Write source:NAME for a "
                        "file that the server offers.",
                        parameters[upload].name);
}

static bool read_raster_size(const struct reader *reader, enum parameter upload, uint32_t *width,
                             uint32_t *height)
{
    if (!upload_image_size(reader->arguments, upload, width, height, reader->error))
        return false;
    if ((uint64_t)*width * *height <= reader->limits->max_pixels ||
        upload_is_file(reader->arguments, upload))
        return true;
    fail(reader->error, ERROR_TOO_LARGE,
         "The image has %u x %u pixels, past the limit of %" PRIu64
         " (--max-pixels). Send a smaller one.",
         *width, *height, reader->limits->max_pixels);
    return error_set_parameter(reader->error, parameters[upload].name);
}

bool choose_source(const struct reader *reader, struct job *job)
{
    struct source *const source = &job->source;
    return read_kind(reader, source) && check_options_apply(reader, source->kind) &&
           (source->kind == SOURCE_CENTRE ||
            check_is_content(reader, source_parameter(source->kind))) &&
           (source->kind < SOURCE_MASK ||
            read_raster_size(reader, source_parameter(source->kind), &source->sites.mask.width,
                             &source->sites.mask.height)) &&
           (!is_given(reader, PARAMETER_IMAGE) ||
            (check_is_content(reader, PARAMETER_IMAGE) &&
             read_raster_size(reader, PARAMETER_IMAGE, &job->image.width, &job->image.height)));
}

static bool read_background(const struct reader *reader, struct background *background)
{
    background->kind = value_is(reader, PARAMETER_BACKGROUND, "auto") ? BACKGROUND_AUTO
                       : value_is(reader, PARAMETER_BACKGROUND, "none") ||
                               value_is(reader, PARAMETER_BACKGROUND, "transparent")
                           ? BACKGROUND_NONE
                       : value_is(reader, PARAMETER_BACKGROUND, "first") ? BACKGROUND_FIRST
                                                                         : BACKGROUND_COLOUR;
    if (background->kind != BACKGROUND_COLOUR)
        return true;
    double rgba[4];
    if (colour_read(value_of(reader, PARAMETER_BACKGROUND), rgba) == 0 || rgba[3] < 1)
        return refuse_value(reader, ERROR_BAD_PARAMETER, PARAMETER_BACKGROUND,
                            "is not an opaque colour. Give a CSS name or hex, such as white or "
                            "d52b1e, or else auto, none or first. In a URL, leave out the #.");
    background->colour = colour_pack(rgba);
    return true;
}

static bool read_reach(const struct reader *reader, struct source *source)
{
    source->reach = INFINITY;
    if (value_is(reader, PARAMETER_REACH, "all"))
        return true;
    if (source->combine == COMBINE_NEAREST)
        return refuse_no_effect(reader, PARAMETER_REACH, "without combine=sum, max or min");
    return read_constants(reader, PARAMETER_REACH, &source->reach) &&
           (source->reach >= 0 ||
            refuse_value(reader, ERROR_BAD_PARAMETER, PARAMETER_REACH,
                         "is below 0. Write a distance in the units of pitch, or reach=all."));
}

static bool read_points_options(const struct reader *reader, struct job *job,
                                struct points_options *options)
{
    enum { ALONG_X = 1, ALONG_Y = 2 }; /* bits of a place among none, x, y, both */
    int combine, periodic;
    if (!read_keyword(reader, PARAMETER_COMBINE, &combine) ||
        !read_keyword(reader, PARAMETER_PERIODIC, &periodic))
        return false;
    job->source.combine = (enum combine)combine;
    job->source.period = (struct point){periodic & ALONG_X ? (double)job->x.canvas : INFINITY,
                                        periodic & ALONG_Y ? (double)job->y.canvas : INFINITY};
    *options = (struct points_options){
        value_is(reader, PARAMETER_XY, "auto") ? (struct text){""} : value_of(reader, PARAMETER_XY),
        POINTS_MAX_COUNT};
    return read_reach(reader, &job->source) && check_has_no_nul(reader, PARAMETER_XY);
}

static bool read_edge(const struct reader *reader, const struct job *job, uint32_t margin,
                      bool *to_centres, bool *smooth)
{
    int choice = 1; /* among pixels, centers, smooth */
    if (!value_is(reader, PARAMETER_EDGE, "centres") &&
        !read_keyword(reader, PARAMETER_EDGE, &choice))
        return false;
    *to_centres = choice == 1;
    *smooth = choice == 2;
    if (*smooth && job->source.kind == SOURCE_LABELS)
        return refuse_value(
            reader, ERROR_BAD_PARAMETER, PARAMETER_EDGE,
            "needs the soft levels of a mask, which labels do not have. Use edge=pixels.");
    const struct mask *const mask = &job->source.sites.mask;
    if (*to_centres &&
        (job->x.canvas != mask->width + 2 * margin || job->y.canvas != mask->height + 2 * margin))
        return refuse_value(
            reader, ERROR_BAD_PARAMETER, PARAMETER_EDGE,
            "needs the image's own size, %u x %u inside the margin. Leave out width "
            "and height, or use edge=pixels.",
            mask->width, mask->height);
    return !*to_centres || job->samples == 1 ||
           refuse_value(reader, ERROR_BAD_PARAMETER, PARAMETER_EDGE,
                        "measures from the centres of pixels alone. Leave out samples, or use "
                        "edge=pixels.");
}

static bool read_mask_options(const struct reader *reader, struct mask_options *options,
                              bool *closed)
{
    int border, channel = CHANNEL_GREY;
    if (!read_keyword(reader, PARAMETER_BORDER, &border) ||
        (!value_is(reader, PARAMETER_CHANNEL, "gray") &&
         !read_keyword(reader, PARAMETER_CHANNEL, &channel)))
        return false;
    *closed = border == 1; /* among open, closed */
    options->channel = (enum mask_channel)channel;
    options->has_threshold = !value_is(reader, PARAMETER_THRESHOLD, "auto");
    return (!options->has_threshold ||
            read_constants(reader, PARAMETER_THRESHOLD, &options->threshold)) &&
           read_boolean(reader, PARAMETER_INVERT, &options->invert);
}

static bool read_label_list(const struct reader *reader, enum parameter parameter,
                            struct text *list)
{
    int64_t labels[LABELS_MAX_LISTED];
    if (value_is(reader, parameter, parameters[parameter].fallback))
        return true;
    *list = value_of(reader, parameter);
    return labels_parse_list(*list, labels) > 0 ||
           refuse_value(
               reader, ERROR_BAD_PARAMETER, parameter,
               "is not a list of up to %d whole numbers of 32 bits, such as 1,255,0xff8000.",
               LABELS_MAX_LISTED);
}

bool read_source(const struct reader *reader, struct job *job, struct decode_options *decode,
                 struct index_options *index)
{
    if (job->source.kind == SOURCE_CENTRE)
        return true;
    int fill, antimeridian;
    struct view view;
    if (!read_view(reader, &view) || !read_keyword(reader, PARAMETER_FILL, &fill) ||
        !read_keyword(reader, PARAMETER_ANTIMERIDIAN, &antimeridian) ||
        !read_background(reader, &decode->shape.background) ||
        !read_points_options(reader, job, &decode->points))
        return false;
    decode->kind = job->source.kind;
    decode->shape.fill = (enum fill)fill;
    decode->shape.antimeridian = (enum antimeridian)antimeridian;
    struct placement placement = {job->x.canvas, job->y.canvas, reader->margin, view};
    if (!read_map_view(reader, &placement, job) ||
        (view.kind == VIEW_GIVEN && !apply_view(reader, &placement, view, job)))
        return false;
    *index = (struct index_options){placement,
                                    {job->x.pitch, job->y.pitch},
                                    job->source.period,
                                    job->source.combine == COMBINE_NEAREST};
    return read_label_list(reader, PARAMETER_ONLY, &decode->labels.only) &&
           read_label_list(reader, PARAMETER_IGNORE, &decode->labels.ignore) &&
           read_mask_options(reader, &decode->mask, &index->mask.closed) &&
           read_edge(reader, job, reader->margin, &index->mask.to_centres, &decode->mask.smooth);
}
