/* The rows of the uncompressed formats, and the headers of grey BMP and npy. */
#include "image/raw.h"

#include <stdio.h>
#include <string.h>

void put_little_endian(struct raw_header *header, size_t value, size_t bytes)
{
    for (size_t i = 0; i < bytes; i++)
        header->data[header->bytes++] = (uint8_t)(value >> 8 * i);
}

static size_t row_bytes(const struct job *job)
{
    return (size_t)job->x.count * pixel_bytes(&job->shading);
}

/* Only the rows of a BMP need padding to be a multiple of four bytes. */
static size_t row_stride(const struct job *job)
{
    return ROUND_UP(row_bytes(job), 4);
}

struct footprint raw_footprint(const struct job *job)
{
    const size_t store =
        (size_t)2 * RAW_HEADER_CAPACITY + job->frames * view_bound(job->y.count, row_stride(job));
    return (struct footprint){store, span_list_bytes(store / BLOCK_BYTES)};
}

/* In place: a span for each row would take longer to send than this does. */
static void turn_upside_down(const struct image_view *view, uint32_t rows, size_t bytes)
{
    for (uint32_t top = 0; top < rows / 2; top++) {
        uint8_t *restrict const upper = view_row(view, top);
        uint8_t *restrict const lower = view_row(view, rows - 1 - top);
        for (size_t i = 0; i < bytes; i++) {
            const uint8_t kept = upper[i];
            upper[i] = lower[i];
            lower[i] = kept;
        }
    }
}

bool raw_write(struct frames *frames, const struct raw_header *header, struct file *file,
               struct error *error)
{
    const struct job *const job = frames->job;
    const uint32_t rows = job->y.count;
    const size_t stride = row_stride(job);
    if (!file_write(file, header->data, header->bytes, error))
        return false;

    for (uint32_t frame = 0; frame < job->frames; frame++) {
        struct image_view view;
        frames_seek(frames, frame);
        if (!store_grow_view(&file->store, rows, stride, &view, error) ||
            !frames_draw(frames, &view, error))
            return false;
        if (job->format == FORMAT_BMP)
            turn_upside_down(&view, rows, row_bytes(job));
        for (uint32_t i = 0; i < rows; i++) {
            uint8_t *const row = view_row(&view, i);
            memset(row + row_bytes(job), 0, stride - row_bytes(job));
            if (!file_add_span(file, row, stride, error))
                return false;
        }
    }
    return true;
}

/* 8 bits with a grey palette, bottom row first: the one form that all light modulators read. */
static bool write_grey_bmp(struct frames *frames, struct file *file, struct error *error)
{
    enum { INFO_BYTES = 40, PIXELS_AT = 14 + INFO_BYTES + 4 * 256, PIXELS_PER_METRE = 3780 };
    const struct job *const job = frames->job;
    const size_t image_bytes = row_stride(job) * job->y.count;
    const size_t one_plane_of_8_bits = 1 | 8 << 16;
    const size_t fields[] = {
        PIXELS_AT + image_bytes,
        0,
        PIXELS_AT,
        INFO_BYTES,
        job->x.count,
        job->y.count,
        one_plane_of_8_bits,
        0,
        image_bytes,
        PIXELS_PER_METRE,
        PIXELS_PER_METRE,
        256,
        256,
    };

    struct raw_header header = {"BM", 2};
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        put_little_endian(&header, fields[i], 4);
    for (size_t level = 0; level < 256; level++)
        put_little_endian(&header, level * 0x010101, 4);
    return raw_write(frames, &header, file, error);
}

/* Version 1.0: a Python dictionary, padded with spaces to a multiple of 64 bytes. */
static bool write_npy(struct frames *frames, struct file *file, struct error *error)
{
    enum { HEADER_BYTES = 128, TEXT_AT = 10, TEXT_BYTES = HEADER_BYTES - TEXT_AT };
    const struct job *const job = frames->job;
    char first_axis[16] = "", last_axis[16] = "";
    if (job->frame_axis)
        snprintf(first_axis, sizeof first_axis, "%u, ", job->frames);
    if (job->shading.channels > 1)
        snprintf(last_axis, sizeof last_axis, ", %u", job->shading.channels);
    char text[TEXT_BYTES];
    snprintf(text, sizeof text,
             "{'descr': '<f%u', 'fortran_order': False, 'shape': (%s%u, %u%s), }",
             job->shading.depth / 8, first_axis, job->y.count, job->x.count, last_axis);

    struct raw_header header = {{0x93, 'N', 'U', 'M', 'P', 'Y', 1, 0, TEXT_BYTES, 0}, HEADER_BYTES};
    snprintf((char *)header.data + TEXT_AT, TEXT_BYTES + 1, "%-*s\n", TEXT_BYTES - 1, text);
    return raw_write(frames, &header, file, error);
}

const struct writer grey_bmp_writer = RAW_WRITER(write_grey_bmp, raw_footprint);
const struct writer npy_writer = RAW_WRITER(write_npy, raw_footprint);
