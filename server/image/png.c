#include "image/png.h"

#include <libdeflate.h>
#include <stdlib.h>
#include <string.h>

#include "image/profile.h"
#include "image/unit.h"

/* `head` runs from the length to the data. */
static bool write_framed(const uint8_t *head, size_t head_bytes, const uint8_t *data, size_t bytes,
                         struct file *file, struct error *error)
{
    uint32_t crc = libdeflate_crc32(0, head + CHUNK_LENGTH_BYTES, head_bytes - CHUNK_LENGTH_BYTES);
    crc = libdeflate_crc32(crc, data, bytes);
    uint8_t tail[CHUNK_CRC_BYTES];
    put_big_endian(tail, crc);
    return file_write(file, head, head_bytes, error) && file_write(file, data, bytes, error) &&
           file_write(file, tail, sizeof tail, error);
}

static bool write_chunk(const char type[4], const uint8_t *data, size_t bytes, struct file *file,
                        struct error *error)
{
    uint8_t head[8];
    put_big_endian(head, (uint32_t)bytes);
    memcpy(head + CHUNK_LENGTH_BYTES, type, 4);
    return write_framed(head, sizeof head, data, bytes, file, error);
}

bool png_write_data(struct chunk_run *run, const uint8_t *data, size_t bytes, struct file *file,
                    struct error *error)
{
    uint8_t head[CHUNK_MAX_FRAME_BYTES];
    chunk_put_head(run, 0, (uint32_t)bytes, head);
    run->sequence += run->numbered;
    return write_framed(head, chunk_head_bytes(run), data, bytes, file, error);
}

static bool write_profile(const struct job *job, struct file *file, struct error *error)
{
    size_t bytes;
    uint8_t *const data = png_profile_new(job, &bytes);
    const bool written =
        data != NULL ? write_chunk("iCCP", data, bytes, file, error) : fail_out_of_memory(error);
    free(data);
    return written;
}

bool png_write_metadata(const struct job *job, struct file *file, struct error *error)
{
    if (job->profile_bytes > 0 && !write_profile(job, file, error))
        return false;
    if (job->unit == UNIT_NONE)
        return true;
    uint8_t resolution[9] = {[8] = 1}; /* the unit is the metre */
    put_big_endian(resolution, png_pixels_per_metre(job->unit, job->x.pitch));
    put_big_endian(resolution + 4, png_pixels_per_metre(job->unit, job->y.pitch));
    return write_chunk("pHYs", resolution, sizeof resolution, file, error);
}

static bool write_header(const struct job *job, struct file *file, struct error *error)
{
    static const uint8_t signature[] = {0x89, 'P', 'N', 'G', '\r', '\n', 0x1a, '\n'};
    static const uint8_t colour_types[] = {[1] = 0, [3] = 2, [4] = 6};
    uint8_t header[13] = {[8] = (uint8_t)job->shading.depth, colour_types[job->shading.channels]};
    put_big_endian(header, job->x.count);
    put_big_endian(header + 4, job->y.count);

    uint8_t endless_animation[8] = {0};
    put_big_endian(endless_animation, job->frames);
    return file_write(file, signature, sizeof signature, error) &&
           write_chunk("IHDR", header, sizeof header, file, error) &&
           png_write_metadata(job, file, error) &&
           (job->frames == 1 ||
            write_chunk("acTL", endless_animation, sizeof endless_animation, file, error));
}

/* Each frame covers the canvas and replaces the last one, alpha included. */
static bool write_frame_control(const struct job *job, struct chunk_run *run, struct file *file,
                                struct error *error)
{
    uint8_t control[26] = {0};
    put_big_endian(control, run->sequence++);
    put_big_endian(control + 4, job->x.count);
    put_big_endian(control + 8, job->y.count);
    put_big_endian(control + 20, 1 << 16 | job->fps); /* the delay, as a fraction */
    return write_chunk("fcTL", control, sizeof control, file, error);
}

bool png_write(struct frames *frames, png_frame_coder *code_frame, struct file *file,
               struct error *error)
{
    const struct job *const job = frames->job;
    if (!write_header(job, file, error))
        return false;

    struct chunk_run run = {0};
    for (uint32_t frame = 0; frame < job->frames; frame++) {
        run.numbered = frame > 0;
        frames_seek(frames, frame);
        if ((job->frames > 1 && !write_frame_control(job, &run, file, error)) ||
            !code_frame(frames, &run, file, error))
            return false;
    }
    return write_chunk("IEND", (const uint8_t *)"", 0, file, error);
}

/* The zlib header and trailer get chunks of their own, so the back end's chunks are all alike. */
bool png_code_fast(struct frames *frames, struct chunk_run *run, struct file *file,
                   struct error *error)
{
    static const uint8_t zlib_head[] = {0x78, 0x01};
    run->adler = ADLER_START;
    if (!png_write_data(run, zlib_head, sizeof zlib_head, file, error) ||
        !frames_encode(frames, run, file, error))
        return false;

    uint8_t last_block_and_adler[6] = {0x03, 0x00};
    put_big_endian(last_block_and_adler + 2, run->adler);
    return png_write_data(run, last_block_and_adler, sizeof last_block_and_adler, file, error);
}

size_t png_raw_bytes(const struct job *job)
{
    return frame_bytes(job) + job->y.count;
}

struct footprint png_footprint(const struct job *job)
{
    const size_t framing = 128;
    const size_t store =
        framing + profile_bound(job) + job->frames * (framing + encode_bound(png_raw_bytes(job)));
    const size_t spans = job->frames * (4 + MIN(png_raw_bytes(job) / 4096, 256)) + store / 32768;
    return (struct footprint){store, span_list_bytes(spans) + profile_bound(job)};
}

static bool write_fast_png(struct frames *frames, struct file *file, struct error *error)
{
    return png_write(frames, png_code_fast, file, error);
}

const struct writer fast_png_writer = {write_fast_png, png_footprint, .passes = 1, .byte_cost = 1,
                                       .interruptible = true};
