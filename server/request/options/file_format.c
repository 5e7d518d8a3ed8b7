/* The parameters that describe the file: format, depth, fps, encoder, quality, unit. */
#include "image/format.h"
#include "image/unit.h"
#include "request/options/values.h"

static bool read_format(const struct reader *reader, struct job *job)
{
    const struct format_info *const format = format_find(value_of(reader, PARAMETER_FORMAT), false);
    if (format == NULL)
        return refuse_form(reader, PARAMETER_FORMAT);
    job->format = (enum format)(format - formats);
    return true;
}

static bool read_depth(const struct reader *reader, struct job *job)
{
    const struct format_info *const format = &formats[job->format];
    const uint32_t usual = format->floats ? 32 : 8;
    const bool can_double = format->floats || format->sixteen_bits;
    double depth = usual;
    if (is_given(reader, PARAMETER_DEPTH) &&
        !(parse_whole(value_of(reader, PARAMETER_DEPTH), &depth) &&
          (depth == usual || (can_double && depth == 2 * usual))))
        return refuse_value(reader, ERROR_BAD_PARAMETER, PARAMETER_DEPTH,
                            "is not a depth of format=%s. Use 8 or 16 with png; 8 with jpeg, tga "
                            "and bmp; 32 or 64 with npy, tiff and fits.",
                            format->name);
    job->shading.depth = (uint32_t)depth;
    return true;
}

static bool read_animation(const struct reader *reader, struct job *job)
{
    if (!read_whole(reader, PARAMETER_FPS, &job->fps))
        return false;
    if (reader->file_per_frame)
        return allow_only_default(reader, PARAMETER_FPS, "with a file for each frame");
    const struct format_info *const format = &formats[job->format];
    if (job->frames > 1 && !format->frames)
        return refuse_value(reader, ERROR_BAD_PARAMETER, PARAMETER_FRAMES,
                            "is too many for format=%s, which holds one. Use png, npy or fits.",
                            format->name);
    job->frame_axis = is_given(reader, PARAMETER_FRAMES) && format->frames && format->floats;
    return (job->format == FORMAT_PNG && job->frames > 1) ||
           allow_only_default(reader, PARAMETER_FPS, "but on a PNG with frames=2 or more");
}

static bool read_encoder(const struct reader *reader, struct job *job)
{
    int encoder;
    if (!read_keyword(reader, PARAMETER_ENCODER, &encoder))
        return false;
    job->encoder = (enum encoder)encoder;
    const struct format_info *const format = &formats[job->format];
    if ((job->encoder == ENCODER_STB ? format->stb_writer : format->small_writer) == NULL)
        return allow_only_default(reader, PARAMETER_ENCODER,
                                  job->encoder == ENCODER_STB ? "but with format=png or format=jpeg"
                                                              : "but with format=png");
    const bool is_animation = job->frames > 1 && !reader->file_per_frame;
    if (job->encoder == ENCODER_STB && (job->shading.depth != 8 || is_animation))
        return refuse_value(reader, ERROR_BAD_PARAMETER, PARAMETER_ENCODER,
                            "writes one frame at depth=8. Use encoder=fast or encoder=small for "
                            "depth=16 or frames.");
    return true;
}

static bool read_quality(const struct reader *reader, struct job *job)
{
    return read_whole(reader, PARAMETER_QUALITY, &job->quality) &&
           (job->format == FORMAT_JPEG ||
            allow_only_default(reader, PARAMETER_QUALITY, "but with format=jpeg"));
}

static bool holds_resolution(const struct job *job, double pitch)
{
    return job->format == FORMAT_PNG ? png_pixels_per_metre(job->unit, pitch) != 0
                                     : tiff_pixels_per_centimetre(job->unit, pitch).numerator != 0;
}

bool check_resolution(const struct reader *reader, const struct job *job)
{
    return job->unit == UNIT_NONE || job->format == FORMAT_FITS ||
           (holds_resolution(job, job->x.pitch) && holds_resolution(job, job->y.pitch)) ||
           refuse_value(reader, ERROR_BAD_PARAMETER, PARAMETER_UNIT,
                        "and this pitch make a resolution that format=%s cannot hold: it takes %s. "
                        "Use format=fits, or leave out unit.",
                        formats[job->format].name,
                        job->format == FORMAT_PNG ? "a whole number of pixels a metre, up to 2^31"
                                                  : "from 2^-32 to 2^32 pixels a centimetre");
}

static bool read_unit(const struct reader *reader, struct job *job)
{
    int unit;
    if (!read_keyword(reader, PARAMETER_UNIT, &unit))
        return false;
    job->unit = (enum unit)unit;
    if (job->unit == UNIT_NONE)
        return true;
    if (job->format == FORMAT_FITS)
        return !job->x.wraps ||
               refuse_value(reader, ERROR_BAD_PARAMETER, PARAMETER_UNIT,
                            "cannot go with center=fft, whose offsets wrap round as no FITS axis "
                            "can. Leave out unit, or use the default center.");

    const bool is_length = units[unit].per_metre > 0;
    if (!is_length || (job->format != FORMAT_PNG && job->format != FORMAT_TIFF))
        return refuse_value(reader, ERROR_BAD_PARAMETER, PARAMETER_UNIT,
                            "cannot be written in format=%s. Use %s, or leave it out.",
                            formats[job->format].name,
                            is_length ? "format=png, tiff or fits" : "format=fits for an angle");
    return check_resolution(reader, job);
}

bool read_file_format(const struct reader *reader, struct job *job)
{
    return read_format(reader, job) && read_depth(reader, job) && read_animation(reader, job) &&
           read_encoder(reader, job) && read_quality(reader, job) && read_unit(reader, job);
}
