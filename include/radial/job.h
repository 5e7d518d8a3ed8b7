/* One image to make, as plain and validated data. What reads a job knows nothing of HTTP, and what
 * writes one knows nothing of CUDA. */
#ifndef RADIAL_JOB_H
#define RADIAL_JOB_H

#include "radial/format.h"
#include "radial/georeference.h"
#include "radial/image.h"
#include "radial/source.h"
#include "radial/table.h"
#include "radial/tape.h"

enum { JOB_MAX_SIDE = 65535, JOB_MAX_SAMPLES = 32, JOB_MAX_STOPS = 256 };

/* The columns or the rows of an image. */
struct axis {
    uint32_t canvas;       /* the whole width or height */
    uint32_t first, count; /* the part of the canvas that is drawn; count is 1 to JOB_MAX_SIDE */
    bool wraps;            /* center=fft: `centre` is 0, and the far half has negative offsets */
    double centre;         /* in pixels of the canvas; finite */
    double pitch;          /* finite, and above 0 */
};

/* How a value becomes the samples of a pixel. */
enum tone {
    TONE_RANGE, /* `low` is the lowest level and `high` the highest */
    TONE_WRAP,  /* the value's place within `period` */
};

enum { ALPHA_CHANNEL = 3 };

struct shading {
    enum tone tone;
    double low, high;  /* finite; they differ */
    double period;     /* finite, and not 0 */
    uint32_t levels;   /* with TONE_WRAP in grey: 2 to 2^depth */
    uint32_t depth;    /* bits per sample: 8 or 16 for levels; 32 or 64 for the values themselves */
    uint32_t channels; /* 1; or 3 or 4, from stops or from the tape's results */
    uint32_t stop_count; /* 0, or 2 to JOB_MAX_STOPS */
    bool dither;
};

/* Stops come in order of position, and may share one. */
struct stop {
    double position; /* 0 to 1 */
    double rgba[4];  /* 0 to 1, in sRGB with straight alpha */
};

enum normalize { NORMALIZE_NONE, NORMALIZE_SUM, NORMALIZE_PEAK };
enum unit { UNIT_NONE, UNIT_NM, UNIT_UM, UNIT_MM, UNIT_M, UNIT_ARCSEC, UNIT_ARCMIN, UNIT_DEG };
enum encoder { ENCODER_FAST, ENCODER_SMALL, ENCODER_STB };

struct job {
    struct axis x, y;
    double corner;    /* in pixels, from the centre to the canvas's farthest pixel */
    uint32_t samples; /* per side of a pixel */
    enum normalize normalize;
    bool auto_range; /* the render finds `shading.low` and `shading.high` */
    struct shading shading;

    enum format format;
    enum encoder encoder;
    enum unit unit; /* of the pitch, for a file that holds its scale */
    struct georeference georeference;
    uint32_t quality;
    uint32_t frames, fps;
    bool frame_axis; /* `frames` was given, so npy and FITS have that axis even for one frame */

    bool
        reuses_distances; /* the caller has render_reuse_bytes() for it, so one search serves all */
    struct source source;
    struct table table;
    struct image image;
    const uint8_t *profile; /* an ICC profile for the file to carry */
    uint32_t profile_bytes;
    const struct stop *stops; /* `shading.stop_count` of them */
    const struct tape *tape;
};

HOST_DEVICE uint32_t pixel_bytes(const struct shading *shading)
{
    return shading->channels * shading->depth / 8;
}

#endif
