#include "source/raster/raster.h"

#include <inttypes.h>

#include "radial/mask.h"
#include "source/raster/decoder.h"
#include "source/raster/strided.h"

/* The first that matches counts. Those with no decoder are known only to be refused by name. */
static const struct file_signature {
    const char *bytes, *name;
    const struct raster_decoder *decoder;
    size_t offset;
} signatures[] = {
    {"\x89PNG\r\n\x1a\n", .decoder = &png_decoder},
    {"\x93NUMPY", .decoder = &npy_decoder},
    {"II", .decoder = &tiff_decoder},
    {"MM", .decoder = &tiff_decoder},
    {"\xff\xd8\xff", .decoder = &jpeg_decoder},
    {"BM", .decoder = &bmp_decoder},
    {"GIF8", "a GIF file"},
    {"WEBP", "a WebP file", .offset = 8},
    {"ftyp", "an AVIF or HEIF file", .offset = 4},
    {"8BPS", "a Photoshop file"},
    {"v/1\x01", "an OpenEXR file"},
    {"P1", "a PBM file"},
    {"P4", "a PBM file"},
    {"P2", "a PGM file"},
    {"P5", "a PGM file"},
    {"P3", "a PPM file"},
    {"P6", "a PPM file"},
    {"SIMPLE  =", "a FITS file"},
    {"DICM", "a DICOM file", .offset = 128},
    {"n+1", "a NIfTI file", .offset = 344},
    {"\x89HDF", "an HDF5 file"},
    {"MATLAB", "a MATLAB file"},
    {"\x80\x04\x95", "a pickled Python object"},
    {"\x80\x05\x95", "a pickled Python object"},
    {"%PDF", "a PDF file"},
    {"PK\x03\x04", "an npz or ZIP archive"},
    {"\x1f\x8b", "compressed with gzip"},
    {"<svg", "an SVG file, which belongs in shape"},
    {"<?xml", "XML, such as an SVG file, which belongs in shape"},
    {"iVBORw0KGgo", "base64, which only a JSON body takes"},
    {"k05VTVBZ", "base64, which only a JSON body takes"},
    {"@", "a file's name, and not its contents"},
    {"PNG", "a PNG file that was damaged by being sent as text", .offset = 1},
    {"PNG", "a PNG file that was damaged by being sent as text", .offset = 3},
    {"", "in an unknown format"},
};

static const struct file_signature *signature_of(struct text file)
{
    for (const struct file_signature *signature = signatures;; signature++) {
        const size_t length = strlen(signature->bytes);
        if (file.length >= signature->offset + length &&
            memcmp(file.bytes + signature->offset, signature->bytes, length) == 0)
            return signature;
    }
}

static bool read_header(const struct input *input, struct raster_header *header,
                        struct error *error)
{
    const struct file_signature *const signature = signature_of(input->text);
    if (signature->decoder == NULL)
        return fail_at(error, input, NULL,
                       "it is %s. Send the bytes of a PNG, npy, TIFF, JPEG or BMP file.",
                       input->text.length == 0 ? "empty" : signature->name);
    if (!signature->decoder->read_header(input, header, error))
        return false;
    const uint64_t width = header->width, height = header->height;
    if (width == 0 || height == 0)
        return fail_at(error, input, NULL, "it has no pixels: it is %" PRIu64 "x%" PRIu64 ".",
                       width, height);
    return MAX(width, height) <= MASK_MAX_SIDE ||
           fail_too_large_at(error, input, NULL,
                             "it is %" PRIu64 "x%" PRIu64 ", but a side may be at most %d pixels.",
                             width, height, MASK_MAX_SIDE);
}

static bool is_transposed(const struct raster_header *header)
{
    return header->orientation >= 5 && header->orientation <= 8;
}

bool raster_size(const struct input *input, uint32_t *width, uint32_t *height, struct error *error)
{
    struct raster_header header = {0};
    if (!read_header(input, &header, error))
        return false;
    *width = (uint32_t)(is_transposed(&header) ? header.height : header.width);
    *height = (uint32_t)(is_transposed(&header) ? header.width : header.height);
    return true;
}

static void close_decoder(struct raster *raster)
{
    if (raster->state != NULL && raster->decoder->close != NULL)
        raster->decoder->close(raster);
    arena_free(raster->resources->arena, raster->state);
    raster->state = NULL;
}

static bool store_row(const struct raster *raster, void *context, struct error *error)
{
    (void)context, (void)error;
    const size_t bytes = raster->width * raster_pixel_bytes(raster);
    memcpy(raster->stored_image + (raster->rows_read - 1) * bytes, raster->row, bytes);
    return true;
}

/* Decodes the whole image, and has its rows read from memory the right way round. */
static bool turn_upright(struct raster *raster, const struct raster_header *header,
                         struct error *error)
{
    static const struct raster_decoder stored_decoder = {.read_strip = strided_read_strip};
    const uint32_t width = raster->width, height = raster->height, turn = header->orientation;
    const ptrdiff_t size = (ptrdiff_t)raster_pixel_bytes(raster), row_bytes = width * size;
    raster->stored_image = arena_alloc(raster->resources->arena, height, (size_t)row_bytes, error);
    if (raster->stored_image == NULL || !raster_read(raster, store_row, NULL, error))
        return false;
    close_decoder(raster);
    raster->decoder = &stored_decoder;
    raster->rows_read = 0;

