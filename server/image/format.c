#include "image/format.h"

#include "image/writer.h"

/* A row that names no writer does not compile. */
#define ROW(id, name, alias, media_type, writer, ...)                                              \
    {name, alias, media_type, writer, __VA_ARGS__},
const struct format_info formats[FORMAT_COUNT] = {FORMATS(ROW)};
#undef ROW

const struct format_info *format_find(struct text name, bool is_extension)
{
    for (const struct format_info *format = formats; format < formats + FORMAT_COUNT; format++)
        if (equals_ignoring_case(name.bytes, name.length, format->name) ||
            equals_ignoring_case(name.bytes, name.length, format->alias) ||
            (is_extension && equals_ignoring_case(name.bytes, name.length, format->extension)))
            return format;
    return NULL;
}

const struct writer *writer_for(const struct job *job)
{
    const struct format_info *const format = &formats[job->format];
    if (job->encoder == ENCODER_STB)
        return format->stb_writer;
    if (job->encoder == ENCODER_SMALL)
        return format->small_writer;
    return job->shading.channels == 1 && format->grey_writer != NULL ? format->grey_writer
                                                                     : format->writer;
}

bool format_check_size(const struct job *job, struct error *error)
{
    const uint32_t side = MAX(job->x.count, job->y.count), max_side = writer_for(job)->max_side;
    if (max_side != 0 && side > max_side) {
        fail(error, ERROR_TOO_LARGE,
             "Most programs open format=%s only up to %u pixels a side, and this image has %u. Use "
             "format=png or tiles with window, or encoder=stb to write it all the same.",
             formats[job->format].name, max_side, side);
        return error_set_parameter(error, "format");
    }
    const uint64_t bytes = frame_bytes(job), limit = writer_for(job)->max_bytes;
    if (limit == 0 || bytes <= limit)
        return true;
    const bool png = job->format == FORMAT_PNG;
    fail(error, ERROR_TOO_LARGE,
         "%s=%s takes %llu bytes of pixels, and this image has %llu. Use %s.",
         png ? "encoder" : "format", png ? "stb" : formats[job->format].name,
         (unsigned long long)limit, (unsigned long long)bytes,
         png                           ? "encoder=fast"
         : formats[job->format].floats ? "format=npy"
                                       : "format=png");
    return error_set_parameter(error, png ? "encoder" : "format");
}
