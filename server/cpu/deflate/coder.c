#include "cpu/deflate/coder.h"

#include <string.h>
#ifdef __x86_64__
#include <immintrin.h>
#endif

#include "base/simd.h"
#include "cpu/deflate/code_table.h"

/* Deflate's matches are short, so ours are cut into pieces. This is the next piece of one that has
 * `left` bytes to go. The remainder is 0 or long enough. */
HOST_DEVICE uint32_t next_piece(uint32_t left)
{
    return left <= MAX_MATCH ? left : MIN(left - MIN_MATCH, MAX_MATCH);
}

/* Counts the symbols of every `stride`th sample. Returns how many bytes that covers. */
VECTORISED
static size_t count_symbols(const uint8_t *data, size_t bytes, const struct match *match,
                            size_t stride, uint32_t *counts)
{
    enum { SAMPLE_BYTES = 509 };
    size_t covered = 0;
    for (size_t at = 0; at < bytes; at += (stride - 1) * SAMPLE_BYTES) {
        while (match->end <= at)
            match++;
        const size_t first = at = MIN(at, match->start);
        const size_t end = MIN(at + SAMPLE_BYTES, bytes);
        while (at < end) {
            for (const size_t stop = MIN(match->start, end); at < stop; at++)
                counts[data[at]]++;
            if (at == end)
                break;
            for (uint32_t left = match->end - match->start; left > 0; left -= next_piece(left)) {
                counts[length_token(next_piece(left)).symbol]++;
                counts[distance_token(match->distance).symbol]++;
            }
            at = match++->end;
        }
        covered += at - first;
    }
    return covered;
}

#ifdef __x86_64__
enum { WIDE_LITERALS = 32 };

#define AVX512 __attribute__((target("avx512bw,bmi2")))

/* Looks 32 bytes up in a table of 256 words, which is eight vectors. */
AVX512 static inline __m512i look_up(const uint16_t *table, __m512i bytes)
{
    __m512i quarters[4];
    for (size_t i = 0; i < 4; i++)
        quarters[i] = _mm512_permutex2var_epi16(_mm512_loadu_si512(table + 64 * i), bytes,
                                                _mm512_loadu_si512(table + 64 * i + 32));
    const __mmask32 odd = _mm512_test_epi16_mask(bytes, _mm512_set1_epi16(64));
    return _mm512_mask_blend_epi16(_mm512_test_epi16_mask(bytes, _mm512_set1_epi16(128)),
                                   _mm512_mask_blend_epi16(odd, quarters[0], quarters[1]),
                                   _mm512_mask_blend_epi16(odd, quarters[2], quarters[3]));
}

/* Vectors join the codes of each four literals into a word, and two words mostly share a flush.
 * `count` is a multiple of WIDE_LITERALS. */
AVX512 static struct bit_writer put_literals_wide(struct bit_writer writer,
                                                  const struct code_table *table,
                                                  const uint8_t *data, size_t count)
{
    enum { PIECE = 16 * WIDE_LITERALS, MAX_FLUSH_BITS = 56 };
    typedef uint32_t pairs __attribute__((vector_size(64)));
    typedef uint64_t fours __attribute__((vector_size(64), may_alias));
    for (size_t done = 0; done < count; done += PIECE) {
        alignas(64) uint64_t words[PIECE / 4], word_bits[PIECE / 4];
        const size_t piece = MIN(count - done, PIECE);
        for (size_t at = 0; at < piece; at += WIDE_LITERALS) {
            const __m512i bytes =
                _mm512_cvtepu8_epi16(_mm256_loadu_si256((const __m256i *)(data + done + at)));
            const pairs codes = (pairs)look_up(table->codes, bytes),
                        bits = (pairs)look_up(table->wide_bits, bytes);
            const fours pair_codes =
                (fours)((codes & UINT16_MAX) | codes >> 16 << (bits & UINT16_MAX));
            const fours pair_bits = (fours)((bits & UINT16_MAX) + (bits >> 16));
            *(fours *)&words[at / 4] =
                (pair_codes & UINT32_MAX) | pair_codes >> 32 << (pair_bits & UINT32_MAX);
            *(fours *)&word_bits[at / 4] = (pair_bits & UINT32_MAX) + (pair_bits >> 32);
        }
        for (size_t i = 0; i < piece / 4; i += 2) {
            bits_add(&writer, words[i], (uint32_t)word_bits[i]);
            if (word_bits[i] + word_bits[i + 1] > MAX_FLUSH_BITS)
                bits_flush(&writer);
            bits_add(&writer, words[i + 1], (uint32_t)word_bits[i + 1]);
            bits_flush(&writer);
        }
    }
    return writer;
}
#endif

