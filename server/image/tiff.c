#include "image/raw.h"

/* One directory, and one strip of IEEE floats. */
static bool write_tiff(struct frames *frames, struct file *file, struct error *error)
{
    enum { SHORT = 3, LONG = 4, RATIONAL = 5, ONE_AT = 200, PIXELS_AT = ONE_AT + 8 };
    const struct job *const job = frames->job;
    const size_t tags[][3] = {
        {256, LONG, job->x.count},        /* ImageWidth */
        {257, LONG, job->y.count},        /* ImageLength */
        {258, SHORT, job->shading.depth}, /* BitsPerSample */
        {259, SHORT, 1},                  /* Compression: none */
        {262, SHORT, 1},                  /* PhotometricInterpretation: black is zero */
        {273, LONG, PIXELS_AT},           /* StripOffsets */
        {277, SHORT, 1},                  /* SamplesPerPixel */
        {278, LONG, job->y.count},        /* RowsPerStrip */
        {279, LONG, frame_bytes(job)},    /* StripByteCounts */
        {282, RATIONAL, ONE_AT},          /* XResolution */
        {283, RATIONAL, ONE_AT},          /* YResolution */
        {296, SHORT, 1},                  /* ResolutionUnit: none */
        {339, SHORT, 3},                  /* SampleFormat: floating point */
    };

    struct raw_header header = {{'I', 'I', 42, 0, 8, 0, 0, 0}, 8};
    put_little_endian(&header, COUNT_OF(tags), 2);
    for (size_t i = 0; i < COUNT_OF(tags); i++) {
        put_little_endian(&header, tags[i][0], 2);
        put_little_endian(&header, tags[i][1], 2);
        put_little_endian(&header, 1, 4);
        put_little_endian(&header, tags[i][2], 4);
    }
    header.bytes = ONE_AT; /* the zeros up to here say that no directory follows */
    put_little_endian(&header, 1, 4);
    put_little_endian(&header, 1, 4);
    return raw_write(frames, &header, file, error);
}

const struct writer tiff_writer = RAW_WRITER(write_tiff, raw_footprint);
