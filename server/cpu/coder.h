/* The CPU's fast deflate: literals and runs, under a code of their own for each band. */
#ifndef SERVER_CPU_CODER_H
#define SERVER_CPU_CODER_H

#include "radial/deflate.h"
#include "radial/store.h"

enum {
    CODER_MAX_BYTES = BLOCK_BYTES,
    CODER_MIN_RUN = 6, /* shorter ones save little, and interrupt the loop over literals */
    /* What the output buffer must hold, since codes come from samples and may not suit the rest. */
    CODER_OUT_BYTES = CODER_MAX_BYTES / 8 * MAX_CODE_BITS + MAX_HEADER_BYTES + 64,
};

struct coder_scratch {
    uint64_t repeats[CODER_MAX_BYTES / 64 + 2];
    uint32_t edges[2 * (CODER_MAX_BYTES / (CODER_MIN_RUN + 1) + 2)]; /* two for each run */
};

/* Codes 1 to CODER_MAX_BYTES bytes as deflate blocks that end on a byte, and none of which is the
 * last of its stream. Runs repeat the bytes `distance` back, from 1 to 8. Returns the size, which
 * is at most stored_bytes(). */
size_t coder_compress(const uint8_t *data, size_t bytes, uint32_t distance,
                      struct coder_scratch *scratch, uint8_t *out);

#endif
