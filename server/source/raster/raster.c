#include "source/raster/raster.h"

#include <inttypes.h>

#include "radial/mask.h"
#include "source/raster/decoder.h"

/* The first that matches counts. Those with no decoder are known only to be refused by name. */
static const struct file_signature {
    const char *bytes, *name;
    const struct raster_decoder *decoder;
    size_t offset;
} signatures[] = {
    {"\x89PNG\r\n\x1a\n", .decoder = &png_decoder},
    {"\x93NUMPY", .decoder = &npy_decoder},
    {"\xff\xd8\xff", "a JPEG file"},
    {"GIF8", "a GIF file"},
    {"BM", "a BMP file"},
    {"II", "a TIFF file"},
    {"MM", "a TIFF file"},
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

bool raster_size(const struct input *input, uint32_t *width, uint32_t *height, struct error *error)
{
    const struct file_signature *const signature = signature_of(input->text);
    uint64_t size[2] = {0, 0};
    if (signature->decoder == NULL)
        return fail_at(error, input, NULL, "it is %s. Send the bytes of a PNG or npy file.",
                       input->text.length == 0 ? "empty" : signature->name);
    if (!signature->decoder->read_size(input, size, error))
        return false;
    if (size[0] == 0 || size[1] == 0)
        return fail_at(error, input, NULL, "it has no pixels: it is %" PRIu64 "x%" PRIu64 ".",
                       size[0], size[1]);
    if (MAX(size[0], size[1]) > MASK_MAX_SIDE)
        return fail_too_large_at(error, input, NULL,
                                 "it is %" PRIu64 "x%" PRIu64
                                 ", but a side may be at most %d pixels.",
                                 size[0], size[1], MASK_MAX_SIDE);
    *width = (uint32_t)size[0];
    *height = (uint32_t)size[1];
    return true;
}

bool raster_open(struct raster *raster, const struct input *input,
                 const struct resources *resources, struct error *error)
{
    *raster = (struct raster){
        .input = input, .resources = resources, .decoder = signature_of(input->text)->decoder};
    return raster_size(input, &raster->width, &raster->height, error) &&
           raster->decoder->open(raster, error);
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
    for (size_t x = 0, end = raster->palette_size > 0 ? raster->width : 0; x < end; x++)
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
        const bool overlaps = pipeline.top > 0 && pipeline.top < raster->height;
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
    arena_free(raster->resources->arena, raster->state);
}
