/* BMP, with any of Windows' headers or the first of OS/2. */
#include "source/raster/decoder.h"

enum { FILE_HEADER_BYTES = 14, CORE_HEADER_BYTES = 12, INFO_HEADER_BYTES = 40 };
enum bmp_compression { BI_RGB, BI_RLE8, BI_RLE4, BI_BITFIELDS, BI_ALPHABITFIELDS = 6 };

struct bmp {
    uint32_t header_bytes, depth, compression;
    int64_t width, height; /* the height is negative if the top row comes first */
    uint32_t masks[4];     /* of red, green, blue and alpha */
    const uint8_t *pixels, *end;
    size_t row_bytes;
    /* Where the run-length codes go on: `pixels` advances, and a jump may leave rows empty. */
    uint32_t next_x, next_y;
};

static bool refuse(const struct input *input, struct error *error)
{
    return fail_at(error, input, NULL, "the BMP file is damaged or cut short. Save it again.");
}

/* What lies past the end of the file is 0. */
static uint32_t field_at(struct text file, size_t offset, size_t bytes)
{
    uint32_t value = 0;
    if (offset + bytes <= file.length)
        memcpy(&value, file.bytes + offset, bytes);
    return le32toh(value);
}

static bool is_run_length_coded(const struct bmp *bmp)
{
    return bmp->compression == BI_RLE8 || bmp->compression == BI_RLE4;
}

static bool read_fields(const struct input *input, struct bmp *bmp, struct error *error)
{
    const struct text file = input->text;
    const uint32_t start = field_at(file, 10, 4), header_bytes = field_at(file, 14, 4);
    if (header_bytes == CORE_HEADER_BYTES)
        *bmp = (struct bmp){header_bytes, field_at(file, 24, 2), BI_RGB, field_at(file, 18, 2),
                            field_at(file, 20, 2)};
    else
        *bmp = (struct bmp){header_bytes, field_at(file, 28, 2), field_at(file, 30, 4),
                            (int32_t)field_at(file, 18, 4), (int32_t)field_at(file, 22, 4)};
    if ((header_bytes < INFO_HEADER_BYTES && header_bytes != CORE_HEADER_BYTES) || bmp->width < 0 ||
        start < FILE_HEADER_BYTES + (uint64_t)header_bytes || start > file.length)
        return refuse(input, error);
    bmp->pixels = (const uint8_t *)file.bytes + start;
    bmp->end = (const uint8_t *)file.bytes + file.length;
    bmp->row_bytes = DIVIDE_UP((size_t)bmp->width * bmp->depth, 32) * 4;
    return true;
}

static bool read_header(const struct input *input, struct raster_header *header,
                        struct error *error)
{
    struct bmp bmp;
    if (!read_fields(input, &bmp, error))
        return false;
    const bool is_flipped = bmp.height > 0 && is_run_length_coded(&bmp);
    *header = (struct raster_header){(uint64_t)bmp.width, (uint64_t)MAX(bmp.height, -bmp.height),
                                     is_flipped ? ORIENTATION_BOTTOM_UP : 0};
    return true;
}

static bool read_palette(struct raster *raster, const struct bmp *bmp, struct error *error)
{
    const struct text file = raster->input->text;
    const bool is_core = bmp->header_bytes == CORE_HEADER_BYTES;
    const uint8_t *const colours =
        (const uint8_t *)file.bytes + FILE_HEADER_BYTES + bmp->header_bytes;
    const size_t step = is_core ? 3 : 4, used = is_core ? 0 : field_at(file, 46, 4);
    const size_t most = MIN((size_t)(bmp->pixels - colours) / step, 1U << bmp->depth);
    raster->palette_size = (uint32_t)(used > 0 ? MIN(used, most) : most);
    for (size_t i = 0; i < raster->palette_size; i++) {
        const uint8_t *const bgr = colours + i * step;
        memcpy(raster->palette[i], (uint8_t[]){bgr[2], bgr[1], bgr[0], UINT8_MAX}, 4);
    }
    return raster->palette_size > 0 || refuse(raster->input, error);
}

/* Without bit fields, the fourth byte of a pixel is not alpha. */
static bool read_masks(struct raster *raster, struct bmp *bmp, struct error *error)
{
    const bool has_alpha = bmp->header_bytes >= 56 || bmp->compression == BI_ALPHABITFIELDS;
    const uint32_t bits = bmp->depth == 16 ? 5 : 8;
    for (uint32_t i = 0; i < 4; i++) {
        const uint32_t usual = i < 3 ? ((1U << bits) - 1) << (2 - i) * bits : 0;
        const uint32_t mask = bmp->masks[i] =
            bmp->compression == BI_RGB || (i == 3 && !has_alpha)
                ? usual
                : field_at(raster->input->text, FILE_HEADER_BYTES + INFO_HEADER_BYTES + 4 * i, 4);
        if (mask != 0 ? mask >> __builtin_ctz(mask) > UINT8_MAX : i < 3)
            return fail_at(error, raster->input, NULL,
                           "the BMP file has a channel of no bits or of over 8, which is not read. "
                           "Save it as PNG.");
    }
    raster->has_alpha = bmp->masks[3] != 0;
    raster->samples_per_pixel = 3 + raster->has_alpha;
    return true;
}

