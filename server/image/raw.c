/* The rows of the uncompressed formats, and the headers of grey BMP and npy. */
#include "image/raw.h"

#include <stdio.h>
#include <string.h>

void put_little_endian(struct raw_header *header, size_t value, size_t bytes)
{
    for (size_t i = 0; i < bytes; i++)
        header->data[header->bytes++] = (uint8_t)(value >> 8 * i);
}

/* Only the rows of a BMP need padding to be a multiple of four bytes. */
static size_t row_stride(const struct job *job, uint32_t columns)
{
    return ROUND_UP((size_t)columns * pixel_bytes(&job->shading), 4);
}

/* A row must fit in a block. One of several channels of floats may not, and is then drawn in parts.
 */
enum { MAX_ROW_PARTS = 5 };

static uint32_t row_parts(const struct job *job)
{
    return DIVIDE_UP(job->x.count, BLOCK_BYTES / pixel_bytes(&job->shading));
}

struct footprint raw_footprint(const struct job *job)
{
    const uint32_t parts = row_parts(job);
    const size_t stride = row_stride(job, DIVIDE_UP(job->x.count, parts));
    const size_t store = (size_t)2 * RAW_HEADER_CAPACITY +
                         (size_t)job->frames * parts * (view_bound(job->y.count, stride) + stride);
    const size_t part_spans = parts > 1 ? (size_t)job->frames * job->y.count * parts : 0;
    return (struct footprint){store, span_list_bytes(store / BLOCK_BYTES + part_spans)};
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

static void finish_bmp_rows(const struct image_view *view, uint32_t rows, size_t bytes)
{
    turn_upside_down(view, rows, bytes);
    for (uint32_t i = 0; i < rows; i++)
        memset(view_row(view, i) + bytes, 0, view->stride - bytes);
}

/* Adds the `rows` rows of the current frames. */
static bool write_rows(struct frames *frames, uint32_t rows, struct file *file, struct error *error)
{
    const struct job *const job = frames->job;
    const uint32_t parts = row_parts(job), part_columns = DIVIDE_UP(job->x.count, parts);
    struct axis *const x = &frames->pass.scene.x;
    struct image_view views[MAX_ROW_PARTS] = {0};
    for (uint32_t part = 0; part < parts; part++) {
        x->first = job->x.first + part * part_columns;
        x->count = MIN(part_columns, job->x.count - part * part_columns);
        if (!store_grow_view(&file->store, rows, row_stride(job, x->count), &views[part], error) ||
            !frames_draw(frames, &views[part], error))
            return false;
    }
    *x = job->x;
    if (job->format == FORMAT_BMP)
        finish_bmp_rows(views, rows, job->x.count);
    for (uint32_t row = 0; row < rows; row++)
        for (const struct image_view *view = views; view < views + parts; view++)
            if (!file_add_span(file, view_row(view, row), view->stride, error))
                return false;
    return true;
}

bool raw_write(struct frames *frames, const struct raw_header *header, struct file *file,
               struct error *error)
{
    bool good = file_write(file, header->data, header->bytes, error);
    for (uint32_t frame = 0, count = 0; good && frame < frames->job->frames; frame += count) {
        count = frames_seek_many(frames, frame);
        good = write_rows(frames, count * frames->job->y.count, file, error);
    }
    return good;
}

/* 8 bits with a grey palette, bottom row first: the one form that all light modulators read. */
static bool write_grey_bmp(struct frames *frames, struct file *file, struct error *error)
{
    enum { INFO_BYTES = 40, PIXELS_AT = 14 + INFO_BYTES + 4 * 256, PIXELS_PER_METRE = 3780 };
    const struct job *const job = frames->job;
    const size_t image_bytes = row_stride(job, job->x.count) * job->y.count;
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

const struct writer grey_bmp_writer = {write_grey_bmp, raw_footprint, RAW_WRITER_TRAITS,
                                       .max_bytes = INT32_FORMAT_MAX_BYTES};
const struct writer npy_writer = {write_npy, raw_footprint, RAW_WRITER_TRAITS};
