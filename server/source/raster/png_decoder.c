/* libpng reads the chunks before the pixels. Its rows would take most of a request's time. */
#include "source/raster/png_decoder.h"

#include <libdeflate.h>
#include <png.h>
#include <string.h>

#include "source/raster/inflate.h"
#include "source/raster/unfilter.h"

enum {
    /* Deflate can do no better: a match of 258 bytes in two bits. */
    MAX_DEFLATE_RATIO = 1032,
    NOT_IN_PALETTE = -1,
};

struct png {
    struct mask_image image;
    size_t stream_bytes; /* of the zlib stream, which is the image's scratch */
    uint32_t depth, channels;
    bool interlaced, has_palette;
    double palette[2][PNG_MAX_PALETTE_LENGTH]; /* grey, and alpha */
    uint32_t transparent[3];                   /* the colour that tRNS names, without a palette */
};

struct reader {
    png_structp libpng;
    png_infop info;
    struct text file;
    size_t offset;
    const struct resources *resources;
    struct error *error; /* filled before any jump */
};

static bool refuse(struct error *error, const char *cause)
{
    return fail(error, ERROR_BAD_MASK, "The PNG file is damaged: %s. Save it again.", cause);
}

static void on_error(png_structp libpng, const char *message)
{
    const struct reader *const reader = png_get_error_ptr(libpng);
    if (reader->error->code == ERROR_NONE)
        refuse(reader->error, message);
    png_longjmp(libpng, 1);
}

static void on_warning(png_structp libpng, const char *message)
{
    (void)libpng, (void)message;
}

static void *allocate(png_structp libpng, size_t bytes)
{
    const struct reader *const reader = png_get_mem_ptr(libpng);
    return arena_alloc(reader->resources->arena, bytes, 1, reader->error);
}

static void release(png_structp libpng, void *memory)
{
    const struct reader *const reader = png_get_mem_ptr(libpng);
    arena_free(reader->resources->arena, memory);
}

static void read_bytes(png_structp libpng, uint8_t *bytes, size_t count)
{
    struct reader *const reader = png_get_io_ptr(libpng);
    if (!cancel_check(reader->resources->cancel, reader->error))
        png_longjmp(libpng, 1);
    if (reader->offset + count > reader->file.length)
        png_error(libpng, "it is cut short");
    memcpy(bytes, reader->file.bytes + reader->offset, count);
    reader->offset += count;
}

/* Exact for a colour that is grey already. */
static inline double grey_of(uint32_t red, uint32_t green, uint32_t blue)
{
    return (299 * red + 587 * green + 114 * blue) / 1000.0;
}

static void read_colours(const struct reader *reader, struct png *png)
{
    png_colorp colours = NULL;
    png_bytep alphas = NULL;
    png_color_16p key = NULL;
    int colour_count = 0, alpha_count = 0;
    png_get_PLTE(reader->libpng, reader->info, &colours, &colour_count);
    if (png_get_tRNS(reader->libpng, reader->info, &alphas, &alpha_count, &key) != 0) {
        png->image.has_alpha = true;
        png->transparent[0] = png->channels == 1 ? key->gray : key->red;
        png->transparent[1] = png->channels == 1 ? key->gray : key->green;
        png->transparent[2] = png->channels == 1 ? key->gray : key->blue;
    }
    for (int i = 0; png->has_palette && i < PNG_MAX_PALETTE_LENGTH; i++) {
        png->palette[0][i] = png->palette[1][i] = NOT_IN_PALETTE;
        if (i < colour_count) {
            png->palette[0][i] = grey_of(colours[i].red, colours[i].green, colours[i].blue);
            png->palette[1][i] = i < alpha_count ? alphas[i] : UINT8_MAX;
        }
    }
}

static void read_layout(const struct reader *reader, struct png *png)
{
    png_const_structp libpng = reader->libpng;
    png_const_infop info = reader->info;
    png->depth = png_get_bit_depth(libpng, info);
    png->channels = png_get_channels(libpng, info);
    png->interlaced = png_get_interlace_type(libpng, info) != PNG_INTERLACE_NONE;
    png->has_palette = png_get_color_type(libpng, info) == PNG_COLOR_TYPE_PALETTE;
    png->image.width = png_get_image_width(libpng, info);
    png->image.height = png_get_image_height(libpng, info);
    png->image.pixel_bits = png->depth * png->channels;
    png->image.has_alpha = png->channels % 2 == 0;
    png->image.full_scale = png->has_palette ? UINT8_MAX : (1 << png->depth) - 1;
}

