/* The formats that are a short header and then the rows as they are. The back end draws straight
 * into the file's blocks. */
#include <stdio.h>
#include <string.h>

#include "image/writer.h"

enum { FITS_RECORD = 2880, FITS_CARD = 80, MAX_FRAMING_BYTES = 2 * FITS_RECORD };

struct header {
    uint8_t data[FITS_RECORD];
    size_t bytes;
};

static void put_little_endian(struct header *header, size_t value, size_t bytes)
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

static struct footprint raw_footprint(const struct job *job)
{
    const size_t store =
        MAX_FRAMING_BYTES + job->frames * view_bound(job->y.count, row_stride(job));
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

static bool write_rows(struct frames *frames, const struct header *header, struct file *file,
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

    struct header header = {"BM", 2};
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        put_little_endian(&header, fields[i], 4);
    for (size_t level = 0; level < 256; level++)
        put_little_endian(&header, level * 0x010101, 4);
    return write_rows(frames, &header, file, error);
}

/* Version 1.0: a Python dictionary, padded with spaces to a multiple of 64 bytes. */
static bool write_npy(struct frames *frames, struct file *file, struct error *error)
{
    enum { HEADER_BYTES = 128, TEXT_AT = 10, TEXT_BYTES = HEADER_BYTES - TEXT_AT };
    const struct job *const job = frames->job;
    char first_axis[16] = "";
    if (job->frame_axis)
        snprintf(first_axis, sizeof first_axis, "%u, ", job->frames);
    char text[TEXT_BYTES];
    snprintf(text, sizeof text, "{'descr': '<f%u', 'fortran_order': False, 'shape': (%s%u, %u), }",
             job->shading.depth / 8, first_axis, job->y.count, job->x.count);

    struct header header = {{0x93, 'N', 'U', 'M', 'P', 'Y', 1, 0, TEXT_BYTES, 0}, HEADER_BYTES};
    snprintf((char *)header.data + TEXT_AT, TEXT_BYTES + 1, "%-*s\n", TEXT_BYTES - 1, text);
    return write_rows(frames, &header, file, error);
}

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

    struct header header = {{'I', 'I', 42, 0, 8, 0, 0, 0}, 8};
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
    return write_rows(frames, &header, file, error);
}

static void put_text_card(struct header *header, const char *text)
{
    memcpy(header->data + header->bytes, text, strnlen(text, FITS_CARD));
    header->bytes += FITS_CARD;
}

static void put_number_card(struct header *header, const char *keyword, long value)
{
    char text[FITS_CARD];
    snprintf(text, sizeof text, "%-8s= %20ld", keyword, value);
    put_text_card(header, text);
}

/* The header is padded to a whole record with spaces, and the data with zeros. */
static bool write_fits(struct frames *frames, struct file *file, struct error *error)
{
    const struct job *const job = frames->job;
    struct header header = {.bytes = 0};
    memset(header.data, ' ', FITS_RECORD);
    put_text_card(&header, "SIMPLE  =                    T");
    put_number_card(&header, "BITPIX", -(long)job->shading.depth);
    put_number_card(&header, "NAXIS", job->frame_axis ? 3 : 2);
    put_number_card(&header, "NAXIS1", job->x.count);
    put_number_card(&header, "NAXIS2", job->y.count);
    if (job->frame_axis)
        put_number_card(&header, "NAXIS3", job->frames);
    put_text_card(&header, "END");
    header.bytes = FITS_RECORD;

    static const uint8_t zeros[FITS_RECORD];
    return write_rows(frames, &header, file, error) &&
           file_write(file, zeros, ROUND_UP(file->bytes, FITS_RECORD) - file->bytes, error);
}

#define RAW_WRITER(write)                                                                          \
    {                                                                                              \
        write, raw_footprint, .passes = 1, .byte_cost = 0.5, .interruptible = true                 \
    }

const struct writer grey_bmp_writer = RAW_WRITER(write_grey_bmp);
const struct writer npy_writer = RAW_WRITER(write_npy);
const struct writer tiff_writer = RAW_WRITER(write_tiff);
const struct writer fits_writer = RAW_WRITER(write_fits);
