/* JPEG through libjpeg-turbo, on every core. A restart marker resets all that one block passes to
 * the next. So each strip of rows is compressed as a file of its own, and their scans are joined
 * with those markers under one header: the bytes that one thread would write. */
#include <pthread.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <jerror.h>
#include <jpeglib.h>

#include "base/thread_pool.h"
#include "image/profile.h"
#include "image/writer.h"

enum {
    MCU_ROWS = 16, /* the most; a strip has a multiple of this */
    STRIP_BYTES = 256 << 10,
    PIECE_BYTES = 32 << 10,
    /* As in stb_image_write: up to this quality, chroma has half the resolution each way. */
    MAX_SUBSAMPLED_QUALITY = 90,
};

/* Some of a strip's output, in the file's store. */
struct scan_piece {
    uint32_t strip;
    size_t place, bytes;
};

struct jpeg_encoding {
    const struct job *job;
    const struct cancel_token *cancel;
    struct image_view pixels;

    pthread_mutex_t lock; /* for the rest */
    struct store *store;
    struct scan_piece *pieces;
    size_t piece_count;
    struct error *error;
};

/* libjpeg's state for one strip. Its errors, and ours in its callbacks, leave by longjmp(). */
struct compressor {
    struct jpeg_compress_struct jpeg;
    struct jpeg_error_mgr errors;
    struct jpeg_destination_mgr output;
    jmp_buf on_error;
    struct jpeg_encoding *encoding;
    uint32_t strip;
    size_t skipped; /* at the start of the buffer: the strip's own header */
    uint8_t buffer[PIECE_BYTES];
};

/* Grey rows have room to be padded to whole blocks. */
static size_t row_stride(const struct job *job)
{
    const size_t width = job->x.count;
    return job->shading.channels == 1 ? ROUND_UP(width, DCTSIZE) : width * job->shading.channels;
}

static uint32_t strip_rows(const struct job *job)
{
    return (uint32_t)MAX(STRIP_BYTES / (MCU_ROWS * row_stride(job)), 1) * MCU_ROWS;
}

static uint32_t strip_count(const struct job *job)
{
    return DIVIDE_UP(job->y.count, strip_rows(job));
}

/* Noise at quality 100 takes under 2 bytes a sample. */
static size_t file_bound(const struct job *job)
{
    return 1024 + profile_bound(job) +
           (size_t)3 * ROUND_UP(job->x.count, 16) * ROUND_UP(job->y.count, MCU_ROWS) *
               job->shading.channels;
}

/* The header, the two ends of each strip, and as many full pieces as the store can take. */
static size_t piece_bound(const struct job *job)
{
    return 1 + 2 * (size_t)strip_count(job) + (file_bound(job) + BLOCK_BYTES) / PIECE_BYTES;
}

static void leave_on_error(j_common_ptr jpeg)
{
    struct compressor *const compressor = jpeg->client_data;
    struct jpeg_encoding *const encoding = compressor->encoding;
    char message[JMSG_LENGTH_MAX];
    jpeg->err->format_message(jpeg, message);
    pthread_mutex_lock(&encoding->lock);
    if (jpeg->err->msg_code == JERR_OUT_OF_MEMORY)
        fail_out_of_memory(encoding->error);
    else
        fail(encoding->error, ERROR_INTERNAL, "libjpeg failed: %s.", message);
    pthread_mutex_unlock(&encoding->lock);
    longjmp(compressor->on_error, 1);
}

static void rewind_buffer(j_compress_ptr jpeg)
{
    struct compressor *const compressor = jpeg->client_data;
    compressor->output.next_output_byte = compressor->buffer;
    compressor->output.free_in_buffer = PIECE_BYTES;
}

static void store_piece(struct compressor *compressor, size_t end)
{
    struct jpeg_encoding *const encoding = compressor->encoding;
    const size_t bytes = end - compressor->skipped;
    struct scan_piece piece = {compressor->strip, .bytes = bytes};
    pthread_mutex_lock(&encoding->lock);
    const bool grown = store_grow(encoding->store, bytes, &piece.place, encoding->error);
    if (grown)
        encoding->pieces[encoding->piece_count++] = piece;
    pthread_mutex_unlock(&encoding->lock);
    if (!grown)
        longjmp(compressor->on_error, 1);
    store_copy(encoding->store, piece.place, compressor->buffer + compressor->skipped, bytes);
    compressor->skipped = 0;
    rewind_buffer(&compressor->jpeg);
}

