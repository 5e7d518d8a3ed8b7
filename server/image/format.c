#include "image/format.h"

#include "image/writer.h"

#define ROW(id, ...) {__VA_ARGS__},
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
    switch (job->format) {
    case FORMAT_PNG:
        return job->encoder == ENCODER_FAST    ? &fast_png_writer
               : job->encoder == ENCODER_SMALL ? &small_png_writer
                                               : &stb_writer;
    case FORMAT_JPEG:
        return job->encoder == ENCODER_STB || MAX(job->x.count, job->y.count) > JPEG_MAX_SIDE
                   ? &stb_writer
                   : &jpeg_writer;
    case FORMAT_BMP:
        return job->shading.channels == 1 ? &grey_bmp_writer : &stb_writer;
    case FORMAT_NPY:
        return &npy_writer;
    case FORMAT_TIFF:
        return &tiff_writer;
    case FORMAT_FITS:
        return &fits_writer;
    default:
        return &stb_writer;
    }
}

/* The most bytes of pixels that the job's writer takes. */
static uint64_t size_limit(const struct job *job)
{
    switch (job->format) {
    case FORMAT_PNG:
        /* stb counts in ints, and doubles its output buffer as it grows. */
        return job->encoder == ENCODER_STB ? 768U << 20 : UINT64_MAX;
    case FORMAT_JPEG:
    case FORMAT_TGA:
    case FORMAT_BMP:
        return 1536U << 20;
    case FORMAT_TIFF:
        return 4095U << 20; /* its offsets have 32 bits */
    default:
        return UINT64_MAX;
    }
}

bool format_check_size(const struct job *job, struct error *error)
{
    const uint64_t bytes = frame_bytes(job);
    if (bytes <= size_limit(job))
        return true;
    const bool png = job->format == FORMAT_PNG;
    fail(error, ERROR_TOO_LARGE,
         "%s=%s takes %llu bytes of pixels, and this image has %llu. Use %s.",
         png ? "encoder" : "format", png ? "stb" : formats[job->format].name,
         (unsigned long long)size_limit(job), (unsigned long long)bytes,
         png                           ? "encoder=fast"
         : formats[job->format].floats ? "format=npy"
                                       : "format=png");
    return error_set_parameter(error, png ? "encoder" : "format");
}
