/* The first half of the CPU's deflate: finds LZ77 matches, or only runs, in filtered rows. */
#ifndef SERVER_CPU_DEFLATE_MATCHES_H
#define SERVER_CPU_DEFLATE_MATCHES_H

#include "radial/deflate.h"
#include "radial/store.h"

enum {
    CODER_MAX_BYTES = BLOCK_BYTES,
    HASH_BITS = 13,
};

/* The bytes from `start` to `end` repeat those `distance` back. There may be more than MAX_MATCH of
 * them. A list is in order, and ends with an entry whose `start` and `end` are the data's size. */
struct match {
    uint32_t start, end, distance;
};

struct match_finder {
    /* The low 16 bits of the latest position with each hash. */
    uint16_t by_short_hash[1 << HASH_BITS], by_long_hash[1 << HASH_BITS];
    /* At their densest, runs of 4 bytes alternate with matches of 8. */
    struct match matches[CODER_MAX_BYTES / 6 + 3];
};

/* 1 to CODER_MAX_BYTES bytes, and the distances at which they are likely to repeat. */
struct filtered_rows {
    const uint8_t *data;
    uint32_t bytes;
    uint32_t run_distance, pixel_bytes; /* from 1 to 8 */
    uint32_t stride;                    /* more than `pixel_bytes` */
};

/* Both return a list within `finder`, which depends on `given` alone. */

/* Only runs, at a fraction of a nanosecond a byte. */
const struct match *find_runs(const struct filtered_rows *given, struct match_finder *finder);

/* Runs and matches at any distance, at some tens of nanoseconds a match. */
const struct match *find_matches(const struct filtered_rows *given, struct match_finder *finder);

#endif
