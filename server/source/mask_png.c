/* libpng reads the chunks and the rows, and changes no pixel: the levels are worked out here. */
#include "source/mask_png.h"

#include <png.h>
#include <string.h>

#include "source/mask_inflate.h"

enum {
    /* Deflate can do no better: a match of 258 bytes in two bits. */
    MAX_DEFLATE_RATIO = 1032,
    /* After the last pixel, libpng would inflate the rest of the stream however long it was. */
    MAX_BYTES_AFTER_PIXELS = 4096,
    NOT_IN_PALETTE = -1,
};

struct png {
    struct mask_image image;
    struct text file;
    size_t data_start, row_bytes;
    uint32_t depth, channels;
    bool interlaced, has_palette;
    double palette[2][PNG_MAX_PALETTE_LENGTH]; /* grey, and alpha */
    uint32_t transparent[3];                   /* the colour that tRNS names, without a palette */
};

/* One reading of the file by libpng. */
struct reader {
    png_structp libpng;
    png_infop info;
    struct text file;
    size_t offset, limit;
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
    if (reader->offset + count > reader->limit)
        png_error(libpng, "it has more data than pixels");
    memcpy(bytes, reader->file.bytes + reader->offset, count);
    reader->offset += count;
}

/* libpng calls this once it has a row, and reads on before the next only if that was the last. */
/* NOLINTNEXTLINE(readability-non-const-parameter) */
static void on_row(png_structp libpng, png_row_infop info, uint8_t *row)
{
    (void)info, (void)row;
    struct reader *const reader = png_get_io_ptr(libpng);
    reader->limit = reader->offset + MAX_BYTES_AFTER_PIXELS;
}

/* Reads up to the pixels, and calls `use`. What a failure leaves behind is the arena's. */
static bool with_reader(struct text file, const struct resources *resources,
                        void (*use)(struct reader *reader, void *context), void *context,
                        struct error *error)
{
    struct reader reader = {
        .file = file, .limit = SIZE_MAX, .resources = resources, .error = error};
    error->code = ERROR_NONE;
    reader.libpng = png_create_read_struct_2(PNG_LIBPNG_VER_STRING, &reader, on_error, on_warning,
                                             &reader, allocate, release);
    reader.info = png_create_info_struct(reader.libpng);
    if (reader.info == NULL)
        return error->code == ERROR_NONE ? fail_out_of_memory(error) : false;
    if (setjmp(png_jmpbuf(reader.libpng)) != 0) /* NOLINT(cert-err52-cpp) */
        return false;

