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
    if (!raster_size(input, &raster->width, &raster->height, error) ||
        !raster->decoder->open(raster, error))
        return false;
    const size_t row_bytes = raster->width * raster_pixel_bytes(raster) + ROW_PADDING;
    raster->row = arena_alloc(resources->arena, row_bytes, 1, error);
    raster->above = raster->row != NULL ? arena_alloc(resources->arena, row_bytes, 1, error) : NULL;
    return raster->above != NULL;
}

bool raster_read_row(struct raster *raster, struct error *error)
{
    uint8_t *const row = raster->above, highest_index = 0;
    raster->above = raster->row;
    raster->row = row;
    if (!cancel_check(raster->resources->cancel, error) ||
        !raster->decoder->read_row(raster, error))
        return false;
    raster->rows_read++;
    if (raster->palette_size == 0)
        return true;
    for (size_t x = 0; x < raster->width; x++)
        highest_index = MAX(highest_index, row[x]);
    return highest_index < raster->palette_size ||
           fail_at(error, raster->input, NULL,
                   "the file is damaged: a pixel's colour is not in its palette. Save it again.");
}

void raster_close(struct raster *raster)
{
    arena_free(raster->resources->arena, raster->state);
    arena_free(raster->resources->arena, raster->row);
    arena_free(raster->resources->arena, raster->above);
}
