/* JPEG, by libjpeg-turbo. It reports a failure by a jump, so each call into it is under a setjmp().
 */
#include <setjmp.h>
#include <stdio.h>

#include <jerror.h>
#include <jpeglib.h>

#include "source/raster/decoder.h"

enum {
    MAX_SCANS = 100,     /* encoders write about ten, and each can cost a pass over the image */
    MAX_STRAY_BYTES = 8, /* which some cameras leave before a marker */
    EXIF_MARKER = JPEG_APP0 + 1,
    ICC_MARKER = JPEG_APP0 + 2,
};

struct jpeg_reader {
    struct jpeg_decompress_struct libjpeg;
    struct jpeg_error_mgr errors;
    struct jpeg_progress_mgr progress;
    jmp_buf escape;
    struct error *error; /* is filled before the jump */
    const struct input *input;
    const struct cancel_token *cancel;

    uint32_t orientation;
    struct text profile_parts[256]; /* by their numbers */
    size_t charged_bytes;
};

static void on_error(j_common_ptr libjpeg)
{
    struct jpeg_reader *const reader = libjpeg->client_data;
    char message[JMSG_LENGTH_MAX];
    libjpeg->err->format_message(libjpeg, message);
    const int code = libjpeg->err->msg_code;
    if (code == JERR_OUT_OF_MEMORY)
        fail_out_of_memory(reader->error);
    else if (code == JERR_IMAGE_TOO_BIG)
        fail_too_large_at(reader->error, reader->input, NULL,
                          "a JPEG's side may be at most %ld pixels.", JPEG_MAX_DIMENSION);
    else
        fail_at(reader->error, reader->input, NULL, "the JPEG file is %s (%s). Save it again.",
                code == JERR_BAD_PRECISION || code == JERR_SOF_UNSUPPORTED
                    ? "of a kind that is not read"
                    : "damaged or cut short",
                message);
    longjmp(reader->escape, 1);
}

/* After most warnings libjpeg would make pixels up. */
static void on_message(j_common_ptr libjpeg, int level)
{
    const int code = libjpeg->err->msg_code;
    const bool is_in_header = ((j_decompress_ptr)libjpeg)->input_scan_number == 0;
    if (level < 0 && code != JWRN_JFIF_MAJOR && code != JWRN_NOT_SEQUENTIAL &&
        !(code == JWRN_EXTRANEOUS_DATA &&
          (is_in_header || libjpeg->err->msg_parm.i[0] <= MAX_STRAY_BYTES)))
        on_error(libjpeg);
}

static void on_progress(j_common_ptr libjpeg)
{
    struct jpeg_reader *const reader = libjpeg->client_data;
    if (reader->libjpeg.input_scan_number > MAX_SCANS)
        fail_too_large_at(reader->error, reader->input, NULL,
                          "the JPEG file has over %d scans. Save it again, with fewer.", MAX_SCANS);
    else if (cancel_check(reader->cancel, reader->error))
        return;
    longjmp(reader->escape, 1);
}

static uint32_t exif_number(const uint8_t *bytes, int count, bool big_endian)
{
    uint32_t number = 0;
    for (int i = 0; i < count; i++)
        number = number << 8 | bytes[big_endian ? i : count - 1 - i];
    return number;
}

/* EXIF data is laid out as a TIFF file. Gives 0 if its first directory has no orientation. */
static uint32_t exif_orientation(const uint8_t *exif, size_t length)
{
    enum { ORIENTATION_TAG = 0x112, ENTRY_BYTES = 12 };
    const bool big_endian = length >= 8 && exif[0] == 'M';
    size_t at = length >= 8 ? (size_t)exif_number(exif + 4, 4, big_endian) + 2 : SIZE_MAX;
    uint32_t left = at <= length ? exif_number(exif + at - 2, 2, big_endian) : 0;
    for (; left > 0 && at + ENTRY_BYTES <= length; left--, at += ENTRY_BYTES)
        if (exif_number(exif + at, 2, big_endian) == ORIENTATION_TAG)
            return exif_number(exif + at + 8,
                               exif_number(exif + at + 2, 2, big_endian) == 4 ? 4 : 2, big_endian);
    return 0;
}

/* Reads a marker's data where it lies. libjpeg's own list of them takes quadratic time. */
static boolean on_marker(j_decompress_ptr libjpeg)
{
    struct jpeg_reader *const reader = libjpeg->client_data;
    struct jpeg_source_mgr *const source = libjpeg->src;
    const uint8_t *const bytes = source->next_input_byte;
    const size_t length =
        source->bytes_in_buffer >= 2 ? MAX(exif_number(bytes, 2, true), 2) : SIZE_MAX;
    if (length > source->bytes_in_buffer)
        ERREXIT(libjpeg, JERR_INPUT_EOF);
    if (libjpeg->unread_marker == EXIF_MARKER && length >= 8 && memcmp(bytes + 2, "Exif", 5) == 0 &&
        reader->orientation == 0)
        reader->orientation = exif_orientation(bytes + 8, length - 8);
    if (libjpeg->unread_marker == ICC_MARKER && length >= 16 &&
        memcmp(bytes + 2, "ICC_PROFILE", 12) == 0)
        reader->profile_parts[bytes[14]] = (struct text){(const char *)bytes + 16, length - 16};
    source->skip_input_data(libjpeg, (long)length);
    return TRUE;
}

