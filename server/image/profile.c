#include "image/profile.h"

#include <libdeflate.h>
#include <stdlib.h>
#include <string.h>

/* The profile is cut into APP2 segments, each with its number and their count. */
bool jpeg_write_profile(const struct job *job, struct file *file, struct error *error)
{
    enum { HEAD_BYTES = 18, PART_BYTES = UINT16_MAX - (HEAD_BYTES - 2) };
    const uint32_t count = DIVIDE_UP(job->profile_bytes, PART_BYTES);
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t bytes = MIN(job->profile_bytes - i * PART_BYTES, PART_BYTES);
        const uint32_t length = bytes + HEAD_BYTES - 2;
        uint8_t head[HEAD_BYTES] = {
            0xff,          0xe2, (uint8_t)(length >> 8), (uint8_t)length, [16] = (uint8_t)(i + 1),
            (uint8_t)count};
        memcpy(head + 4, "ICC_PROFILE", sizeof "ICC_PROFILE");
        if (!file_write(file, head, sizeof head, error) ||
            !file_write(file, job->profile + (size_t)i * PART_BYTES, bytes, error))
            return false;
    }
    return true;
}

uint8_t *png_profile_new(const struct job *job, size_t *bytes)
{
    static const char name_and_method[] = "ICC profile\0";
    struct libdeflate_compressor *const compressor = libdeflate_alloc_compressor(1);
    const size_t room = profile_bound(job);
    uint8_t *const data = compressor != NULL ? malloc(sizeof name_and_method + room) : NULL;
    if (data != NULL) {
        uint8_t *const stream = mempcpy(data, name_and_method, sizeof name_and_method);
        *bytes =
            sizeof name_and_method +
            libdeflate_zlib_compress(compressor, job->profile, job->profile_bytes, stream, room);
    }
    libdeflate_free_compressor(compressor);
    return data;
}
