/* A dynamic block's codes, and the writing of bits. */
#ifndef SERVER_CPU_DEFLATE_CODE_TABLE_H
#define SERVER_CPU_DEFLATE_CODE_TABLE_H

#include <stdalign.h>
#include <string.h>

#include "radial/deflate.h"

struct code_table {
    alignas(64) uint16_t codes[SYMBOLS]; /* reversed, ready to be written */
    uint8_t bits[SYMBOLS];
    alignas(64)
        uint16_t wide_bits[END_OF_BLOCK]; /* those of the literals again, for vectors of words */
};

/* Holds up to 63 bits. A flush leaves at most 7, and writes 8 bytes whatever it holds. */
struct bit_writer {
    uint64_t word;
    uint32_t count;
    uint8_t *next;
};

HOST_DEVICE void bits_add(struct bit_writer *writer, uint64_t bits, uint32_t count)
{
    writer->word |= bits << writer->count;
    writer->count += count;
}

HOST_DEVICE void bits_add_token(struct bit_writer *writer, const struct code_table *table,
                                struct deflate_token token)
{
    bits_add(writer, table->codes[token.symbol], table->bits[token.symbol]);
    bits_add(writer, token.extra, token.extra_bits);
}

HOST_DEVICE void bits_flush(struct bit_writer *writer)
{
    memcpy(writer->next, &writer->word, sizeof writer->word);
    writer->next += writer->count / 8;
    writer->word >>= writer->count & 56;
    writer->count %= 8;
}

void code_table_build(struct code_table *table, const uint32_t counts[SYMBOLS]);

/* Starts a block at `out`, and returns the flushed writer that goes on with it. */
struct bit_writer code_table_put_header(const struct code_table *table, uint8_t *out);

#endif
