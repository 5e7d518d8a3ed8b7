/* Whatever the CPU's coder is given, zlib gets it back. The first three bytes choose the finder,
 * its distances, and how the rest is stretched, so that short inputs reach long runs, far matches
 * and sampled codes. */
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#include "checks.h"
#include "cpu/deflate/coder.h"

static size_t stretch(const uint8_t *data, size_t size, uint8_t how, uint8_t *out)
{
    size_t bytes = 0;
    for (int copy = 0; copy <= how >> 4; copy++) {
        for (size_t i = 0; i < size; i++) {
            const size_t wanted = data[i] % 8 == 7 ? 1 + (size_t)data[i] * (how & 7) : 1;
            const size_t count = MIN(wanted, CODER_MAX_BYTES - bytes);
            memset(out + bytes, data[i] + (how & 8 ? copy : 0), count);
            bytes += count;
        }
    }
    return bytes;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static struct match_finder finder;
    static uint8_t stretched[CODER_MAX_BYTES], coded[CODER_OUT_BYTES], decoded[CODER_MAX_BYTES + 1];
    if (size < 4)
        return 0;
    const size_t bytes = stretch(data + 3, size - 3, data[1], stretched);
    REQUIRE(bytes > 0);
    uint8_t *const exact = memcpy(malloc(bytes), stretched, bytes); /* so that overreads show */
    const uint32_t pixel_bytes = 1 + data[0] % 8;
    const struct filtered_rows rows = {exact, (uint32_t)bytes, data[0] & 8 ? 1 : pixel_bytes,
                                       pixel_bytes, pixel_bytes + 1 + (uint32_t)data[2] * data[2]};
    const struct match *const matches = (data[0] & 48 ? find_matches : find_runs)(&rows, &finder);
    const size_t coded_bytes = coder_compress(exact, bytes, matches, coded);
    free(exact);
    REQUIRE(coded_bytes <= stored_bytes(bytes));

    z_stream stream = {coded, (uInt)coded_bytes, .next_out = decoded, .avail_out = sizeof decoded};
    REQUIRE(inflateInit2(&stream, -15) == Z_OK);
    REQUIRE(inflate(&stream, Z_SYNC_FLUSH) == Z_OK);
    REQUIRE(stream.avail_in == 0 && stream.total_out == bytes);
    REQUIRE(stream.data_type == 128); /* between blocks, on a byte, and not after the last */
    REQUIRE(memcmp(decoded, stretched, bytes) == 0);
    inflateEnd(&stream);
    return 0;
}
