/* The second half of the CPU's deflate: codes literals and matches with a dynamic Huffman code. */
#ifndef SERVER_CPU_DEFLATE_CODER_H
#define SERVER_CPU_DEFLATE_CODER_H

#include "cpu/deflate/matches.h"

/* What the output buffer must hold, since codes come from samples and may not suit the rest. */
enum { CODER_OUT_BYTES = CODER_MAX_BYTES / 8 * MAX_CODE_BITS + MAX_HEADER_BYTES + 64 };

/* Codes 1 to CODER_MAX_BYTES bytes, with the matches that were found in them, as deflate blocks
 * that end on a byte, and none of which is the last of its stream. Returns the size, which is at
 * most stored_bytes(). */
size_t coder_compress(const uint8_t *data, size_t bytes, const struct match *matches, uint8_t *out);

#endif