    /* Which end of the stored rows and columns comes first. */
    const bool from_right = turn == 2 || turn == 3 || turn >= 7;
    const bool from_bottom = turn == 3 || turn == 4 || turn == 6 || turn == 7;
    const uint8_t *const origin = raster->stored_image + (from_right ? row_bytes - size : 0) +
                                  (from_bottom ? (height - 1) * row_bytes : 0);
    const ptrdiff_t across = from_right ? -size : size, down = from_bottom ? -row_bytes : row_bytes;
    if (!is_transposed(header))
        return strided_open(raster, (struct strides){origin, across, down, raster->sample_bytes},
                            error);
    raster->width = height, raster->height = width;
    return strided_open(raster, (struct strides){origin, down, across, raster->sample_bytes},
                        error);
}

bool raster_open(struct raster *raster, const struct input *input,
                 const struct resources *resources, bool wants_profile, struct error *error)
{
    *raster = (struct raster){.input = input,
                              .resources = resources,
                              .decoder = signature_of(input->text)->decoder,
                              .wants_profile = wants_profile};
    struct raster_header header = {0};
    if (!read_header(input, &header, error))
        return false;
    raster->width = (uint32_t)header.width;
    raster->height = (uint32_t)header.height;
    return raster->decoder->open(raster, error) &&
           (header.orientation < 2 || header.orientation > 8 ||
            turn_upright(raster, &header, error));
}

/* Two strips: one is decoded while the other is consumed. For a mask, each takes about as long. */
struct strip_pipeline {
    struct raster *raster;
    row_consumer *consume;
    void *context;
    uint8_t *strips[2];
    uint32_t top; /* of the strip that is decoded */
    struct error errors[2];
};

static bool next_row(struct raster *raster, const uint8_t *strip, struct error *error)
{
    uint8_t *const row = raster->above, highest_index = 0;
    raster->above = raster->row;
    raster->row = row;
    if (raster->decoder->finish_row == NULL)
        memcpy(row, strip + raster->rows_read % raster->strip_rows * strip_stride(raster),
               raster->width * raster_pixel_bytes(raster));
    else if (!raster->decoder->finish_row(raster, strip, error))
        return false;
    raster->rows_read++;
    for (size_t x = 0, end = raster->palette_size % 256 > 0 ? raster->width : 0; x < end; x++)
        highest_index = MAX(highest_index, row[x]);
    return highest_index < MAX(raster->palette_size, 1) ||
           fail_at(error, raster->input, NULL,
                   "the file is damaged: a pixel's colour is not in its palette. Save it again.");
}

/* Both tasks always run, so that which error is met first does not depend on the threads. */
static bool run_stage(void *context, uint32_t stage, void *scratch)
{
    (void)scratch;
    struct strip_pipeline *const pipeline = context;
    struct raster *const raster = pipeline->raster;
    struct error *const error = &pipeline->errors[stage];
    const uint32_t top = MIN(pipeline->top, raster->height);
    uint8_t *const strip = pipeline->strips[(pipeline->top / raster->strip_rows + stage) % 2];
    if (stage == 0 && top < raster->height)
        raster->decoder->read_strip(raster, top, MIN(raster->height - top, raster->strip_rows),
                                    strip, error);
    for (bool going = stage == 1; going && raster->rows_read < top;)
        going = cancel_check(raster->resources->cancel, error) && next_row(raster, strip, error) &&
                pipeline->consume(raster, pipeline->context, error);
    return true;
}

bool raster_read(struct raster *raster, row_consumer *consume, void *context, struct error *error)
{
    enum { STRIP_BYTES = 1 << 20 };
    const size_t stride = strip_stride(raster);
    if (raster->strip_rows == 0)
        raster->strip_rows =
            (uint32_t)ROUND_UP(MIN(DIVIDE_UP(STRIP_BYTES, stride), raster->height), 8);
    const uint32_t rows = raster->strip_rows;
    uint8_t *const memory =
        arena_alloc(raster->resources->arena, 2 + 2 * (size_t)rows, stride, error);
    if (memory == NULL)
        return false;
    raster->row = memory;
    raster->above = memory + stride;
    struct strip_pipeline pipeline = {
        raster, consume, context, {memory + 2 * stride, memory + (2 + rows) * stride}};
    const struct error *failure = &pipeline.errors[0];
    for (; raster->rows_read < raster->height && failure->code == ERROR_NONE;
         pipeline.top += rows) {
        /* A small strip is not worth waking a thread for. */
        const bool overlaps =
            2 * (rows * stride) >= STRIP_BYTES && pipeline.top > 0 && pipeline.top < raster->height;
        thread_pool_run(overlaps ? raster->resources->threads : NULL, run_stage, &pipeline, 2,
                        NULL);
        failure = &pipeline.errors[pipeline.errors[1].code != ERROR_NONE];
    }
    arena_free(raster->resources->arena, memory);
    *error = *failure;
    return error->code == ERROR_NONE;
}

void raster_close(struct raster *raster)
{
    close_decoder(raster);
    arena_free(raster->resources->arena, raster->stored_image);
}
