/* PNG, inflated by ISA-L. libpng's rows would take most of a request's time. */
#include <isa-l/igzip_lib.h>
#include <libdeflate.h>

#include "source/raster/decoder.h"
#include "source/raster/unfilter.h"

enum {
    SIGNATURE_BYTES = 8,
    CHUNK_FRAME_BYTES = 12,   /* the length and the type before the data, and the CRC after it */
    MAX_DEFLATE_RATIO = 1032, /* a match of 258 bytes in two bits */
    MAX_PROFILE_BYTES = 4 << 20,
    FEED_BYTES = 16 << 10, /* inflated between two checks of the deadline */
};

enum { COLOUR_GREY, COLOUR_RGB = 2, COLOUR_PALETTE, COLOUR_GREY_ALPHA, COLOUR_RGBA = 6 };

/* A place in the zlib stream, which is spread over the IDAT chunks. It can be copied. */
struct png_stream {
    struct inflate_state inflater;
    const uint8_t *next_chunk, *end;
    uint32_t unfed; /* bytes of the current chunk that the inflater has not been given */
};

/* An interlaced file stores seven smaller images, one after the other. Each gets a stream of its
 * own, so that whole rows can be put together without keeping any of the images. */
static const struct png_grid {
    uint32_t left, top, x_step, y_step;
} ADAM7[] = {{0, 0, 8, 8}, {4, 0, 8, 8}, {0, 4, 4, 8}, {2, 0, 4, 4},
             {0, 2, 2, 4}, {1, 0, 2, 2}, {0, 1, 1, 2}};

struct png {
    uint32_t depth, pass_count;
    /* libdeflate sums several times as fast as ISA-L, so the zlib wrapper is read here. */
    uint32_t adler;
    int64_t stored_adler;
    uint8_t *line; /* scratch for one row of a pass */
    struct png_pass {
        struct png_grid grid;
        uint32_t columns, row_bytes;
        uint8_t *lines[2]; /* the current row and the one above, in turn */
        struct png_stream stream;
    } passes[];
};

static bool refuse(const struct input *input, const char *cause, struct error *error)
{
    return fail_at(error, input, NULL, "the PNG file is damaged: %s. Save it again.", cause);
}

static uint32_t number_at(const uint8_t *bytes)
{
    return (uint32_t)bytes[0] << 24 | bytes[1] << 16 | bytes[2] << 8 | bytes[3];
}

static bool read_header(const struct input *input, struct raster_header *header,
                        struct error *error)
{
    const uint8_t *const chunk = (const uint8_t *)input->text.bytes + SIGNATURE_BYTES;
    if (input->text.length < SIGNATURE_BYTES + CHUNK_FRAME_BYTES + 13 ||
        memcmp(chunk, "\0\0\0\15IHDR", 8) != 0)
        return refuse(input, "it does not start with an IHDR chunk", error);
    *header = (struct raster_header){number_at(chunk + 8), number_at(chunk + 12)};
    return true;
}

static bool read_palette(struct raster *raster, const uint8_t *data, uint32_t length)
{
    if (raster->palette_size > 0 || length % 3 != 0 || length > 3 * COUNT_OF(raster->palette))
        return false;
    raster->palette_size = length / 3;
    memset(raster->palette, UINT8_MAX, sizeof raster->palette);
    for (size_t i = 0; i < raster->palette_size; i++)
        memcpy(raster->palette[i], data + 3 * i, 3);
    return true;
}

static bool read_transparency(struct raster *raster, bool indexed, const uint8_t *data,
                              uint32_t length)
{
    if (raster->has_alpha ||
        (indexed ? length > raster->palette_size : length != 2 * raster->samples_per_pixel))
        return false;
    for (size_t i = 0; i < length && indexed; i++)
        raster->palette[i][RASTER_ALPHA] = data[i];
    for (size_t i = 0; i < length / 2 && !indexed; i++)
        raster->colour_key[i] = data[2 * i] << 8 | data[2 * i + 1];
    raster->has_alpha = true;
    return true;
}

