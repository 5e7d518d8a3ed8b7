/* `encoder=small`: libdeflate over the whole frame, with the filter that does best on samples. */
#include <libdeflate.h>
#include <stdlib.h>

#include "image/filter.h"
#include "image/png.h"

enum { LEVEL = 6, COMPRESSOR_BYTES = 1 << 20, CHUNK_BYTES = 1 << 20 };

/* A frame, with a spare byte before each row for its filter type. */
struct picture {
    uint8_t *rows;
    size_t row_bytes, stride;
    uint32_t height, pixel_bytes;
};

static void filter_picture_row(const struct picture *picture, enum filter filter, uint32_t y,
                               uint8_t *out)
{
    const uint8_t *const row = picture->rows + y * picture->stride + 1;
    filter_row(filter, row, y > 0 ? row - picture->stride : NULL, picture->row_bytes,
               picture->pixel_bytes, out);
}

/* Filters a few strips of rows into `out`, about a 32nd of a large frame. Returns their size. */
static size_t filter_samples(const struct picture *picture, enum filter filter, uint8_t *out)
{
    enum { STRIPS = 5 };
    const uint32_t strip_rows = MIN(MAX(picture->height / (32 * STRIPS), 6), picture->height);
    const uint32_t strips = MIN(STRIPS, picture->height / strip_rows);
    size_t bytes = 0;
    for (uint32_t strip = 0; strip < strips; strip++) {
        const uint32_t top = (picture->height - strip_rows) * (4 * strip + 1) / (4 * strips - 1);
        for (uint32_t y = top; y < top + strip_rows; y++, bytes += picture->stride)
            filter_picture_row(picture, filter, y, out + bytes);
    }
    return bytes;
}

/* What libdeflate needs beside the picture. */
struct deflater {
    struct libdeflate_compressor *compressor;
    uint8_t *filtered, *stream;
    size_t stream_capacity;
};

static size_t compress(const struct deflater *deflater, size_t bytes)
{
    return libdeflate_zlib_compress(deflater->compressor, deflater->filtered, bytes,
                                    deflater->stream, deflater->stream_capacity);
}

/* Returns the size of the stream, or 0 if it does not fit or the job is stopped. libdeflate itself
 * cannot be interrupted. */
static size_t compress_picture(const struct deflater *deflater, const struct picture *picture,
                               const struct cancel_token *cancel)
{
    enum filter best = FILTER_NONE;
    size_t best_bytes = SIZE_MAX;
    for (int i = 0; i < FILTER_CHOICES && !is_cancelled(cancel); i++) {
        const size_t bytes =
            compress(deflater, filter_samples(picture, filter_choice(i), deflater->filtered));
        if (bytes < best_bytes) {
            best = filter_choice(i);
            best_bytes = bytes;
        }
    }
    for (uint32_t y = 0; y < picture->height; y++)
        filter_picture_row(picture, best, y, deflater->filtered + y * picture->stride);
    return is_cancelled(cancel) ? 0 : compress(deflater, picture->height * picture->stride);
}

/* The GPU's search in the rows above beats libdeflate on smooth slopes, so the fast coder has a try
 * as well, and `small` is never the larger. */
static bool write_the_smaller(struct frames *frames, const uint8_t *stream, size_t bytes,
                              struct chunk_run *run, struct file *file, struct error *error)
{
    const struct file_mark start = file_position(file);
    const struct chunk_run run_at_start = *run;
    if (!png_code_fast(frames, run, file, error))
        return false;
    const size_t framed = bytes + DIVIDE_UP(bytes, CHUNK_BYTES) * CHUNK_MAX_FRAME_BYTES;
    if (bytes == 0 || file->bytes - start.bytes <= framed)
        return true;

    file_rewind(file, start);
    *run = run_at_start;
    for (size_t done = 0; done < bytes; done += CHUNK_BYTES)
        if (!png_write_data(run, stream + done, MIN(bytes - done, CHUNK_BYTES), file, error))
            return false;
    return true;
}

static bool code_small(struct frames *frames, struct chunk_run *run, struct file *file,
                       struct error *error)
{
    const struct scene *const scene = &frames->pass.scene;
    const size_t row_bytes = scene_row_bytes(scene);
    const struct picture picture = {frames_draw_whole(frames, 1, error), row_bytes, row_bytes + 1,
                                    scene->y.count, pixel_bytes(&scene->shading)};
    if (picture.rows == NULL)
        return false;

    const size_t raw_bytes = png_raw_bytes(frames->job);
    const struct deflater deflater = {libdeflate_alloc_compressor(LEVEL), malloc(raw_bytes),
                                      malloc(encode_bound(raw_bytes)), encode_bound(raw_bytes)};
    const bool allocated =
        deflater.compressor != NULL && deflater.filtered != NULL && deflater.stream != NULL;
    const size_t bytes = allocated ? compress_picture(&deflater, &picture, frames->pass.cancel) : 0;
    libdeflate_free_compressor(deflater.compressor);
    free(deflater.filtered);
    free(picture.rows);

    const bool written = allocated
                             ? write_the_smaller(frames, deflater.stream, bytes, run, file, error)
                             : fail_out_of_memory(error);
    free(deflater.stream);
    return written;
}

static bool write_small_png(struct frames *frames, struct file *file, struct error *error)
{
    return png_write(frames, code_small, file, error);
}

static struct footprint small_footprint(const struct job *job)
{
    struct footprint footprint = png_footprint(job);
    footprint.heap_bytes += 3 * encode_bound(png_raw_bytes(job)) + COMPRESSOR_BYTES;
    return footprint;
}

const struct writer small_png_writer = {write_small_png, small_footprint, .passes = 2,
                                        .byte_cost = 15};
