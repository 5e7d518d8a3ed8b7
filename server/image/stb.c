/* TGA, colour BMP and `encoder=stb`, through stb_image_write. */
#include <libdeflate.h>
#include <setjmp.h>
#include <stdalign.h>
#include <stdlib.h>
#include <string.h>
#include <sys/queue.h>

#include "image/png.h"

/* stb asserts when a buffer cannot grow, and has no way to report a failed write or to be stopped.
 * So our callbacks leave by longjmp(), and what it had allocated is freed from a list. */
struct stb_block {
    alignas(max_align_t) LIST_ENTRY(stb_block) link;
};

struct stb_run {
    jmp_buf on_error;
    LIST_HEAD(, stb_block) allocations;
    const struct job *job;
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
    if (!png_write_resolution(run->job, run->file, run->error))
        longjmp(run->on_error, 1);
    write_or_jump(run, (uint8_t *)data + THROUGH_IHDR_BYTES, (size_t)size - THROUGH_IHDR_BYTES);
}

/* format_check_size() has made sure that stb's ints hold the sizes. Inlined, stb's variables would
 * be in the frame that longjmp() returns to. */
__attribute__((noinline)) static int call_stb(struct stb_run *run, const struct job *job,
                                              const uint8_t *pixels)
{
    const int width = (int)job->x.count;
    const int height = (int)job->y.count;
    const int channels = (int)job->shading.channels;
    switch (job->format) {
    case FORMAT_JPEG:
        return stbi_write_jpg_to_func(take_output, run, width, height, channels, pixels,
                                      (int)job->quality);
    case FORMAT_TGA:
        return stbi_write_tga_to_func(take_output, run, width, height, channels, pixels);
    case FORMAT_BMP:
        return stbi_write_bmp_to_func(take_output, run, width, height, channels, pixels);
    default:
        return stbi_write_png_to_func(take_png, run, width, height, channels, pixels, 0);
    }
}

static bool try_stb(struct stb_run *run, const struct job *job, const uint8_t *pixels)
{
    if (setjmp(run->on_error) != 0)
        return false;
    if (!call_stb(run, job, pixels))
        return fail(run->error, ERROR_INTERNAL, "stb_image_write refused the image.");
    flush(run);
    return true;
}

static bool write_with_stb(struct frames *frames, struct file *file, struct error *error)
{
    uint8_t *const pixels = frames_draw_whole(frames, 0, error);
    if (pixels == NULL)
        return false;

    struct stb_run run = {
        .job = frames->job, .cancel = frames->pass.cancel, .file = file, .error = error};
    current = &run;
    const bool written = try_stb(&run, frames->job, pixels);
    current = NULL;
    for (struct stb_block *left = LIST_FIRST(&run.allocations), *next; left; left = next) {
        next = LIST_NEXT(left, link);
        free(left);
    }
    free(pixels);
    return written;
}

static struct footprint stb_footprint(const struct job *job)
{
    const size_t pixels = frame_bytes(job);
    /* Its deflate spends up to 9 bits on a byte, a TGA packet adds a byte to as few as one, and a
     * BMP pads its rows. */
    size_t store = 2 * pixels + (size_t)4 * job->y.count + 1024;
    size_t heap = pixels;
    if (job->format == FORMAT_JPEG) {
        /* Noise at quality 100 takes under 2 bytes a sample; twice that leaves room to spare. */
        store = (size_t)4 * ROUND_UP(job->x.count, 16) * ROUND_UP(job->y.count, 16) *
                    job->shading.channels +
                4096;
    } else if (job->format == FORMAT_PNG) {
        /* Beside the pixels: the filtered rows or the finished PNG, the compressed stream in a
         * buffer that doubles, and the hash chains. */
        store = (pixels + job->y.count) / 8 * 9 + 1024;
        heap += 3 * store + MIN((size_t)4 << 20, 64 * pixels) + ((size_t)256 << 10);
    }
    return (struct footprint){store, heap + span_list_bytes(store / BLOCK_BYTES)};
}

const struct writer stb_writer = {write_with_stb, stb_footprint, .passes = 1, .byte_cost = 60,
                                  .interruptible = true};