/* Reads up to the data of the first IDAT chunk. What a failure leaves behind is the arena's. */
static bool read_header(struct reader *reader, struct png *png)
{
    reader->error->code = ERROR_NONE;
    reader->libpng = png_create_read_struct_2(PNG_LIBPNG_VER_STRING, reader, on_error, on_warning,
                                              reader, allocate, release);
    reader->info = png_create_info_struct(reader->libpng);
    if (reader->info == NULL)
        return reader->error->code == ERROR_NONE ? fail_out_of_memory(reader->error) : false;
    if (setjmp(png_jmpbuf(reader->libpng)) != 0)
        return false;

    png_set_read_fn(reader->libpng, reader, read_bytes);
    png_set_user_limits(reader->libpng, MASK_MAX_SIDE, MASK_MAX_SIDE);
    /* Skips all chunks but the image's own and tRNS, so that no text or profile is inflated. */
    png_set_keep_unknown_chunks(reader->libpng, PNG_HANDLE_CHUNK_NEVER, NULL, -1);
    /* Otherwise a damaged tRNS would be dropped, and another mask read. */
    png_set_benign_errors(reader->libpng, false);
    png_set_crc_action(reader->libpng, PNG_CRC_ERROR_QUIT, PNG_CRC_ERROR_QUIT);
    png_read_info(reader->libpng, reader->info);
    read_layout(reader, png);
    read_colours(reader, png);
    png_destroy_read_struct(&reader->libpng, &reader->info, NULL);
    return true;
}

/* Joins the data of the IDAT chunks, of which libpng has read the first one's length and type. */
static bool gather_stream(const struct reader *reader, struct png *png)
{
    enum { HEAD_BYTES = 8, FRAME_BYTES = 12 };
    const uint8_t *at = (const uint8_t *)reader->file.bytes + reader->offset - HEAD_BYTES;
    size_t left = reader->file.length - reader->offset + HEAD_BYTES;
    uint8_t *const stream =
        arena_alloc(reader->resources->arena, left + INFLATE_PADDING, 1, reader->error);
    if (stream == NULL)
        return false;
    while (left >= HEAD_BYTES && memcmp(at + 4, "IDAT", 4) == 0) {
        const size_t length = png_get_uint_32(at);
        if (FRAME_BYTES + length > left)
            return refuse(reader->error, "it is cut short");
        if (libdeflate_crc32(0, at + 4, 4 + length) != png_get_uint_32(at + HEAD_BYTES + length))
            return refuse(reader->error, "IDAT: CRC error");
        memcpy(stream + png->stream_bytes, at + HEAD_BYTES, length);
        png->stream_bytes += length;
        at += FRAME_BYTES + length;
        left -= FRAME_BYTES + length;
    }
    memset(stream + png->stream_bytes, 0, INFLATE_PADDING);
    png->image.scratch = stream;
    return (uint64_t)png->image.width * png->image.height * png->image.pixel_bits / 8 <=
               (uint64_t)png->stream_bytes * MAX_DEFLATE_RATIO ||
           refuse(reader->error, "it is too short for the size that it declares");
}

static inline uint32_t sample_at(const uint8_t *row, uint32_t depth, size_t index)
{
    if (depth == 8)
        return row[index];
    if (depth == 16)
        return png_get_uint_16(row + 2 * index);
    return row[index * depth / 8] >> (8 - depth - index * depth % 8) & ((1U << depth) - 1);
}

static inline double level_at(const struct png *png, uint32_t depth, bool alpha, const uint8_t *row,
                              uint32_t x)
{
    const size_t index = (size_t)x * png->channels;
    if (alpha && png->channels % 2 == 0)
        return sample_at(row, depth, index + png->channels - 1);
    const uint32_t first = sample_at(row, depth, index);
    if (png->has_palette)
        return png->palette[alpha][first];
    if (png->channels < 3)
        return !alpha ? first : (first == png->transparent[0] ? 0 : png->image.full_scale);

    const uint32_t colour[3] = {first, sample_at(row, depth, index + 1),
                                sample_at(row, depth, index + 2)};
    if (!alpha)
        return grey_of(colour[0], colour[1], colour[2]);
    return memcmp(colour, png->transparent, sizeof colour) == 0 ? 0 : png->image.full_scale;
}

