/* TIFF, by libtiff. */
#include <pthread.h>
#include <stdio.h>
#include <tiffio.h>

#include "source/raster/decoder.h"

enum {
    MAX_BLOCK_BYTES = 64 << 20, /* libtiff cannot be interrupted within a tile */
    MAX_OVERVIEWS = 32,
    CODEC_BYTES = 512 << 10,
};

/* What libtiff's callbacks get. */
struct tiff {
    TIFF *libtiff;
    const struct input *input;
    const struct cancel_token *cancel; /* NULL while only the size is read */
    uint64_t offset;
    /* Tags may share their data, so a small file could make libtiff copy it without end. */
    uint64_t allowance;
    char message[160]; /* the first sign of damage */

    size_t charged_bytes;
    uint16_t depth, planes;
    /* A block is a tile, or a strip of one plane. Strips of whole pixels are read row by row. */
    uint32_t block_width, block_rows;
    size_t line_bytes;
    uint8_t *block, *unpacked;
};

static tmsize_t read_bytes(thandle_t handle, void *bytes, tmsize_t count)
{
    struct tiff *const tiff = handle;
    const struct text file = tiff->input->text;
    const size_t start = MIN(tiff->offset, file.length),
                 taken = MIN((size_t)count, file.length - start);
    if (taken > tiff->allowance || (tiff->cancel != NULL && is_cancelled(tiff->cancel)))
        return 0;
    memcpy(bytes, file.bytes + start, taken);
    tiff->offset += taken;
    tiff->allowance -= taken;
    return (tmsize_t)taken;
}

static toff_t file_size(thandle_t handle)
{
    return ((const struct tiff *)handle)->input->text.length;
}

static toff_t seek(thandle_t handle, toff_t offset, int whence)
{
    struct tiff *const tiff = handle;
    return tiff->offset = offset + (whence == SEEK_END ? file_size(handle)
                                                       : (whence == SEEK_CUR ? tiff->offset : 0));
}

static int close_nothing(thandle_t handle)
{
    (void)handle;
    return 0;
}

__attribute__((format(printf, 3, 0))) static void on_error(thandle_t handle, const char *module,
                                                           const char *format, va_list arguments)
{
    (void)module;
    struct tiff *const tiff = handle;
    if (tiff != NULL && tiff->message[0] == '\0')
        vsnprintf(tiff->message, sizeof tiff->message, format, arguments);
}

/* The JPEG, fax and PackBits codecs only warn of damage, and make pixels up. */
__attribute__((format(printf, 3, 0))) static void on_warning(thandle_t handle, const char *module,
                                                             const char *format, va_list arguments)
{
    if (module != NULL && (strcmp(module, "JPEGLib") == 0 || strncmp(module, "Fax", 3) == 0 ||
                           strcmp(module, "PackBitsDecode") == 0))
        on_error(handle, module, format, arguments);
}

/* Before libtiff 4.5, there are no handlers for a single file. */
static void install_handlers(void)
{
    TIFFSetErrorHandler(NULL);
    TIFFSetWarningHandler(NULL);
    TIFFSetErrorHandlerExt(on_error);
    TIFFSetWarningHandlerExt(on_warning);
}

static bool refuse_damage(const struct tiff *tiff, struct error *error)
{
    return (tiff->cancel == NULL || cancel_check(tiff->cancel, error)) &&
           fail_at(error, tiff->input, NULL,
                   "the TIFF file is damaged or cut short (%s). Save it again.",
                   tiff->message[0] != '\0' ? tiff->message : "its data cannot be read");
}

static bool refuse_kind(const struct tiff *tiff, const char *kind, struct error *error)
{
    return fail_at(error, tiff->input, NULL,
                   "the TIFF file has %s, which is not read. Save it as grey, palette or RGB, with "
                   "LZW or deflate.",
                   kind);
}

