/* The ways to turn frames into a file. */
#ifndef SERVER_IMAGE_WRITER_H
#define SERVER_IMAGE_WRITER_H

#include "image/frames.h"

/* The most host memory that a writer takes for a job. */
struct footprint {
    size_t store_bytes; /* in the file's store */
    size_t heap_bytes;  /* beside it, the file's spans included */
};

struct writer {
    bool (*write)(struct frames *frames, struct file *file, struct error *error);
    struct footprint (*footprint)(const struct job *job);
    uint32_t passes;    /* how often it draws each frame */
    double byte_cost;   /* about the nanoseconds that a byte of pixels takes on one core */
    bool interruptible; /* whether it ends within milliseconds of a cancellation */
    uint64_t max_bytes; /* of a frame's pixels, or 0 for no limit */
    uint32_t max_side;  /* in pixels, or 0 for no limit of its own */
};

/* For the formats whose sizes, or whose libraries' sizes, are signed integers of 32 bits. */
#define INT32_FORMAT_MAX_BYTES (1536U << 20)

extern const struct writer fast_png_writer, small_png_writer, stb_png_writer;
extern const struct writer jpeg_writer, stb_jpeg_writer;
extern const struct writer grey_bmp_writer, colour_bmp_writer, tga_writer;
extern const struct writer npy_writer, tiff_writer, fits_writer;

const struct writer *writer_for(const struct job *job);

/* The pixels of one frame. */
static inline size_t frame_bytes(const struct job *job)
{
    return (size_t)job->x.count * job->y.count * pixel_bytes(&job->shading);
}

/* The list of spans grows by doubling, and a copy is made as it does. */
static inline size_t span_list_bytes(size_t spans)
{
    return 3 * (spans + 16) * sizeof(struct span);
}

#endif