static bool open_bmp(struct raster *raster, struct error *error)
{
    struct bmp *const bmp = raster->state =
        arena_alloc(raster->resources->arena, 1, sizeof *bmp, error);
    if (bmp == NULL || !read_fields(raster->input, bmp, error))
        return false;
    const uint32_t depth = bmp->depth, compression = bmp->compression;
    const bool is_indexed = depth == 1 || depth == 2 || depth == 4 || depth == 8;
    const bool has_fields = compression == BI_BITFIELDS || compression == BI_ALPHABITFIELDS;
    if (!(compression == BI_RGB ? is_indexed || depth == 16 || depth == 24 || depth == 32
          : has_fields          ? depth == 16 || depth == 32
                       : is_run_length_coded(bmp) && depth == (compression == BI_RLE8 ? 8 : 4)))
        return fail_at(error, raster->input, NULL,
                       "the BMP file has %u bits to a pixel with compression %u, which is not "
                       "read. Save it as PNG.",
                       depth, compression);
    if (!is_run_length_coded(bmp) &&
        bmp->row_bytes * raster->height > (size_t)(bmp->end - bmp->pixels))
        return refuse(raster->input, error);
    raster->samples_per_pixel = raster->sample_bytes = 1;
    raster->full_scale = UINT8_MAX;
    raster->strip_rows = 8; /* so that the copy stays in the cache */
    return is_indexed ? read_palette(raster, bmp, error) : read_masks(raster, bmp, error);
}

/* Decodes stored row `y`. Pixels that the codes skip get index 0, and those past the row's end,
 * which some writers code as padding, are dropped. Returns false if the codes are cut short. */
static bool decode_runs(struct bmp *bmp, uint32_t y, uint8_t *row)
{
    enum { END_OF_LINE, END_OF_BITMAP, JUMP };
    memset(row, 0, (size_t)bmp->width);
    while (bmp->next_y == y) {
        if (bmp->end - bmp->pixels < 2)
            return false;
        const uint32_t repeats = bmp->pixels[0], code = bmp->pixels[1];
        const uint32_t literals = repeats == 0 && code > JUMP ? code : 0;
        const uint8_t *const data = bmp->pixels + 2;
        const ptrdiff_t data_bytes =
            repeats == 0 && code == JUMP ? 2 : DIVIDE_UP(literals * bmp->depth, 16) * 2;
        if (bmp->end - data < data_bytes)
            return false;
        bmp->pixels = data + data_bytes;
        for (uint32_t i = 0; i < repeats + literals && bmp->next_x < bmp->width; i++) {
            const uint32_t byte = repeats > 0 ? code : data[i * bmp->depth / 8];
            row[bmp->next_x++] =
                (uint8_t)(bmp->depth == 8 ? byte : byte >> (i % 2 == 0 ? 4 : 0) & 15);
        }
        if (repeats == 0 && code == JUMP)
            bmp->next_x = (uint32_t)MIN(bmp->next_x + data[0], bmp->width), bmp->next_y += data[1];
        else if (repeats == 0 && code < JUMP)
            bmp->next_x = 0, bmp->next_y = code == END_OF_LINE ? y + 1 : UINT32_MAX;
    }
    return true;
}

static void split_channels(const struct raster *raster, const uint8_t *stored, uint8_t *row)
{
    const struct bmp *const bmp = raster->state;
    const size_t size = bmp->depth / 8, samples = raster->samples_per_pixel, width = raster->width;
    for (size_t k = 0; k < samples; k++) {
        const uint32_t shift = (uint32_t)__builtin_ctz(bmp->masks[k]), top = bmp->masks[k] >> shift;
        if (top == UINT8_MAX && shift % 8 == 0 && shift < bmp->depth) {
            for (size_t x = 0; x < width; x++)
                row[x * samples + k] = stored[x * size + shift / 8];
            continue;
        }
        const struct text pixels = {(const char *)stored, width * size};
        for (size_t x = 0; x < width; x++)
            row[x * samples + k] =
                (uint8_t)((field_at(pixels, x * size, size) >> shift & top) * UINT8_MAX / top);
    }
}

static bool read_strip(const struct raster *raster, uint32_t top, uint32_t count, uint8_t *strip,
                       struct error *error)
{
    struct bmp *const bmp = raster->state;
    for (uint32_t y = top; y < top + count; y++, strip += strip_stride(raster)) {
        if (is_run_length_coded(bmp)) {
            if (!decode_runs(bmp, y, strip))
                return refuse(raster->input, error);
            continue;
        }
        const uint8_t *const stored =
            bmp->pixels + (bmp->height > 0 ? raster->height - 1 - y : y) * bmp->row_bytes;
        if (bmp->depth < 8)
            unpack_samples(stored, bmp->depth, raster->width, strip);
        else if (bmp->depth == 8)
            memcpy(strip, stored, raster->width);
        else
            split_channels(raster, stored, strip);
    }
    return true;
}

const struct raster_decoder bmp_decoder = {read_header, open_bmp, read_strip};