/* The chunk holds a name, a NUL, the method 0 and a zlib stream. One that is damaged is passed
 * over, as viewers do. */
static bool read_profile(struct raster *raster, const uint8_t *data, uint32_t length,
                         struct error *error)
{
    const size_t start = strnlen((const char *)data, length) + 2;
    if (!raster->wants_profile || start >= length)
        return true;
    const size_t room = MIN((size_t)length * MAX_DEFLATE_RATIO, MAX_PROFILE_BYTES);
    char *const bytes = arena_alloc(raster->resources->arena, room, 1, error);
    if (bytes == NULL)
        return false;
    struct libdeflate_decompressor *const inflater = libdeflate_alloc_decompressor();
    if (inflater == NULL)
        return fail_out_of_memory(error);
    size_t filled = 0;
    const bool is_whole = libdeflate_zlib_decompress(inflater, data + start, length - start, bytes,
                                                     room, &filled) == LIBDEFLATE_SUCCESS;
    libdeflate_free_decompressor(inflater);
    const bool is_kept =
        !is_whole || append_to_profile(raster, (struct text){bytes, filled}, error);
    arena_free(raster->resources->arena, bytes);
    raster->wants_profile = false;
    return is_kept;
}

/* Checks the chunks up to the last IDAT, and tells `stream` where the IDAT chunks are. */
static bool read_chunks(struct raster *raster, bool indexed, struct png_stream *stream,
                        struct error *error)
{
    const struct input *const input = raster->input;
    const uint8_t *const first = (const uint8_t *)input->text.bytes + SIGNATURE_BYTES;
    const uint8_t *const end = first + input->text.length - SIGNATURE_BYTES;
    for (const uint8_t *at = first;; at += CHUNK_FRAME_BYTES + (size_t)number_at(at)) {
        const bool is_data = end - at >= 8 && memcmp(at + 4, "IDAT", 4) == 0;
        stream->end = at;
        if (stream->next_chunk != NULL && !is_data)
            return !indexed || raster->palette_size > 0 ||
                   refuse(input, "it has no palette", error);
        if (end - at < CHUNK_FRAME_BYTES || end - at - CHUNK_FRAME_BYTES < number_at(at))
            return refuse(input, "it is cut short", error);
        const uint32_t length = number_at(at);
        const uint8_t *const type = at + 4, *const data = at + 8;
        if (libdeflate_crc32(0, type, 4 + (size_t)length) != number_at(data + length))
            return refuse(input, "a chunk has a wrong CRC", error);
        if (memcmp(type, "iCCP", 4) == 0 && !read_profile(raster, data, length, error))
            return false;
        const bool is_ancillary = (type[0] & 0x20) != 0;
        if (!(memcmp(type, "PLTE", 4) == 0   ? !indexed || read_palette(raster, data, length)
              : memcmp(type, "tRNS", 4) == 0 ? read_transparency(raster, indexed, data, length)
                                             : is_data || is_ancillary || at == first))
            return refuse(input, "a chunk is invalid or out of place", error);
        stream->next_chunk = is_data && stream->next_chunk == NULL ? at : stream->next_chunk;
    }
}

/* Gives the inflater more input once it has none. Returns false at the end of the stream. */
static bool feed(struct png_stream *stream)
{
    struct inflate_state *const inflater = &stream->inflater;
    while (inflater->avail_in == 0 && (stream->unfed > 0 || stream->next_chunk < stream->end)) {
        if (stream->unfed == 0) {
            stream->unfed = number_at(stream->next_chunk);
            inflater->next_in = (uint8_t *)stream->next_chunk + 8;
            stream->next_chunk += CHUNK_FRAME_BYTES + (size_t)stream->unfed;
        }
        inflater->avail_in = MIN(stream->unfed, FEED_BYTES);
        stream->unfed -= inflater->avail_in;
    }
    return inflater->avail_in > 0;
}

/* Takes a big-endian number from before or after the deflate data. It is -1 if that is cut short.
 */