static bool open_directory(struct tiff *tiff, struct error *error)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, install_handlers);
    tiff->allowance = 2 * tiff->input->text.length + (64 << 10);
    /* With no mapping, and with the places of strips read only when they are needed. */
    tiff->libtiff = TIFFClientOpen(tiff->input->name, "rmO", tiff, read_bytes, read_bytes, seek,
                                   close_nothing, file_size, NULL, NULL);
    return tiff->libtiff != NULL || refuse_damage(tiff, error);
}

static uint16_t short_tag(TIFF *libtiff, uint32_t tag)
{
    uint16_t value = 0;
    TIFFGetFieldDefaulted(libtiff, tag, &value);
    return value;
}

static uint32_t long_tag(TIFF *libtiff, uint32_t tag)
{
    uint32_t value = 0;
    TIFFGetFieldDefaulted(libtiff, tag, &value);
    return value;
}

static const char *text_tag(TIFF *libtiff, uint32_t tag)
{
    const char *text = NULL;
    return TIFFGetField(libtiff, tag, &text) == 1 && text != NULL ? text : "";
}

/* Overviews and thumbnails are not pages. ImageJ may describe a stack with one directory. */
static bool check_is_one_page(struct tiff *tiff, struct error *error)
{
    TIFF *const libtiff = tiff->libtiff;
    const char *const images = strstr(text_tag(libtiff, TIFFTAG_IMAGEDESCRIPTION), "\nimages=");
    bool is_stack = long_tag(libtiff, TIFFTAG_IMAGEDEPTH) > 1 ||
                    (images != NULL && strncmp(images, "\nimages=1\n", 10) != 0);
    for (int i = 0; !is_stack && !TIFFLastDirectory(libtiff); i++) {
        if (!TIFFReadDirectory(libtiff))
            return refuse_damage(tiff, error);
        is_stack = i == MAX_OVERVIEWS || (long_tag(libtiff, TIFFTAG_SUBFILETYPE) &
                                          (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK)) == 0;
    }
    return !is_stack || fail_at(error, tiff->input, NULL,
                                "the TIFF file is a stack of several pages. Send one of them.");
}

static bool read_header(const struct input *input, struct raster_header *header,
                        struct error *error)
{
    struct tiff tiff = {.input = input};
    if (!open_directory(&tiff, error))
        return false;
    *header = (struct raster_header){long_tag(tiff.libtiff, TIFFTAG_IMAGEWIDTH),
                                     long_tag(tiff.libtiff, TIFFTAG_IMAGELENGTH),
                                     short_tag(tiff.libtiff, TIFFTAG_ORIENTATION)};
    const bool is_one_page = check_is_one_page(&tiff, error);
    TIFFClose(tiff.libtiff);
    return is_one_page;
}

static bool read_sample_type(struct raster *raster, struct tiff *tiff, struct error *error)
{
    const uint16_t format = short_tag(tiff->libtiff, TIFFTAG_SAMPLEFORMAT);
    const uint16_t depth = tiff->depth = short_tag(tiff->libtiff, TIFFTAG_BITSPERSAMPLE);
    const uint16_t least =
        format == SAMPLEFORMAT_IEEEFP ? 16 : (format == SAMPLEFORMAT_INT ? 8 : 1);
    if (format > SAMPLEFORMAT_VOID)
        return refuse_kind(tiff, "complex samples", error);
    if (depth < least || depth > 64 || (depth & (depth - 1)) != 0)
        return fail_at(
            error, tiff->input, NULL,
            "the TIFF file has samples of %u bits, which are not read. Save it with 8, 16 or 32.",
            depth);
    raster->type = format == SAMPLEFORMAT_IEEEFP
                       ? SAMPLE_FLOAT
                       : (format == SAMPLEFORMAT_INT ? SAMPLE_SIGNED : SAMPLE_UNSIGNED);
    raster->sample_bytes = DIVIDE_UP(depth, 8);
    raster->big_endian = BYTE_ORDER == BIG_ENDIAN;
    raster->full_scale = raster->type == SAMPLE_UNSIGNED && depth <= 16 ? (1 << depth) - 1 : 1;
    return true;
}

