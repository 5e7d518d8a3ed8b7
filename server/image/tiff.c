/* A TIFF of one directory, and one strip of IEEE floats. */
#include "image/raw.h"
#include "image/unit.h"

enum { SHORT = 3, LONG = 4, RATIONAL = 5 };

/* Values of over four bytes lie after the directory, at these offsets. A grey file with no unit
 * needs only the first, and its header ends after that. */
enum {
    X_RESOLUTION_AT = 200,
    Y_RESOLUTION_AT = 208,
    DEPTHS_AT = 216,
    FORMATS_AT = 224,
    END_AT = 232
};

enum { FLOATING_POINT = 3 };

static void put_directory(struct raw_header *header, const struct job *job, size_t pixels_at)
{
    const size_t channels = job->shading.channels;
    const bool grey = channels == 1, scaled = job->unit != UNIT_NONE;
    /* Tag, type, count and value. One with a count of 0 is left out. */
    const size_t tags[][4] = {
        {256, LONG, 1, job->x.count},                                  /* ImageWidth */
        {257, LONG, 1, job->y.count},                                  /* ImageLength */
        {258, SHORT, channels, grey ? job->shading.depth : DEPTHS_AT}, /* BitsPerSample */
        {259, SHORT, 1, 1},                                            /* Compression: none */
        {262, SHORT, 1, grey ? 1 : 2},       /* PhotometricInterpretation: black is zero, or RGB */
        {273, LONG, 1, pixels_at},           /* StripOffsets */
        {277, SHORT, 1, channels},           /* SamplesPerPixel */
        {278, LONG, 1, job->y.count},        /* RowsPerStrip */
        {279, LONG, 1, frame_bytes(job)},    /* StripByteCounts */
        {282, RATIONAL, 1, X_RESOLUTION_AT}, /* XResolution */
        {283, RATIONAL, 1, scaled ? Y_RESOLUTION_AT : X_RESOLUTION_AT}, /* YResolution */
        {284, SHORT, !grey, 1},          /* PlanarConfiguration: interleaved */
        {296, SHORT, 1, scaled ? 3 : 1}, /* ResolutionUnit: centimetre, or none */
        {338, SHORT, channels == 4, 2},  /* ExtraSamples: straight alpha */
        {339, SHORT, channels, grey ? FLOATING_POINT : FORMATS_AT}, /* SampleFormat */
    };

    uint8_t *const tag_count = &header->data[header->bytes];
    put_little_endian(header, 0, 2);
    for (size_t i = 0; i < COUNT_OF(tags); i++) {
        if (tags[i][2] == 0)
            continue;
        for (size_t field = 0; field < 4; field++)
            put_little_endian(header, tags[i][field], field < 2 ? 2 : 4);
        ++*tag_count;
    }
    header->bytes = X_RESOLUTION_AT; /* the zeros up to here say that no directory follows */
}

static void put_resolution(struct raw_header *header, enum unit unit, double pitch)
{
    const struct fraction resolution =
        unit != UNIT_NONE ? tiff_pixels_per_centimetre(unit, pitch) : (struct fraction){1, 1};
    put_little_endian(header, resolution.numerator, 4);
    put_little_endian(header, resolution.denominator, 4);
}

static bool write_tiff(struct frames *frames, struct file *file, struct error *error)
{
    const struct job *const job = frames->job;
    const bool is_plain = job->shading.channels == 1 && job->unit == UNIT_NONE;
    const size_t pixels_at = is_plain ? Y_RESOLUTION_AT : END_AT;
    struct raw_header header = {{'I', 'I', 42, 0, 8, 0, 0, 0}, 8};
    put_directory(&header, job, pixels_at);
    put_resolution(&header, job->unit, job->x.pitch);
    put_resolution(&header, job->unit, job->y.pitch);
    for (int i = 0; i < 8; i++)
        put_little_endian(&header, i < 4 ? job->shading.depth : FLOATING_POINT, 2);
    header.bytes = pixels_at;
    return raw_write(frames, &header, file, error);
}

/* Its offsets have 32 bits. */
const struct writer tiff_writer = {write_tiff, raw_footprint, RAW_WRITER_TRAITS,
                                   .max_bytes = 4095U << 20};
