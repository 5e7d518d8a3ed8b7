/* TGA, colour BMP and `encoder=stb`, through stb_image_write. */
#include <libdeflate.h>
#include <setjmp.h>
#include <stdalign.h>
#include <stdlib.h>
#include <string.h>
#include <sys/queue.h>

#include "image/png.h"
#include "image/profile.h"

/* stb asserts when a buffer cannot grow, and has no way to report a failed write or to be stopped.
 * So our callbacks leave by longjmp(), and what it had allocated is freed from a list. */
struct stb_block {
    alignas(max_align_t) LIST_ENTRY(stb_block) link;
};

struct stb_run {
    jmp_buf on_error;
    LIST_HEAD(, stb_block) allocations;
    const struct job *job;
    const uint8_t *pixels;
    int width, height, channels; /* format_check_size() has made sure that ints hold the sizes */
    const struct cancel_token *cancel;
    struct file *file;
    struct error *error;
    size_t buffered;
    uint8_t buffer[4096]; /* stb writes as little as a byte at a time */
};

/* stb's allocator takes no context. */
static _Thread_local struct stb_run *current; /* NOLINT(*-non-const-global-variables) */

static void tracked_free(void *memory)
{
    if (memory == NULL)
        return;
    struct stb_block *const allocation = (struct stb_block *)memory - 1;
    LIST_REMOVE(allocation, link);
    free(allocation);
}

static void *tracked_realloc(void *memory, size_t bytes)
{
    struct stb_block *const old = memory != NULL ? (struct stb_block *)memory - 1 : NULL;
    if (old != NULL)
        LIST_REMOVE(old, link);
    struct stb_block *const grown = realloc(old, sizeof *grown + bytes);
    if (grown == NULL) {
        free(old);
        fail_out_of_memory(current->error);
        longjmp(current->on_error, 1);
    }
    LIST_INSERT_HEAD(&current->allocations, grown, link);
    return grown + 1;
}

static void jump_if_cancelled(struct stb_run *run)
{
    if (!cancel_check(run->cancel, run->error))
        longjmp(run->on_error, 1);
}

/* Its PNG writer gives no output until the end, but moves memory for each row that it filters and
 * every few positions that it hashes. */
#define STBIW_MEMMOVE(to, from, bytes) (jump_if_cancelled(current), memmove(to, from, bytes))
#define STBIW_CRC32(data, bytes)       libdeflate_crc32(0, data, (size_t)(bytes))
#define STBIW_MALLOC(bytes)            tracked_realloc(NULL, bytes)
#define STBIW_REALLOC(memory, bytes)   tracked_realloc(memory, bytes)
#define STBIW_FREE(memory)             tracked_free(memory)
#define STB_IMAGE_WRITE_STATIC
#define STB_IMAGE_WRITE_IMPLEMENTATION
#include <stb/stb_image_write.h>

static void write_or_jump(struct stb_run *run, const void *data, size_t bytes)
{
    if (!file_write(run->file, data, bytes, run->error))
        longjmp(run->on_error, 1);
}

static void flush(struct stb_run *run)
{
    jump_if_cancelled(run);
    write_or_jump(run, run->buffer, run->buffered);
    run->buffered = 0;
}

static void take_output(void *context, void *data, int size)
{
    struct stb_run *const run = context;
    const size_t bytes = (size_t)size;
    if (run->buffered + bytes > sizeof run->buffer)
        flush(run);
    if (bytes > sizeof run->buffer) {
        write_or_jump(run, data, bytes);
        return;
    }
    memcpy(run->buffer + run->buffered, data, bytes);
    run->buffered += bytes;
}

/* stb gives a PNG in one piece, and has no way to add a chunk. */
static void take_png(void *context, void *data, int size)
{
    enum { THROUGH_IHDR_BYTES = 33 };
    struct stb_run *const run = context;
    write_or_jump(run, data, THROUGH_IHDR_BYTES);
    if (!png_write_metadata(run->job, run->file, run->error))
        longjmp(run->on_error, 1);
    write_or_jump(run, (uint8_t *)data + THROUGH_IHDR_BYTES, (size_t)size - THROUGH_IHDR_BYTES);
}

/* One of stb's writers. Returns 0 on failure. */
typedef int stb_call(struct stb_run *run);

static bool try_stb(struct stb_run *run, stb_call *call)
{
    if (setjmp(run->on_error) != 0)
        return false;
    if (!call(run))
        return fail(run->error, ERROR_INTERNAL, "stb_image_write refused the image.");
    flush(run);
    return true;
}

static bool write_with_stb(stb_call *call, struct frames *frames, struct file *file,
                           struct error *error)
{
    uint8_t *const pixels = frames_draw_whole(frames, 0, error);
    if (pixels == NULL)
        return false;

