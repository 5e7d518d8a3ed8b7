/* A PNG file gives the mask that libpng's own conversions do. Checksums would stop almost any
 * change to a file, so the input is a few settings and the filtered rows, and the file is made
 * here. */
#include <png.h>
#include <string.h>
#include <zlib.h>

#include "checks.h"
#include "mask_bits.h"
#include "radial/png.h"

enum { MAX_WIDTH = 256, MAX_HEIGHT = 72, MAX_BYTES = (MAX_WIDTH * 8 + 16) * MAX_HEIGHT };

struct settings {
    uint8_t width, height, kind, flags, threshold, transparent[6];
};

struct png_file {
    uint8_t bytes[2 * MAX_BYTES];
    size_t length, read;
};

static void add_chunk(struct png_file *file, const char *type, const uint8_t *data, size_t length)
{
    uint8_t *const chunk = file->bytes + file->length;
    put_big_endian(chunk, (uint32_t)length);
    memcpy(chunk + 4, type, 4);
    memcpy(chunk + 8, data, length);
    put_big_endian(chunk + 8 + length, (uint32_t)crc32(0, chunk + 4, (uInt)(4 + length)));
    file->length += 12 + length;
}

/* Repeats `data` over the rows of all the passes, and returns their length. */
static size_t fill_rows(uint8_t *rows, const uint8_t header[13], size_t pixel_bits,
                        const uint8_t *data, size_t size)
{
    const bool interlaced = header[12];
    const uint32_t width = png_get_uint_32(header), height = png_get_uint_32(header + 4);
    size_t length = 0;
    for (int pass = 0; pass < (interlaced ? 7 : 1); pass++) {
        const size_t columns = interlaced ? PNG_PASS_COLS(width, pass) : width;
        const size_t count = interlaced ? PNG_PASS_ROWS(height, pass) : height;
        for (size_t y = 0; y < count && columns > 0; y++)
            for (size_t i = 0; i <= DIVIDE_UP(columns * pixel_bits, 8); i++, length++)
                rows[length] = i == 0 ? data[length % size] % 5 : data[length % size];
    }
    return length;
}

/* Returns the levels' full scale. */
static uint32_t make_file(struct png_file *file, const struct settings *settings,
                          const uint8_t *data, size_t size)
{
    /* Colour type, depth and channels. */
    static const uint8_t kinds[][3] = {{0, 1, 1}, {0, 2, 1},  {0, 4, 1},  {0, 8, 1}, {0, 16, 1},
                                       {3, 1, 1}, {3, 2, 1},  {3, 4, 1},  {3, 8, 1}, {2, 8, 3},
                                       {4, 8, 2}, {2, 16, 3}, {4, 16, 2}, {6, 8, 4}, {6, 16, 4}};
    const uint8_t *const kind = kinds[settings->kind % COUNT_OF(kinds)];
    uint8_t header[13] = {[8] = kind[1], [9] = kind[0], [12] = settings->flags & 1};
    put_big_endian(header, 1U + settings->width);
    put_big_endian(header + 4, 1U + settings->height % MAX_HEIGHT);
    memcpy(file->bytes, "\x89PNG\r\n\x1a\n", file->length = 8);
    add_chunk(file, "IHDR", header, sizeof header);

    const bool has_palette = kind[0] == PNG_COLOR_TYPE_PALETTE;
    uint8_t palette[3 * 256], transparent[6];
    for (size_t i = 0; i < sizeof palette; i++)
        palette[i] = (uint8_t)(i * i + settings->transparent[i % 6]);
    if (has_palette)
        add_chunk(file, "PLTE", palette, (size_t)3 << kind[1]);
    const uint32_t top = (1U << kind[1]) - 1;
    for (size_t i = 0; i < 6; i++)
        transparent[i] = settings->transparent[i] & (has_palette ? 255 : top >> (i % 2 ? 0 : 8));
    if (settings->flags & 2 && kind[2] % 2 == 1)
        add_chunk(file, "tRNS", transparent, (size_t)2 * kind[2]);

    static uint8_t rows[MAX_BYTES], stream[MAX_BYTES + 1024];
    uLongf length = sizeof stream;
    const size_t raw = fill_rows(rows, header, (size_t)kind[1] * kind[2], data, size);
    REQUIRE(compress2(stream, &length, rows, raw, size % 4 == 0) == Z_OK);
    add_chunk(file, "IDAT", stream, length / 3);
    add_chunk(file, "IDAT", stream + length / 3, length - length / 3);
    add_chunk(file, "IEND", stream, 0);
    return has_palette ? 255 : top;
}

static void read_bytes(png_structp libpng, uint8_t *bytes, size_t count)
{
    struct png_file *const file = png_get_io_ptr(libpng);
    memcpy(bytes, file->bytes + file->read, count);
    file->read += count;
}

static void compare_with_libpng(struct png_file *file, const struct mask *mask,
                                const struct mask_options *options, uint32_t full_scale)
{
    png_structp libpng = png_create_read_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(libpng);
    file->read = 0;
    png_set_read_fn(libpng, file, read_bytes);
    png_read_png(libpng, info, PNG_TRANSFORM_EXPAND_16 | PNG_TRANSFORM_GRAY_TO_RGB, NULL);
    const size_t channels = png_get_channels(libpng, info);
    const double threshold = options->threshold * (65535.0 / full_scale);
    for (uint32_t i = 0; i < mask->width * mask->height; i++) {
        const uint32_t x = i % mask->width, y = i / mask->width;
        const uint8_t *const pixel = png_get_rows(libpng, info)[y] + 2 * channels * x;
        const double grey = (299 * png_get_uint_16(pixel) + 587 * png_get_uint_16(pixel + 2) +
                             114 * png_get_uint_16(pixel + 4)) /
                            1000.0;
        const double level = options->channel == CHANNEL_ALPHA ? png_get_uint_16(pixel + 6) : grey;
        REQUIRE(is_inside(mask, x, y) == (level > threshold));
    }
    png_destroy_read_struct(&libpng, &info, NULL);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct settings settings;
    if (size <= sizeof settings)
        return 0;
    memcpy(&settings, data, sizeof settings);
    static struct png_file file;
    const uint32_t full_scale =
        make_file(&file, &settings, data + sizeof settings, size - sizeof settings);

    const bool has_alpha = settings.flags & 2;
    const struct mask_options options = {
        .channel = has_alpha && settings.flags & 4 ? CHANNEL_ALPHA : CHANNEL_GREY,
        .has_threshold = true,
        .threshold = floor(settings.threshold / 256.0 * full_scale) + 0.0005};
    struct arena arena = {0};
    struct mask mask;
    REQUIRE(read_checked_mask(file.bytes, file.length, &options, &arena, &mask));
    compare_with_libpng(&file, &mask, &options, full_scale);

    /* And the same file, damaged. */
    file.bytes[(data[size - 1] * size) % file.length] ^= settings.threshold;
    read_checked_mask(file.bytes, file.length - settings.flags / 8, &(struct mask_options){0},
                      &arena, &mask);
    arena_clear(&arena);
    return 0;
}
