#include "cpu/deflate/code_table.h"

#include "base/simd.h"
#include "radial/huffman.h"

/* Canonical codes: shorter ones first, and those of one length in the order of their symbols. */
VECTORISED
static void build_code(const uint32_t *counts, uint32_t symbols, uint32_t max_bits, uint8_t *bits,
                       uint16_t *codes)
{
    huffman_lengths(counts, symbols, max_bits, bits);

    uint32_t of_length[MAX_CODE_BITS + 1] = {0};
    for (uint32_t s = 0; s < symbols; s++)
        of_length[bits[s]]++;
    uint32_t next[MAX_CODE_BITS + 1] = {0};
    for (uint32_t length = 2; length <= max_bits; length++)
        next[length] = 2 * (next[length - 1] + of_length[length - 1]);
    for (uint32_t s = 0; s < symbols; s++)
        codes[s] = (uint16_t)reverse_code(next[bits[s]]++, bits[s]);
}

void code_table_build(struct code_table *table, const uint32_t counts[SYMBOLS])
{
    build_code(counts, LITLEN_SYMBOLS, MAX_CODE_BITS, table->bits, table->codes);
    build_code(counts + FIRST_DISTANCE, DISTANCE_SYMBOLS, MAX_CODE_BITS,
               table->bits + FIRST_DISTANCE, table->codes + FIRST_DISTANCE);
    for (size_t literal = 0; literal < COUNT_OF(table->wide_bits); literal++)
        table->wide_bits[literal] = table->bits[literal];
}

struct bit_writer code_table_put_header(const struct code_table *table, uint8_t *out)
{
    struct deflate_token tokens[SYMBOLS];
    uint32_t token_count = 0;
    uint32_t counts[HEADER_SYMBOLS] = {0};
    for (uint32_t s = 0; s < SYMBOLS;) {
        uint32_t run = 1;
        while (s + run < SYMBOLS && table->bits[s + run] == table->bits[s])
            run++;
        for (uint32_t left = run; left > 0; token_count++) {
            tokens[token_count] = header_token(table->bits[s], left < run, &left);
            counts[tokens[token_count].symbol]++;
        }
        s += run;
    }
    struct code_table header;
    build_code(counts, HEADER_SYMBOLS, MAX_HEADER_CODE_BITS, header.bits, header.codes);

    struct bit_writer writer = {DYNAMIC_HEAD, DYNAMIC_HEAD_BITS, out};
    for (uint32_t i = 0; i < HEADER_SYMBOLS; i++) {
        bits_add(&writer, header.bits[header_symbol_at(i)], 3);
        bits_flush(&writer);
    }
    for (uint32_t i = 0; i < token_count; i++) {
        bits_add_token(&writer, &header, tokens[i]);
        bits_flush(&writer);
    }
    return writer;
}
