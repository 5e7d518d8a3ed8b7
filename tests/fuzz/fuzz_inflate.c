/* What zlib inflates, we inflate to the same bytes. The input is a deflate stream, which gets its
 * header and checksum here. Its last byte sets the size of the pieces that are read. */
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#include "checks.h"
#include "radial/png.h"
#include "source/raster/inflate.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static uint8_t expected[1 << 19];
    z_stream zlib = {.next_in = (Bytef *)data,
                     .avail_in = (uInt)size,
                     .next_out = expected,
                     .avail_out = sizeof expected};
    REQUIRE(inflateInit2(&zlib, -MAX_WBITS) == Z_OK);
    const bool whole = inflate(&zlib, Z_FINISH) == Z_STREAM_END;
    inflateEnd(&zlib);

    const size_t used = whole ? zlib.total_in : size, total = zlib.total_out;
    uint8_t *const stream = calloc(2 + used + 4 + INFLATE_PADDING, 1);
    memcpy(stream, (uint8_t[]){0x78, 0x01}, 2);
    memcpy(stream + 2, data, used);
    put_big_endian(stream + 2 + used, (uint32_t)adler32(1, expected, (uInt)total));

    const size_t piece = 1 + (size > 0 ? (size_t)data[size - 1] * data[size - 1] : 0);
    const struct cancel_token cancel = {0};
    struct arena arena = {0};
    struct error error;
    struct inflater *const inflater =
        inflater_new(stream, 2 + used + 4, piece, &(struct resources){&arena, &cancel}, &error);
    for (size_t at = 0; at < total; at += piece) {
        const size_t length = MIN(piece, total - at);
        const uint8_t *const bytes = inflater_read(inflater, length);
        /* We may see a fault sooner than zlib does. */
        REQUIRE(bytes != NULL ? memcmp(bytes, expected + at, length) == 0 : !whole);
        if (bytes == NULL)
            break;
    }
    /* A code with gaps in it is a fault to zlib, and to us only where one is used. */
    REQUIRE(inflater_ends(inflater) || !whole);
    REQUIRE(!whole || inflater_read(inflater, 1) == NULL);
    arena_clear(&arena);
    free(stream);
    return 0;
}