HOST_DEVICE void put_literals(struct bit_writer *writer, const struct code_table *table,
                              const uint8_t *data, size_t count)
{
    const uint16_t *const codes = table->codes;
    const uint8_t *const bits = table->bits;
    size_t i = 0;
#ifdef __x86_64__
    if (count >= WIDE_LITERALS && __builtin_cpu_supports("avx512bw"))
        *writer = put_literals_wide(*writer, table, data, i = count - count % WIDE_LITERALS);
#endif
    for (; i + 4 <= count; i += 4) {
        /* In pairs, so that fewer shifts wait for one another. */
        const uint8_t a = data[i], b = data[i + 1], c = data[i + 2], d = data[i + 3];
        const uint64_t first = codes[a] | (uint64_t)codes[b] << bits[a];
        const uint64_t second = codes[c] | (uint64_t)codes[d] << bits[c];
        const uint32_t first_bits = (uint32_t)bits[a] + bits[b];
        bits_add(writer, first | second << first_bits, first_bits + bits[c] + bits[d]);
        bits_flush(writer);
    }
    for (; i < count; i++)
        bits_add(writer, codes[data[i]], bits[data[i]]);
    bits_flush(writer);
}

VECTORISED
static uint8_t *put_block(const uint8_t *data, size_t bytes, const struct match *match,
                          const struct code_table *table, uint8_t *out)
{
    struct bit_writer lengths[MAX_MATCH + 1];
    for (uint32_t length = MIN_MATCH; length <= MAX_MATCH; length++) {
        lengths[length] = (struct bit_writer){0};
        bits_add_token(&lengths[length], table, length_token(length));
    }

    struct bit_writer writer = code_table_put_header(table, out);
    for (uint32_t at = 0;; at = match++->end) {
        put_literals(&writer, table, data + at, match->start - at);
        if (match->start == bytes)
            break;
        struct bit_writer distance = {0};
        bits_add_token(&distance, table, distance_token(match->distance));
        for (uint32_t left = match->end - match->start; left > 0; left -= next_piece(left)) {
            const struct bit_writer *const length = &lengths[next_piece(left)];
            bits_add(&writer, length->word | distance.word << length->count,
                     length->count + distance.count);
            bits_flush(&writer);
        }
    }

    bits_add_token(&writer, table, (struct deflate_token){END_OF_BLOCK});
    bits_add(&writer, 0, 3);
    bits_add(&writer, 0, -writer.count % 8);
    bits_add(&writer, EMPTY_STORED_LENGTHS, 32);
    bits_flush(&writer);
    return writer.next;
}

static size_t put_stored(const uint8_t *data, size_t bytes, uint8_t *out)
{
    for (size_t done = 0; done < bytes; done += STORED_MAX_BYTES) {
        const size_t part = MIN(bytes - done, STORED_MAX_BYTES);
        stored_put_head(out, (uint32_t)part);
        out = mempcpy(out + STORED_HEAD_BYTES, data + done, part);
    }
    return stored_bytes(bytes);
}

size_t coder_compress(const uint8_t *data, size_t bytes, const struct match *matches, uint8_t *out)
{
    size_t tokens = bytes;
    for (const struct match *match = matches; match->start < bytes; match++)
        tokens -= match->end - match->start - 1;

    /* Counting costs as much as coding, so where tokens are many, a sample stands for them. Every
     * symbol then needs a code, seen or not. */
    enum { SAMPLE_TOKENS = 8192 };
    const size_t stride = tokens / SAMPLE_TOKENS + 1;
    uint32_t counts[SYMBOLS] = {0};
    const size_t covered = count_symbols(data, bytes, matches, stride, counts);
    for (uint32_t symbol = 0; symbol < SYMBOLS && stride > 1; symbol++)
        counts[symbol] = 4 * counts[symbol] + 1;
    counts[END_OF_BLOCK] = 1;

    struct code_table table;
    code_table_build(&table, counts);

    /* Data that shrinks by under a tenth takes longer to code than to send, even at 1 Gbit/s. */
    size_t sample_bits = 0;
    for (uint32_t symbol = 0; symbol < LITLEN_SYMBOLS; symbol++)
        sample_bits +=
            (size_t)(stride > 1 ? counts[symbol] / 4 : counts[symbol]) * table.bits[symbol];
    if (sample_bits < covered * 8 * 9 / 10) {
        const size_t size = (size_t)(put_block(data, bytes, matches, &table, out) - out);
        if (size < stored_bytes(bytes))
            return size;
    }
    return put_stored(data, bytes, out);
}