/* The reader must be zeros but for `input` and `cancel`, and be destroyed whatever the result. */
static bool read_markers(struct jpeg_reader *reader, struct error *error)
{
    struct jpeg_decompress_struct *const libjpeg = &reader->libjpeg;
    libjpeg->client_data = reader;
    libjpeg->err = jpeg_std_error(&reader->errors);
    reader->errors.error_exit = on_error;
    reader->errors.emit_message = on_message;
    reader->error = error;
    if (setjmp(reader->escape) != 0)
        return false;
    jpeg_create_decompress(libjpeg);
    jpeg_mem_src(libjpeg, (const uint8_t *)reader->input->text.bytes, reader->input->text.length);
    jpeg_set_marker_processor(libjpeg, EXIF_MARKER, on_marker);
    jpeg_set_marker_processor(libjpeg, ICC_MARKER, on_marker);
    jpeg_read_header(libjpeg, TRUE);
    return libjpeg->out_color_space == JCS_GRAYSCALE || libjpeg->out_color_space == JCS_RGB ||
           fail_at(
               error, reader->input, NULL,
               "the JPEG file has CMYK or other inks, which are not read. Save it as RGB or grey.");
}

static bool read_header(const struct input *input, struct raster_header *header,
                        struct error *error)
{
    struct jpeg_reader reader = {.input = input};
    const bool is_read = read_markers(&reader, error);
    *header = (struct raster_header){reader.libjpeg.image_width, reader.libjpeg.image_height,
                                     reader.orientation};
    jpeg_destroy_decompress(&reader.libjpeg);
    return is_read;
}

/* Some rows of blocks, or for a file of several scans the coefficients of all of them. */
static size_t libjpeg_memory_bound(struct jpeg_decompress_struct *libjpeg)
{
    size_t bytes = (64 << 10) + (size_t)libjpeg->image_width * libjpeg->num_components * 64;
    for (int i = 0; i < libjpeg->num_components && jpeg_has_multiple_scans(libjpeg); i++)
        bytes += sizeof(JBLOCK) * (libjpeg->comp_info[i].width_in_blocks + 3) *
                 (libjpeg->comp_info[i].height_in_blocks + 3);
    return bytes;
}

static bool open_jpeg(struct raster *raster, struct error *error)
{
    struct jpeg_reader *const reader = raster->state =
        arena_alloc(raster->resources->arena, 1, sizeof *reader, error);
    if (reader == NULL)
        return false;
    *reader = (struct jpeg_reader){
        .progress = {on_progress}, .input = raster->input, .cancel = raster->resources->cancel};
    if (!read_markers(reader, error))
        return false;
    const size_t bytes = libjpeg_memory_bound(&reader->libjpeg);
    if (!arena_charge(raster->resources->arena, (ptrdiff_t)bytes, error))
        return false;
    reader->charged_bytes = bytes;
    reader->libjpeg.progress = &reader->progress;
    raster->samples_per_pixel = (uint32_t)reader->libjpeg.num_components;
    raster->sample_bytes = 1;
    raster->full_scale = UINT8_MAX;
    raster->is_lossy = true;
    for (size_t i = 0; i < COUNT_OF(reader->profile_parts); i++)
        if (!append_to_profile(raster, reader->profile_parts[i], error))
            return false;
    return true;
}

static bool read_strip(const struct raster *raster, uint32_t top, uint32_t count, uint8_t *strip,
                       struct error *error)
{
    struct jpeg_reader *const reader = raster->state;
    struct jpeg_decompress_struct *const libjpeg = &reader->libjpeg;
    reader->error = error;
    if (setjmp(reader->escape) != 0)
        return false;
    if (top == 0)
        jpeg_start_decompress(libjpeg);
    while (libjpeg->output_scanline < top + count)
        jpeg_read_scanlines(
            libjpeg, &(JSAMPROW){strip + (libjpeg->output_scanline - top) * strip_stride(raster)},
            1);
    if (top + count == raster->height)
        jpeg_finish_decompress(libjpeg);
    return true;
}

static void close_jpeg(const struct raster *raster)
{
    struct jpeg_reader *const reader = raster->state;
    jpeg_destroy_decompress(&reader->libjpeg);
    arena_charge(raster->resources->arena, -(ptrdiff_t)reader->charged_bytes, NULL);
}

const struct raster_decoder jpeg_decoder = {read_header, open_jpeg, read_strip,
                                            .close = close_jpeg};