/* Some writers put 8-bit colours into the 16-bit entries. */
static bool read_palette(struct raster *raster, const struct tiff *tiff, struct error *error)
{
    const uint16_t *colours[3];
    if (tiff->depth > 8 || raster->type != SAMPLE_UNSIGNED || raster->samples_per_pixel > 1 ||
        TIFFGetField(tiff->libtiff, TIFFTAG_COLORMAP, &colours[0], &colours[1], &colours[2]) != 1)
        return refuse_kind(tiff, "a palette with alpha or with over 256 colours", error);
    raster->palette_size = 1U << tiff->depth;
    raster->full_scale = UINT8_MAX;
    int shift = 0;
    for (uint32_t i = 0; i < 3 * raster->palette_size; i++)
        shift = colours[i % 3][i / 3] > UINT8_MAX ? 8 : shift;
    memset(raster->palette, UINT8_MAX, sizeof raster->palette);
    for (uint32_t i = 0; i < 3 * raster->palette_size; i++)
        raster->palette[i / 3][i % 3] = (uint8_t)(colours[i % 3][i / 3] >> shift);
    return true;
}

static bool read_colours(struct raster *raster, struct tiff *tiff, struct error *error)
{
    TIFF *const libtiff = tiff->libtiff;
    uint16_t model = PHOTOMETRIC_MINISBLACK, extra_count = 0;
    const uint16_t *extras = NULL;
    TIFFGetField(libtiff, TIFFTAG_PHOTOMETRIC, &model);
    TIFFGetField(libtiff, TIFFTAG_EXTRASAMPLES, &extra_count, &extras);
    if (model == PHOTOMETRIC_YCBCR && raster->is_lossy && tiff->planes == 1 &&
        TIFFSetField(libtiff, TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB))
        model = PHOTOMETRIC_RGB;
    if (model == PHOTOMETRIC_PALETTE)
        return read_palette(raster, tiff, error);
    if (model > PHOTOMETRIC_RGB)
        return refuse_kind(tiff,
                           model == PHOTOMETRIC_SEPARATED ? "CMYK colour"
                                                          : "a colour model such as Lab or YCbCr",
                           error);

    const uint32_t colours = model == PHOTOMETRIC_RGB ? 3 : 1, samples = raster->samples_per_pixel;
    const uint16_t extra = extra_count > 0 ? extras[0] : EXTRASAMPLE_UNSPECIFIED;
    /* OpenCV does not say that the fourth sample is alpha. */
    raster->has_alpha =
        samples == colours + 1 && (colours == 3 || extra != EXTRASAMPLE_UNSPECIFIED);
    raster->is_premultiplied = raster->has_alpha && extra == EXTRASAMPLE_ASSOCALPHA;
    /* tifffile marks an array of booleans so, and reads it back as it is stored. */
    raster->white_is_zero =
        model == PHOTOMETRIC_MINISWHITE && raster->type == SAMPLE_UNSIGNED && tiff->depth <= 16 &&
        !(tiff->depth == 1 && strncmp(text_tag(libtiff, TIFFTAG_SOFTWARE), "tifffile", 8) == 0);
    return samples == colours + raster->has_alpha ||
           fail_at(error, tiff->input, NULL,
                   "the TIFF file is a stack of %u channels. Send one of them.", samples);
}

