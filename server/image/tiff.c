/* A TIFF of one directory, and one strip of IEEE floats. With a crs it is a GeoTIFF. */
#include <string.h>

#include "image/raw.h"
#include "image/unit.h"

enum { ASCII = 2, SHORT = 3, LONG = 4, RATIONAL = 5, DOUBLE = 12 };

/* Values of over four bytes lie after the directory, at these offsets from its end. A grey file
 * with no unit needs only the first, and its header ends after that. */
enum {
    X_RESOLUTION_AT = 0,
    Y_RESOLUTION_AT = 8,
    DEPTHS_AT = 16,
    FORMATS_AT = 24,
    PIXEL_SCALE_AT = 32,
    TIEPOINT_AT = 56,
    GEO_KEYS_AT = 104,
    GEO_END_AT = 136,
};

enum { DIRECTORY_END = 200, GEO_DIRECTORY_END = 248, GEO_KEY_SHORTS = 16 };

enum { FLOATING_POINT = 3 };

static void put_directory(struct raw_header *header, const struct job *job, size_t end,
                          size_t pixels_at)
{
    const size_t channels = job->shading.channels;
    const bool grey = channels == 1, scaled = job->unit != UNIT_NONE;
    const size_t mapped = job->georeference.epsg != EPSG_NONE;
    /* Tag, type, count and value. One with a count of 0 is left out. */
    const size_t tags[][4] = {
        {256, LONG, 1, job->x.count},                                        /* ImageWidth */
        {257, LONG, 1, job->y.count},                                        /* ImageLength */
        {258, SHORT, channels, grey ? job->shading.depth : end + DEPTHS_AT}, /* BitsPerSample */
        {259, SHORT, 1, 1},                                                  /* Compression: none */
        {262, SHORT, 1, grey ? 1 : 2},    /* PhotometricInterpretation: black is zero, or RGB */
        {273, LONG, 1, pixels_at},        /* StripOffsets */
        {277, SHORT, 1, channels},        /* SamplesPerPixel */
        {278, LONG, 1, job->y.count},     /* RowsPerStrip */
        {279, LONG, 1, frame_bytes(job)}, /* StripByteCounts */
        {282, RATIONAL, 1, end + X_RESOLUTION_AT},                              /* XResolution */
        {283, RATIONAL, 1, end + (scaled ? Y_RESOLUTION_AT : X_RESOLUTION_AT)}, /* YResolution */
        {284, SHORT, !grey, 1},          /* PlanarConfiguration: interleaved */
        {296, SHORT, 1, scaled ? 3 : 1}, /* ResolutionUnit: centimetre, or none */
        {338, SHORT, channels == 4, 2},  /* ExtraSamples: straight alpha */
        {339, SHORT, channels, grey ? FLOATING_POINT : end + FORMATS_AT},  /* SampleFormat */
        {33550, DOUBLE, 3 * mapped, end + PIXEL_SCALE_AT},                 /* ModelPixelScale */
        {33922, DOUBLE, 6 * mapped, end + TIEPOINT_AT},                    /* ModelTiepoint */
        {34735, SHORT, GEO_KEY_SHORTS * mapped, end + GEO_KEYS_AT},        /* GeoKeyDirectory */
        {42113, ASCII, sizeof "nan" * mapped, 'n' | 'a' << 8 | 'n' << 16}, /* GDAL_NODATA */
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
    header->bytes = end; /* the zeros up to here say that no directory follows */
}

static void put_resolution(struct raw_header *header, enum unit unit, double pitch)
{
    const struct fraction resolution =
        unit != UNIT_NONE ? tiff_pixels_per_centimetre(unit, pitch) : (struct fraction){1, 1};
    put_little_endian(header, resolution.numerator, 4);
    put_little_endian(header, resolution.denominator, 4);
}

static void put_georeference(struct raw_header *header, const struct job *job)
{
    const struct georeference *const frame = &job->georeference;
    /* The size of a pixel, and then a place in the image with the same place on the map. */
    const double model[3][3] = {{frame->step.x, -frame->step.y, 0},
                                {0, 0, 0},
                                {frame->corner.x + job->x.first * frame->step.x,
                                 frame->corner.y + job->y.first * frame->step.y, 0}};
    uint64_t words[sizeof model / sizeof(uint64_t)];
    memcpy(words, model, sizeof words);
    for (size_t i = 0; i < COUNT_OF(words); i++)
        put_little_endian(header, words[i], sizeof *words);

    const bool geographic = frame->epsg == EPSG_WGS84;
    const size_t keys[GEO_KEY_SHORTS / 4][4] = {
        {1, 1, 0, 3},                                  /* GeoTIFF 1.0, with three keys */
        {1024, 0, 1, geographic ? 2 : 1},              /* GTModelType: geographic or projected */
        {1025, 0, 1, 1},                               /* GTRasterType: a pixel is an area */
        {geographic ? 2048 : 3072, 0, 1, frame->epsg}, /* GeographicType or ProjectedCSType */
    };
    for (size_t i = 0; i < GEO_KEY_SHORTS; i++)
        put_little_endian(header, keys[i / 4][i % 4], 2);
}

static bool write_tiff(struct frames *frames, struct file *file, struct error *error)
{
    const struct job *const job = frames->job;
    const bool is_plain = job->shading.channels == 1 && job->unit == UNIT_NONE;
    const bool is_mapped = job->georeference.epsg != EPSG_NONE;
    const size_t end = is_mapped ? GEO_DIRECTORY_END : DIRECTORY_END;
    const size_t pixels_at = end + (is_mapped  ? GEO_END_AT
                                    : is_plain ? Y_RESOLUTION_AT
                                               : PIXEL_SCALE_AT);
    struct raw_header header = {{'I', 'I', 42, 0, 8, 0, 0, 0}, 8};
    put_directory(&header, job, end, pixels_at);
    put_resolution(&header, job->unit, job->x.pitch);
    put_resolution(&header, job->unit, job->y.pitch);
    for (int i = 0; i < 8; i++)
        put_little_endian(&header, i < 4 ? job->shading.depth : FLOATING_POINT, 2);
    if (is_mapped)
        put_georeference(&header, job);
    header.bytes = pixels_at;
    return raw_write(frames, &header, file, error);
}

/* Its offsets have 32 bits. */
const struct writer tiff_writer = {write_tiff, raw_footprint, RAW_WRITER_TRAITS,
                                   .max_bytes = 4095U << 20};