static void read_levels(const struct mask_scan *scan, const uint8_t *row, uint32_t first,
                        uint32_t count, double *restrict levels)
{
    const struct png *const png = (const struct png *)scan->image;
    /* The usual kinds have loops of their own, for the compiler to simplify. */
    if (png->channels == 1 && png->depth == 8 && !png->has_palette && !scan->alpha)
        for (size_t i = 0; i < count; i++)
            levels[i] = row[first + i];
    else if (png->depth == 8)
        for (uint32_t i = 0; i < count; i++)
            levels[i] = level_at(png, 8, scan->alpha, row, first + i);
    else
        for (uint32_t i = 0; i < count; i++)
            levels[i] = level_at(png, png->depth, scan->alpha, row, first + i);
}

/* `rows` has room for two. */
static bool scan_pass(struct mask_scan *scan, struct inflater *inflater, struct mask_stride across,
                      struct mask_stride down, uint8_t *rows)
{
    const struct mask_image *const image = scan->image;
    if (across.first >= image->width)
        return true;
    const size_t columns = DIVIDE_UP(image->width - across.first, across.step);
    const size_t length = DIVIDE_UP(columns * image->pixel_bits, 8);
    const uint8_t *above = memset(rows, 0, length);
    for (uint32_t y = down.first; y < image->height; y += down.step) {
        uint8_t *const row = above == rows ? rows + length : rows;
        const uint8_t *const filtered = inflater_read(inflater, 1 + length);
        if (filtered == NULL || !unfilter_row(filtered[0], memcpy(row, filtered + 1, length), above,
                                              length, DIVIDE_UP(image->pixel_bits, 8)))
            return false;
        mask_scan_row(scan, across, y, down.step, row, y > down.first ? above : NULL);
        above = row;
    }
    return true;
}

static bool scan_passes(struct mask_scan *scan, struct inflater *inflater, uint8_t *rows)
{
    const struct mask_stride all = {0, 1};
    if (!((const struct png *)scan->image)->interlaced)
        return scan_pass(scan, inflater, all, all, rows);
    for (int pass = 0; pass < PNG_INTERLACE_ADAM7_PASSES; pass++) {
        const struct mask_stride across = {PNG_PASS_START_COL(pass), PNG_PASS_COL_OFFSET(pass)};
        const struct mask_stride down = {PNG_PASS_START_ROW(pass), PNG_PASS_ROW_OFFSET(pass)};
        if (!scan_pass(scan, inflater, across, down, rows))
            return false;
    }
    return true;
}

static bool scan_rows(struct mask_scan *scan, const struct resources *resources,
                      struct error *error)
{
    const struct png *const png = (const struct png *)scan->image;
    const size_t row_bytes = DIVIDE_UP((size_t)png->image.width * png->image.pixel_bits, 8);
    struct inflater *const inflater =
        inflater_new(png->image.scratch, png->stream_bytes, 1 + row_bytes, resources, error);
    uint8_t *const rows =
        inflater != NULL ? arena_alloc(resources->arena, 2, row_bytes, error) : NULL;
    if (rows == NULL)
        return false;

    const char *fault = NULL;
    if (!scan_passes(scan, inflater, rows))
        fault = "its pixels are cut short or cannot be decoded";
    else if (!inflater_ends(inflater))
        fault = "it has more data than pixels, or a wrong checksum";
    else if (scan->lowest == NOT_IN_PALETTE)
        fault = "a pixel's colour is not in its palette";
    arena_free(resources->arena, rows);
    arena_free(resources->arena, inflater);
    return cancel_check(resources->cancel, error) && (fault == NULL || refuse(error, fault));
}

bool mask_png_size(struct text file, uint64_t size[2], struct error *error)
{
    const uint8_t *const bytes = (const uint8_t *)file.bytes;
    if (file.length < 24 || memcmp(bytes + 12, "IHDR", 4) != 0)
        return refuse(error, "it does not start with an IHDR chunk");
    size[0] = png_get_uint_32(bytes + 16);
    size[1] = png_get_uint_32(bytes + 20);
    return true;
}

const struct mask_image *mask_png_open(struct text file, const struct resources *resources,
                                       struct error *error)
{
    struct png *const png = arena_alloc(resources->arena, 1, sizeof *png, error);
    if (png == NULL)
        return NULL;
    *png = (struct png){.image = {.levels = read_levels, .scan = scan_rows}};
    struct reader reader = {.file = file, .resources = resources, .error = error};
    return read_header(&reader, png) && gather_stream(&reader, png) ? &png->image : NULL;
}