    const struct job *const job = frames->job;
    struct stb_run run = {.job = job,
                          .pixels = pixels,
                          .width = (int)job->x.count,
                          .height = (int)job->y.count,
                          .channels = (int)job->shading.channels,
                          .cancel = frames->pass.cancel,
                          .file = file,
                          .error = error};
    current = &run;
    const bool written = try_stb(&run, call);
    current = NULL;
    for (struct stb_block *left = LIST_FIRST(&run.allocations), *next; left; left = next) {
        next = LIST_NEXT(left, link);
        free(left);
    }
    free(pixels);
    return written;
}

static int call_png(struct stb_run *run)
{
    return stbi_write_png_to_func(take_png, run, run->width, run->height, run->channels,
                                  run->pixels, 0);
}

static bool write_png(struct frames *frames, struct file *file, struct error *error)
{
    return write_with_stb(call_png, frames, file, error);
}

/* The first piece of a JPEG runs past its JFIF segment. */
static void take_jpeg(void *context, void *data, int size)
{
    struct stb_run *const run = context;
    const int head = run->file->bytes == 0 ? JPEG_THROUGH_JFIF_BYTES : 0;
    if (head > 0) {
        jump_if_cancelled(run);
        write_or_jump(run, data, (size_t)head);
        if (!jpeg_write_profile(run->job, run->file, run->error))
            longjmp(run->on_error, 1);
    }
    take_output(run, (uint8_t *)data + head, size - head);
}

static int call_jpeg(struct stb_run *run)
{
    return stbi_write_jpg_to_func(take_jpeg, run, run->width, run->height, run->channels,
                                  run->pixels, (int)run->job->quality);
}

static bool write_jpeg(struct frames *frames, struct file *file, struct error *error)
{
    return write_with_stb(call_jpeg, frames, file, error);
}

static int call_tga(struct stb_run *run)
{
    return stbi_write_tga_to_func(take_output, run, run->width, run->height, run->channels,
                                  run->pixels);
}

static bool write_tga(struct frames *frames, struct file *file, struct error *error)
{
    return write_with_stb(call_tga, frames, file, error);
}

static int call_bmp(struct stb_run *run)
{
    return stbi_write_bmp_to_func(take_output, run, run->width, run->height, run->channels,
                                  run->pixels);
}

static bool write_bmp(struct frames *frames, struct file *file, struct error *error)
{
    return write_with_stb(call_bmp, frames, file, error);
}

/* For a file of at most `file_bytes`, which is made from the whole frame. */
static struct footprint footprint_of(const struct job *job, size_t file_bytes, size_t scratch_bytes)
{
    file_bytes += profile_bound(job);
    return (struct footprint){file_bytes, frame_bytes(job) + scratch_bytes +
                                              span_list_bytes(file_bytes / BLOCK_BYTES)};
}

/* stb's deflate spends up to 9 bits on a byte. Its scratch is the filtered rows or the finished
 * PNG, the compressed stream in a buffer that doubles, and the hash chains. */
static struct footprint stb_png_footprint(const struct job *job)
{
    const size_t file_bytes = png_raw_bytes(job) / 8 * 9 + 1024;
    const size_t hash_bytes = MIN((size_t)4 << 20, 64 * frame_bytes(job)) + ((size_t)256 << 10);
    return footprint_of(job, file_bytes, 3 * file_bytes + hash_bytes);
}

/* Noise at quality 100 takes under 2 bytes a sample; twice that leaves room to spare. */
static struct footprint stb_jpeg_footprint(const struct job *job)
{
    const size_t pixels = (size_t)ROUND_UP(job->x.count, 16) * ROUND_UP(job->y.count, 16);
    return footprint_of(job, 4 * pixels * job->shading.channels + 4096, 0);
}

/* A TGA packet adds a byte to as few as one, and a BMP pads its rows. */
static struct footprint tga_or_bmp_footprint(const struct job *job)
{
    return footprint_of(job, 2 * frame_bytes(job) + (size_t)4 * job->y.count + 1024, 0);
}

#define STB_TRAITS .passes = 1, .byte_cost = 60, .interruptible = true

/* stb doubles the buffer of a PNG as it grows, so that has half of the others' limit. */
const struct writer stb_png_writer = {write_png, stb_png_footprint, STB_TRAITS,
                                      .max_bytes = INT32_FORMAT_MAX_BYTES / 2};
const struct writer stb_jpeg_writer = {write_jpeg, stb_jpeg_footprint, STB_TRAITS,
                                       .max_bytes = INT32_FORMAT_MAX_BYTES};
const struct writer tga_writer = {write_tga, tga_or_bmp_footprint, STB_TRAITS,
                                  .max_bytes = INT32_FORMAT_MAX_BYTES};
const struct writer colour_bmp_writer = {write_bmp, tga_or_bmp_footprint, STB_TRAITS,
                                         .max_bytes = INT32_FORMAT_MAX_BYTES};