/* Gives the most that the codec allocates for itself, in blocks. */
static bool read_compression(struct raster *raster, const struct tiff *tiff, size_t *codec_blocks,
                             struct error *error)
{
    static const uint16_t streaming[] = {COMPRESSION_NONE,          COMPRESSION_LZW,
                                         COMPRESSION_ADOBE_DEFLATE, COMPRESSION_DEFLATE,
                                         COMPRESSION_PACKBITS,      COMPRESSION_CCITTRLE,
                                         COMPRESSION_CCITTFAX3,     COMPRESSION_CCITTFAX4};
    const uint16_t compression = short_tag(tiff->libtiff, TIFFTAG_COMPRESSION);
    raster->is_lossy = compression == COMPRESSION_JPEG;
    *codec_blocks =
        raster->is_lossy ? 2 : compression == COMPRESSION_ZSTD || compression == COMPRESSION_LZMA;
    bool is_known = *codec_blocks > 0;
    for (size_t i = 0; i < COUNT_OF(streaming); i++)
        is_known |= compression == streaming[i];
    const TIFFCodec *const codec = TIFFFindCODEC(compression);
    return (is_known && TIFFIsCODECConfigured(compression)) ||
           fail_at(
               error, tiff->input, NULL,
               "the TIFF file's compression, %s (%u), is not read. Save it with LZW or deflate.",
               codec != NULL ? codec->name : "of an unknown kind", compression);
}

static bool charge(const struct raster *raster, struct tiff *tiff, size_t bytes,
                   struct error *error)
{
    if (!arena_charge(raster->resources->arena, (ptrdiff_t)bytes, error))
        return false;
    tiff->charged_bytes += bytes;
    return true;
}

static bool plan_blocks(struct raster *raster, struct tiff *tiff, size_t codec_blocks,
                        struct error *error)
{
    TIFF *const libtiff = tiff->libtiff;
    const bool is_tiled = TIFFIsTiled(libtiff), by_rows = !is_tiled && tiff->planes == 1;
    const uint32_t rows = long_tag(libtiff, is_tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP);
    const uint64_t block_bytes = is_tiled ? TIFFTileSize64(libtiff) : TIFFStripSize64(libtiff);
    tiff->block_width = is_tiled ? long_tag(libtiff, TIFFTAG_TILEWIDTH) : raster->width;
    tiff->block_rows = by_rows ? 1 : MIN(rows, raster->height);
    tiff->line_bytes = DIVIDE_UP(
        (size_t)tiff->block_width * raster->samples_per_pixel / tiff->planes * tiff->depth, 8);
    if (block_bytes == 0 || tiff->block_rows == 0 ||
        tiff->line_bytes != (is_tiled ? TIFFTileRowSize64(libtiff) : TIFFScanlineSize64(libtiff)))
        return refuse_damage(tiff, error);
    if (!by_rows && block_bytes > MAX_BLOCK_BYTES)
        return fail_too_large_at(error, tiff->input, NULL,
                                 "the TIFF file has tiles or planes of over %d MiB. Save it with "
                                 "smaller tiles or strips.",
                                 MAX_BLOCK_BYTES >> 20);

    const size_t blocks = is_tiled ? TIFFNumberOfTiles(libtiff) : TIFFNumberOfStrips(libtiff);
    const size_t wanted = tiff->block_rows * tiff->line_bytes;
    raster->strip_rows = by_rows ? 0 : tiff->block_rows;
    if (!charge(raster, tiff, 2 * sizeof(uint64_t) * blocks + codec_blocks * block_bytes, error))
        return false;
    tiff->block = arena_alloc(raster->resources->arena, wanted + strip_stride(raster), 1, error);
    if (tiff->block == NULL)
        return false;
    tiff->unpacked = tiff->block + wanted;
    return true;
}