    png_set_read_fn(reader.libpng, &reader, read_bytes);
    png_set_read_user_transform_fn(reader.libpng, on_row);
    png_set_user_limits(reader.libpng, MASK_MAX_SIDE, MASK_MAX_SIDE);
    /* Skips all chunks but the image's own and tRNS, so that no text or profile is inflated. */
    png_set_keep_unknown_chunks(reader.libpng, PNG_HANDLE_CHUNK_NEVER, NULL, -1);
    /* Otherwise a damaged tRNS would be dropped, and another mask read. */
    png_set_benign_errors(reader.libpng, false);
    png_set_crc_action(reader.libpng, PNG_CRC_ERROR_QUIT, PNG_CRC_ERROR_QUIT);
    png_read_info(reader.libpng, reader.info);
    use(&reader, context);
    png_destroy_read_struct(&reader.libpng, &reader.info, NULL);
    return true;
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

static void read_header(struct reader *reader, void *context)
{
    struct png *const png = context;
    png_const_structp libpng = reader->libpng;
    png_const_infop info = reader->info;
    png->data_start = reader->offset - 8; /* libpng has read the chunk's length and type */
    png->row_bytes = png_get_rowbytes(libpng, info);
    png->depth = png_get_bit_depth(libpng, info);
    png->channels = png_get_channels(libpng, info);
    png->interlaced = png_get_interlace_type(libpng, info) != PNG_INTERLACE_NONE;
    png->has_palette = png_get_color_type(libpng, info) == PNG_COLOR_TYPE_PALETTE;
    png->image.width = png_get_image_width(libpng, info);
    png->image.height = png_get_image_height(libpng, info);
    png->image.pixel_bits = png->depth * png->channels;
    png->image.has_alpha = png->channels % 2 == 0;
    png->image.full_scale = png->has_palette ? UINT8_MAX : (1 << png->depth) - 1;
    read_colours(reader, png);
}

static inline uint32_t sample_at(const uint8_t *row, uint32_t depth, size_t index)
{
    if (depth == 8)
        return row[index];
    if (depth == 16)
        return png_get_uint_16(row + 2 * index);
    return row[index * depth / 8] >> (8 - depth - index * depth % 8) & ((1U << depth) - 1);
}

static inline double level_at(const struct png *png, bool alpha, const uint8_t *row, uint32_t x)
{
    const size_t index = (size_t)x * png->channels;
    if (alpha && png->channels % 2 == 0)
        return sample_at(row, png->depth, index + png->channels - 1);
    const uint32_t first = sample_at(row, png->depth, index);
    if (png->has_palette)
        return png->palette[alpha][first];
    if (png->channels < 3)
        return !alpha ? first : (first == png->transparent[0] ? 0 : png->image.full_scale);

    const uint32_t colour[3] = {first, sample_at(row, png->depth, index + 1),
                                sample_at(row, png->depth, index + 2)};
    if (!alpha)
        return grey_of(colour[0], colour[1], colour[2]);
    return memcmp(colour, png->transparent, sizeof colour) == 0 ? 0 : png->image.full_scale;
}

static void read_levels(const struct mask_scan *scan, const uint8_t *row, uint32_t first,
                        uint32_t count, double *levels)
{
    for (uint32_t i = 0; i < count; i++)
        levels[i] = level_at((const struct png *)scan->image, scan->alpha, row, first + i);
}

static void scan_with_libpng(struct reader *reader, void *context)
{
    struct mask_scan *const scan = context;
    const struct png *const png = (const struct png *)scan->image;
    uint8_t *const rows = png_calloc(reader->libpng, 2 * png->row_bytes);
    for (int pass = 0; pass < (png->interlaced ? PNG_INTERLACE_ADAM7_PASSES : 1); pass++) {
        struct mask_stride across = {0, 1}, down = {0, 1};
        if (png->interlaced) {
            across = (struct mask_stride){PNG_PASS_START_COL(pass), PNG_PASS_COL_OFFSET(pass)};
            down = (struct mask_stride){PNG_PASS_START_ROW(pass), PNG_PASS_ROW_OFFSET(pass)};
        }
        const uint8_t *above = NULL;
        for (uint32_t y = down.first; y < png->image.height && across.first < png->image.width;
             y += down.step) {
            if (!cancel_check(reader->resources->cancel, reader->error))
                png_longjmp(reader->libpng, 1);
            uint8_t *const row = above == rows ? rows + png->row_bytes : rows;
            reader->limit = SIZE_MAX;
            png_read_row(reader->libpng, row, NULL);
            mask_scan_row(scan, across, y, down.step, row, above);
            above = row;
        }
    }
    png_free(reader->libpng, rows);
}

static bool scan_decoded(struct mask_scan *scan, const struct resources *resources,
                         struct error *error)
{
    const struct png *const png = (const struct png *)scan->image;
    const size_t stride = 1 + png->row_bytes;
    const uint8_t *row = (const uint8_t *)png->image.decoded + 1;
    for (uint32_t y = 0; y < png->image.height; y++, row += stride) {
        if (!cancel_check(resources->cancel, error))
            return false;
        mask_scan_row(scan, (struct mask_stride){0, 1}, y, 1, row, y > 0 ? row - stride : NULL);
    }
    return true;
}

static bool scan_rows(struct mask_scan *scan, const struct resources *resources,
                      struct error *error)
{
    const struct png *const png = (const struct png *)scan->image;
    const bool scanned = png->image.decoded != NULL
                             ? scan_decoded(scan, resources, error)
                             : with_reader(png->file, resources, scan_with_libpng, scan, error);
    return scanned && (scan->lowest != NOT_IN_PALETTE ||
                       refuse(error, "a pixel's colour is not in its palette"));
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
    *png = (struct png){.image = {.levels = read_levels, .scan = scan_rows}, .file = file};
    if (!with_reader(file, resources, read_header, png, error))
        return NULL;

    struct mask_image *const image = &png->image;
    if ((uint64_t)image->width * image->height * image->pixel_bits / 8 >
        (uint64_t)file.length * MAX_DEFLATE_RATIO) {
        refuse(error, "it is too short for the size that it declares");
        return NULL;
    }
    const struct text chunks = {file.bytes + png->data_start, file.length - png->data_start};
    if (!png->interlaced)
        image->decoded = mask_inflate(chunks, png->row_bytes, image->height,
                                      DIVIDE_UP(image->pixel_bits, 8), resources);
    return image;
}