static int64_t take_number(struct png_stream *stream, int bytes)
{
    struct inflate_state *const inflater = &stream->inflater;
    int64_t number = 0;
    for (int bit = inflater->read_in_length % 8; bytes > 0; bytes--, bit += 8) {
        const bool is_buffered = bit < inflater->read_in_length;
        if (!is_buffered && !feed(stream))
            return -1;
        number =
            number << 8 | (uint8_t)(is_buffered ? inflater->read_in >> bit : *inflater->next_in++);
        inflater->avail_in -= !is_buffered;
    }
    return number;
}

/* Inflates `length` bytes into `line`. A length of 0 checks that the stream ends here. */
static bool inflate_bytes(const struct raster *raster, struct png_stream *stream, uint8_t *line,
                          uint32_t length, struct error *error)
{
    struct inflate_state *const inflater = &stream->inflater;
    inflater->next_out = line;
    inflater->avail_out = MAX(length, 1);
    while (inflater->avail_out > 0 && inflater->block_state != ISAL_BLOCK_FINISH) {
        const bool is_fed = feed(stream);
        if (!cancel_check(raster->resources->cancel, error))
            return false;
        if (isal_inflate(inflater) != ISAL_DECOMP_OK)
            return refuse(raster->input, "its pixels cannot be decoded", error);
        if (!is_fed)
            break;
    }
    if (length > 0)
        return inflater->avail_out == 0 || refuse(raster->input, "its pixels are cut short", error);
    return inflater->avail_out > 0 || refuse(raster->input, "it has more data than pixels", error);
}

/* How many of a pass's rows lie above row `y` of the image. */
static uint32_t rows_above(const struct png_pass *pass, uint32_t y)
{
    return pass->columns > 0 ? (y + pass->grid.y_step - 1 - pass->grid.top) / pass->grid.y_step : 0;
}

/* Starts each pass after the first where the one before it ends. */
static bool find_passes(const struct raster *raster, struct png *png, struct error *error)
{
    for (uint32_t i = 0; i < png->pass_count; i++) {
        struct png_pass *const pass = &png->passes[i];
        const struct png_grid grid = png->pass_count > 1 ? ADAM7[i] : (struct png_grid){0, 0, 1, 1};
        pass->grid = grid;
        pass->columns = (raster->width + grid.x_step - 1 - grid.left) / grid.x_step;
        pass->row_bytes = DIVIDE_UP(pass->columns * raster->samples_per_pixel * png->depth, 8);
        for (size_t k = 0; k < 2; k++)
            pass->lines[k] =
                memset(png->line - (2 * i + k + 1) * strip_stride(raster), 0, strip_stride(raster));
        if (i > 0)
            pass->stream = pass[-1].stream;
        for (uint32_t y = 0; i > 0 && y < rows_above(pass - 1, raster->height); y++) {
            if (!inflate_bytes(raster, &pass->stream, png->line, 1 + pass[-1].row_bytes, error))
                return false;
            png->adler = libdeflate_adler32(png->adler, png->line, 1 + pass[-1].row_bytes);
        }
    }
    return true;
}