static boolean store_full_buffer(j_compress_ptr jpeg)
{
    store_piece(jpeg->client_data, PIECE_BYTES);
    return TRUE;
}

static void store_rest_of_buffer(j_compress_ptr jpeg)
{
    if (jpeg->dest->free_in_buffer < PIECE_BYTES)
        store_piece(jpeg->client_data, PIECE_BYTES - jpeg->dest->free_in_buffer);
}

static void start_file(struct compressor *compressor, uint32_t rows, bool raw)
{
    const struct job *const job = compressor->encoding->job;
    struct jpeg_compress_struct *const jpeg = &compressor->jpeg;
    const bool grey = job->shading.channels == 1;
    jpeg->image_width = job->x.count;
    jpeg->image_height = rows;
    jpeg->input_components = (int)job->shading.channels;
    jpeg->in_color_space = grey ? JCS_GRAYSCALE : JCS_RGB;
    jpeg_set_defaults(jpeg);
    jpeg_set_quality(jpeg, (int)job->quality, TRUE);

    const int sampling = !grey && job->quality <= MAX_SUBSAMPLED_QUALITY ? 2 : 1;
    jpeg->comp_info[0].h_samp_factor = jpeg->comp_info[0].v_samp_factor = sampling;
    if (strip_count(job) > 1)
        jpeg->restart_in_rows = (int)strip_rows(job) / (DCTSIZE * sampling);
    jpeg->raw_data_in = raw;
    jpeg_start_compress(jpeg, TRUE);
}

/* The first strip stores the whole file's header. Every strip's own is as long, and is left out. */
static void write_header(struct compressor *compressor)
{
    struct jpeg_compress_struct *const jpeg = &compressor->jpeg;
    start_file(compressor, compressor->encoding->job->y.count, false);
    jpeg_write_scanlines(jpeg, NULL, 0); /* the first call ends the header */
    const size_t bytes = PIECE_BYTES - compressor->output.free_in_buffer;
    if (compressor->strip == 0)
        store_piece(compressor, bytes);
    compressor->skipped = bytes;
    jpeg_abort_compress(jpeg);
}

/* A row of blocks as raw data, which spares grey a conversion that libjpeg does byte by byte. The
 * edges are repeated to fill the blocks, as libjpeg would have done. */
static void write_grey_blocks(struct compressor *compressor, uint32_t top)
{
    const struct jpeg_encoding *const encoding = compressor->encoding;
    const uint32_t width = encoding->job->x.count, height = encoding->job->y.count;
    JSAMPROW rows[DCTSIZE];
    for (uint32_t i = 0; i < DCTSIZE; i++) {
        rows[i] = view_row(&encoding->pixels, MIN(top + i, height - 1));
        memset(rows[i] + width, rows[i][width - 1], encoding->pixels.stride - width);
    }
    jpeg_write_raw_data(&compressor->jpeg, &(JSAMPARRAY){rows}, DCTSIZE);
}

static void compress_rows(struct compressor *compressor)
{
    const struct jpeg_encoding *const encoding = compressor->encoding;
    const struct job *const job = encoding->job;
    struct jpeg_compress_struct *const jpeg = &compressor->jpeg;
    const bool grey = job->shading.channels == 1;
    const uint32_t top = compressor->strip * strip_rows(job);
    start_file(compressor, MIN(strip_rows(job), job->y.count - top), grey);
    while (jpeg->next_scanline < jpeg->image_height) {
        const uint32_t y = top + jpeg->next_scanline;
        if (grey)
            write_grey_blocks(compressor, y);
        else
            jpeg_write_scanlines(jpeg, &(JSAMPROW){view_row(&encoding->pixels, y)}, 1);
    }
    jpeg_finish_compress(jpeg);
}

static bool try_compress(struct compressor *compressor)
{
    if (setjmp(compressor->on_error) != 0)
        return false;
    jpeg_create_compress(&compressor->jpeg);
    compressor->jpeg.dest = &compressor->output;
    write_header(compressor);
    compress_rows(compressor);
    return true;
}

