/* A FITS file of one array, whose axes are frame, channel, row and column. */
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "image/raw.h"
#include "image/unit.h"

enum { FITS_RECORD = 2880, FITS_CARD = 80 };

__attribute__((format(printf, 2, 3))) static void put_card(struct raw_header *header,
                                                           const char *format, ...)
{
    char text[FITS_CARD];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    memcpy(header->data + header->bytes, text, strlen(text));
    header->bytes += FITS_CARD;
}

static void put_axes(struct raw_header *header, const struct job *job)
{
    uint32_t lengths[4] = {job->x.count, job->y.count};
    int count = 2;
    if (job->shading.channels > 1)
        lengths[count++] = job->shading.channels;
    if (job->frame_axis)
        lengths[count++] = job->frames;
    put_card(header, "NAXIS   = %20d", count);
    for (int i = 0; i < count; i++)
        put_card(header, "NAXIS%d  = %20u", i + 1, lengths[i]);
}

/* A linear world coordinate, which is `value` at `place` on the canvas. FITS counts pixels from 1.
 */
static void put_coordinate(struct raw_header *header, int number, const struct job *job,
                           double place, double value, double step)
{
    put_card(header, "CRPIX%d  = %#20.17G", number,
             place - (number == 1 ? job->x : job->y).first + 1);
    put_card(header, value == 0 ? "CRVAL%d  = %20.1f" : "CRVAL%d  = %#20.17G", number, value);
    put_card(header, "CDELT%d  = %#20.17G", number, step);
    put_card(header, "CUNIT%d  = '%-8s'", number, units[job->unit].name);
}

/* Those of the source where it has a view, and otherwise the offset from the centre. */
static void put_coordinates(struct raw_header *header, const struct job *job)
{
    const struct georeference *const frame = &job->georeference;
    if (frame->step.x != 0) {
        put_coordinate(header, 1, job, -0.5, frame->corner.x, frame->step.x);
        put_coordinate(header, 2, job, -0.5, frame->corner.y, frame->step.y);
    } else {
        put_coordinate(header, 1, job, job->x.centre, 0, job->x.pitch);
        put_coordinate(header, 2, job, job->y.centre, 0, job->y.pitch);
    }
}

/* `bytes` is a constant at each call, so that a copy is one move. */
static inline void copy_channel(const uint8_t *first, size_t stride, uint32_t count, size_t bytes,
                                uint8_t *row)
{
    for (uint32_t i = 0; i < count; i++)
        memcpy(row + i * bytes, first + i * stride, bytes);
}

/* The back ends draw a pixel's channels side by side, and FITS has a plane for each. */
static bool write_planes(const struct job *job, const uint8_t *pixels, struct file *file,
                         struct error *error)
{
    const size_t sample_bytes = job->shading.depth / 8, stride = pixel_bytes(&job->shading);
    const uint32_t width = job->x.count, height = job->y.count,
                   rows = height * job->shading.channels;
    struct image_view view;
    if (!store_grow_view(&file->store, rows, width * sample_bytes, &view, error))
        return false;
    for (uint32_t row = 0; row < rows; row++) {
        const uint8_t *const first =
            pixels + row % height * stride * width + row / height * sample_bytes;
        if (sample_bytes == sizeof(float))
            copy_channel(first, stride, width, sizeof(float), view_row(&view, row));
        else
            copy_channel(first, stride, width, sizeof(double), view_row(&view, row));
        if (!file_add_span(file, view_row(&view, row), width * sample_bytes, error))
            return false;
    }
    return true;
}

static bool write_in_colour(struct frames *frames, const struct raw_header *header,
                            struct file *file, struct error *error)
{
    bool written = file_write(file, header->data, header->bytes, error);
    for (uint32_t frame = 0; written && frame < frames->job->frames; frame++) {
        frames_seek(frames, frame);
        uint8_t *const pixels = frames_draw_whole(frames, 0, error);
        written = pixels != NULL && write_planes(frames->job, pixels, file, error);
        free(pixels);
    }
    return written;
}

/* The header is padded to a whole record with spaces, and the data with zeros. */
static bool write_fits(struct frames *frames, struct file *file, struct error *error)
{
    const struct job *const job = frames->job;
    struct raw_header header = {.bytes = 0};
    memset(header.data, ' ', FITS_RECORD);
    put_card(&header, "SIMPLE  = %20s", "T");
    put_card(&header, "BITPIX  = %20d", -(int)job->shading.depth);
    put_axes(&header, job);
    if (job->unit != UNIT_NONE)
        put_coordinates(&header, job);
    put_card(&header, "END");
    header.bytes = FITS_RECORD;

    static const uint8_t zeros[FITS_RECORD];
    return (job->shading.channels > 1 ? write_in_colour : raw_write)(frames, &header, file,
                                                                     error) &&
           file_write(file, zeros, ROUND_UP(file->bytes, FITS_RECORD) - file->bytes, error);
}

static struct footprint fits_footprint(const struct job *job)
{
    if (job->shading.channels == 1)
        return raw_footprint(job);
    struct job planes = *job;
    planes.y.count *= job->shading.channels;
    planes.shading.channels = 1;
    struct footprint footprint = raw_footprint(&planes);
    footprint.heap_bytes += frame_bytes(job);
    return footprint;
}

const struct writer fits_writer = {write_fits, fits_footprint, RAW_WRITER_TRAITS};