static bool open_tiff(struct raster *raster, struct error *error)
{
    struct tiff *const tiff = raster->state =
        arena_alloc(raster->resources->arena, 1, sizeof *tiff, error);
    if (tiff == NULL)
        return false;
    *tiff = (struct tiff){.input = raster->input, .cancel = raster->resources->cancel};
    /* libtiff keeps the tags, and the compressed bytes of one block. */
    if (!charge(raster, tiff, CODEC_BYTES + raster->input->text.length, error) ||
        !open_directory(tiff, error))
        return false;
    tiff->allowance = UINT64_MAX;
    tiff->message[0] = '\0';
    raster->samples_per_pixel = short_tag(tiff->libtiff, TIFFTAG_SAMPLESPERPIXEL);
    tiff->planes = short_tag(tiff->libtiff, TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE
                       ? (uint16_t)raster->samples_per_pixel
                       : 1;
    size_t codec_blocks = 0;
    uint32_t profile_bytes = 0;
    const char *profile = NULL;
    TIFFGetField(tiff->libtiff, TIFFTAG_ICCPROFILE, &profile_bytes, &profile);
    return read_compression(raster, tiff, &codec_blocks, error) &&
           read_sample_type(raster, tiff, error) && read_colours(raster, tiff, error) &&
           plan_blocks(raster, tiff, codec_blocks, error) &&
           append_to_profile(raster, (struct text){profile, profile_bytes}, error);
}

static bool decode_block(struct tiff *tiff, uint32_t x, uint32_t y, uint32_t rows, uint16_t plane,
                         struct error *error)
{
    TIFF *const libtiff = tiff->libtiff;
    const tmsize_t bytes = (tmsize_t)(rows * tiff->line_bytes);
    const bool is_read =
        TIFFIsTiled(libtiff)
            ? TIFFReadEncodedTile(libtiff, TIFFComputeTile(libtiff, x, y, 0, plane), tiff->block,
                                  bytes) == bytes
        : tiff->planes > 1 ? TIFFReadEncodedStrip(libtiff, TIFFComputeStrip(libtiff, y, plane),
                                                  tiff->block, bytes) == bytes
                           : TIFFReadScanline(libtiff, tiff->block, y, 0) == 1;
    return is_read && tiff->message[0] == '\0' ? cancel_check(tiff->cancel, error)
                                               : refuse_damage(tiff, error);
}

/* Copies `count` pixels of a block's line, or one plane of them. */
static void copy_line(const struct raster *raster, const uint8_t *line, size_t count, uint8_t *to)
{
    const struct tiff *const tiff = raster->state;
    const size_t step = raster_pixel_bytes(raster), size = step / tiff->planes;
    if (tiff->depth < 8) {
        unpack_samples(line, tiff->depth, count * size, tiff->unpacked);
        line = tiff->unpacked;
    }
    if (tiff->planes == 1)
        memcpy(to, line, count * size);
    for (size_t k = 0; k < size && tiff->planes > 1; k++)
        for (size_t i = 0; i < count; i++)
            to[i * step + k] = line[i * size + k];
}

static bool read_strip(const struct raster *raster, uint32_t top, uint32_t count, uint8_t *strip,
                       struct error *error)
{
    struct tiff *const tiff = raster->state;
    const uint32_t rows = MIN(tiff->block_rows, count);
    for (uint32_t y = 0; y < count; y += rows) {
        for (size_t x = 0; x < raster->width; x += tiff->block_width) {
            for (uint16_t plane = 0; plane < tiff->planes; plane++) {
                if (!decode_block(tiff, (uint32_t)x, top + y, rows, plane, error))
                    return false;
                uint8_t *const to =
                    strip + x * raster_pixel_bytes(raster) + (size_t)plane * raster->sample_bytes;
                for (size_t i = 0; i < rows; i++)
                    copy_line(raster, tiff->block + i * tiff->line_bytes,
                              MIN(raster->width - x, tiff->block_width),
                              to + (y + i) * strip_stride(raster));
            }
        }
    }
    return true;
}

static void close_tiff(const struct raster *raster)
{
    const struct tiff *const tiff = raster->state;
    if (tiff->libtiff != NULL)
        TIFFClose(tiff->libtiff);
    arena_free(raster->resources->arena, tiff->block);
    arena_charge(raster->resources->arena, -(ptrdiff_t)tiff->charged_bytes, NULL);
}

const struct raster_decoder tiff_decoder = {read_header, open_tiff, read_strip,
                                            .close = close_tiff};