static bool open_png(struct raster *raster, struct error *error)
{
    /* For each colour type, its samples and the sum of the depths that it allows. */
    static const uint8_t samples[] = {1, 0, 3, 1, 2, 0, 4}, depths[] = {31, 0, 24, 15, 24, 0, 24};
    const uint8_t *const fields = (const uint8_t *)raster->input->text.bytes + SIGNATURE_BYTES + 16;
    const uint32_t depth = fields[0], colour = fields[1], interlace = fields[4];
    if (colour > COLOUR_RGBA || (depth & depths[colour]) == 0 || (depth & (depth - 1)) != 0 ||
        fields[2] != 0 || fields[3] != 0 || interlace > 1)
        return refuse(raster->input, "its IHDR chunk is invalid", error);
    raster->samples_per_pixel = samples[colour];
    raster->sample_bytes = DIVIDE_UP(depth, 8);
    raster->big_endian = true;
    raster->full_scale = colour == COLOUR_PALETTE ? UINT8_MAX : (1 << depth) - 1;
    raster->has_alpha = colour >= COLOUR_GREY_ALPHA;

    const uint32_t passes = interlace ? COUNT_OF(ADAM7) : 1;
    const size_t bytes =
        sizeof(struct png) + passes * (sizeof(struct png_pass) + 2 * strip_stride(raster));
    struct png *const png = raster->state =
        arena_alloc(raster->resources->arena, bytes + strip_stride(raster), 1, error);
    if (png == NULL)
        return false;
    *png = (struct png){depth, passes, 1, 0, (uint8_t *)png + bytes};
    struct png_stream *const stream = &png->passes[0].stream;
    isal_inflate_init(&stream->inflater);
    stream->next_chunk = NULL;
    stream->unfed = 0;
    if (!read_chunks(raster, colour == COLOUR_PALETTE, stream, error))
        return false;
    if ((uint64_t)raster->width * raster->height * samples[colour] * depth / 8 >
        (uint64_t)(stream->end - stream->next_chunk) * MAX_DEFLATE_RATIO)
        return refuse(raster->input, "it is too short for the size that it declares", error);
    const int64_t header = take_number(stream, 2);
    if (header % 31 != 0 || (header & 0x8f20) != 0x0800) /* deflate, with no dictionary */
        return refuse(raster->input, "its pixels cannot be decoded", error);
    return find_passes(raster, png, error);
}

/* The strip gets the filtered rows of each pass in turn. */
static bool read_strip(const struct raster *raster, uint32_t top, uint32_t count, uint8_t *strip,
                       struct error *error)
{
    struct png *const png = raster->state;
    for (struct png_pass *pass = png->passes; pass < png->passes + png->pass_count; pass++) {
        const uint32_t length = rows_above(pass, count) * (1 + pass->row_bytes);
        if (length > 0 && !inflate_bytes(raster, &pass->stream, strip, length, error))
            return false;
        strip += rows_above(pass, raster->strip_rows) * (1 + pass->row_bytes);
    }
    struct png_stream *const last = &png->passes[png->pass_count - 1].stream;
    if (top + count < raster->height)
        return true;
    if (!inflate_bytes(raster, last, strip, 0, error))
        return false;
    png->stored_adler = take_number(last, 4);
    return true;
}

static bool finish_row(struct raster *raster, const uint8_t *strip, struct error *error)
{
    struct png *const png = raster->state;
    const size_t size = raster_pixel_bytes(raster);
    const uint32_t y = raster->rows_read % raster->strip_rows;
    for (const struct png_pass *pass = png->passes; pass < png->passes + png->pass_count; pass++) {
        const struct png_grid grid = pass->grid;
        const uint8_t *const filtered = strip + rows_above(pass, y) * (1 + pass->row_bytes);
        const uint32_t parity = rows_above(pass, raster->rows_read) % 2;
        uint8_t *const line = pass->lines[parity];
        strip += rows_above(pass, raster->strip_rows) * (1 + pass->row_bytes);
        if (pass->columns == 0 || y % grid.y_step != grid.top)
            continue;
        if (pass == &png->passes[png->pass_count - 1])
            png->adler = libdeflate_adler32(png->adler, filtered, 1 + pass->row_bytes);
        if (!unfilter_row(filtered, line, pass->lines[1 - parity], pass->row_bytes, size))
            return refuse(raster->input, "a row's filter cannot be decoded", error);
        uint8_t *const pixels = grid.x_step == 1 ? raster->row : png->line;
        if (png->depth < 8)
            unpack_samples(line, png->depth, pass->columns, pixels);
        else
            memcpy(pixels, line, pass->row_bytes);
        for (size_t k = 0; k < size && grid.x_step > 1; k++)
            for (size_t i = 0, count = pass->columns; i < count; i++)
                raster->row[(grid.left + i * grid.x_step) * size + k] = pixels[i * size + k];
    }
    return raster->rows_read + 1 < raster->height || png->adler == png->stored_adler ||
           refuse(raster->input, "its pixels have a wrong checksum", error);
}

const struct raster_decoder png_decoder = {read_header, open_png, read_strip, finish_row};