static bool compress_strip(void *context, uint32_t strip, void *scratch)
{
    (void)scratch;
    struct compressor compressor = {
        .jpeg.client_data = &compressor,
        .output = {NULL, 0, rewind_buffer, store_full_buffer, store_rest_of_buffer},
        .encoding = context,
        .strip = strip,
    };
    compressor.jpeg.err = jpeg_std_error(&compressor.errors);
    compressor.errors.error_exit = leave_on_error;
    const bool compressed = !is_cancelled(compressor.encoding->cancel) && try_compress(&compressor);
    jpeg_destroy_compress(&compressor.jpeg);
    return compressed;
}

static int compare_pieces(const void *one, const void *other)
{
    const struct scan_piece *const a = one;
    const struct scan_piece *const b = other;
    if (a->strip != b->strip)
        return a->strip < b->strip ? -1 : 1;
    return (a->place > b->place) - (a->place < b->place);
}

/* Each strip ends with the marker for the end of an image, which all but the last exchange for the
 * next restart marker. */
static bool join_pieces(const struct jpeg_encoding *encoding, struct file *file,
                        struct error *error)
{
    qsort(encoding->pieces, encoding->piece_count, sizeof *encoding->pieces, compare_pieces);
    for (size_t i = 0; i < encoding->piece_count; i++) {
        const struct scan_piece *const piece = &encoding->pieces[i];
        const uint8_t restart = JPEG_RST0 + piece->strip % 8;
        if (i + 1 < encoding->piece_count && piece[1].strip != piece->strip)
            store_copy(&file->store, piece->place + piece->bytes - 1, &restart, 1);
        const size_t head = i == 0 ? JPEG_THROUGH_JFIF_BYTES : 0;
        if ((head > 0 && !(file_add_stored(file, piece->place, head, error) &&
                           jpeg_write_profile(encoding->job, file, error))) ||
            !file_add_stored(file, piece->place + head, piece->bytes - head, error))
            return false;
    }
    return true;
}

static bool compress_frame(const struct frames *frames, const struct image_view *pixels,
                           struct file *file, struct error *error)
{
    const struct job *const job = frames->job;
    const struct pass *const pass = &frames->pass;
    struct jpeg_encoding encoding = {
        job, pass->cancel, *pixels, PTHREAD_MUTEX_INITIALIZER, &file->store, .error = error};
    encoding.pieces = malloc(piece_bound(job) * sizeof *encoding.pieces);
    if (encoding.pieces == NULL)
        return fail_out_of_memory(error);
    const bool compressed =
        thread_pool_run(pass->threads, compress_strip, &encoding, strip_count(job), NULL);
    const bool written =
        cancel_check(pass->cancel, error) && compressed && join_pieces(&encoding, file, error);
    free(encoding.pieces);
    return written;
}

/* The pixels are in blocks of the pool, which a GPU copies to at the speed of the bus. */
static bool write_jpeg(struct frames *frames, struct file *file, struct error *error)
{
    const uint32_t rows = frames->job->y.count;
    const size_t stride = row_stride(frames->job);
    struct store store;
    struct image_view pixels;
    const bool written = store_open(&store, frames->pass.pool, view_bound(rows, stride), error) &&
                         store_grow_view(&store, rows, stride, &pixels, error) &&
                         frames_draw(frames, &pixels, error) &&
                         compress_frame(frames, &pixels, file, error);
    store_close(&store);
    return written;
}

/* Beside the pixels, libjpeg has its tables and a row of MCUs for each strip that is under way. */
static struct footprint jpeg_footprint(const struct job *job)
{
    const size_t row_bytes = row_stride(job);
    const size_t pixels = ROUND_UP(view_bound(job->y.count, row_bytes), BLOCK_BYTES);
    const size_t libjpeg = strip_count(job) * ((32 << 10) + (MCU_ROWS + 2) * (row_bytes + 192));
    const size_t lists =
        piece_bound(job) * sizeof(struct scan_piece) + span_list_bytes(2 * piece_bound(job));
    return (struct footprint){file_bound(job), pixels + libjpeg + lists};
}

const struct writer jpeg_writer = {write_jpeg,
                                   jpeg_footprint,
                                   .passes = 1,
                                   .byte_cost = 2,
                                   .interruptible = true,
                                   .max_bytes = INT32_FORMAT_MAX_BYTES,
                                   .max_side = JPEG_MAX_DIMENSION};
