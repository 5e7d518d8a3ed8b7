#include "cpu/coder.h"

#include <string.h>
#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include "base/simd.h"
#include "cpu/code_table.h"

/* Bit i says whether a[i] equals b[i]. */
HOST_DEVICE uint64_t equal_bits(const uint8_t *a, const uint8_t *b, size_t count)
{
    uint64_t bits = 0;
#ifdef __SSE2__
    if (count == 64) {
        for (int i = 0; i < 64; i += 16) {
            const __m128i equal = _mm_cmpeq_epi8(_mm_loadu_si128((const __m128i *)(a + i)),
                                                 _mm_loadu_si128((const __m128i *)(b + i)));
            bits |= (uint64_t)_mm_movemask_epi8(equal) << i;
        }
        return bits;
    }
#endif
    for (size_t i = 0; i < count; i++)
        bits |= (uint64_t)(a[i] == b[i]) << i;
    return bits;
}

/* Bit i says whether byte `distance + i` repeats byte i. A word of zeros follows. */
HOST_DEVICE size_t mark_repeats(const uint8_t *data, size_t bytes, uint32_t distance,
                                uint64_t *repeats)
{
    const size_t count = bytes - MIN(bytes, distance);
    for (size_t word = 0; word < count / 64; word++)
        repeats[word] = equal_bits(data + 64 * word, data + 64 * word + distance, 64);
    const size_t done = count / 64 * 64;
    repeats[count / 64] = equal_bits(data + done, data + done + distance, count - done);
    repeats[count / 64 + 1] = 0;
    return count / 64 + 1;
}

/* Lists the runs, and then one of no length at the end of the data. Returns how many come before
 * that one. Whole words of bits are worked on at once, so only a run's two ends cost a step. */
VECTORISED
static size_t find_runs(const uint8_t *data, size_t bytes, uint32_t distance,
                        struct coder_scratch *scratch)
{
    const uint64_t *const repeats = scratch->repeats;
    const size_t words = mark_repeats(data, bytes, distance, scratch->repeats);
    uint32_t *edge = scratch->edges;
    uint64_t starts_before = 0;
    for (size_t word = 0; word < words; word++) {
        /* The bits from which CODER_MIN_RUN or more in a row are set. */
        uint64_t starts = repeats[word];
        for (int i = 1; i < CODER_MIN_RUN; i++)
            starts &= repeats[word] >> i | repeats[word + 1] << (64 - i);
        uint64_t changes = starts ^ (starts << 1 | starts_before >> 63);
        starts_before = starts;
        for (; changes != 0; changes &= changes - 1)
            *edge++ = (uint32_t)(64 * word + distance) + (uint32_t)__builtin_ctzll(changes);
    }
    const size_t count = (size_t)(edge - scratch->edges) / 2;
    edge[0] = (uint32_t)bytes;
    return count;
}

HOST_DEVICE uint32_t run_start(const uint32_t *edges, size_t run)
{
    return edges[2 * run];
}

HOST_DEVICE uint32_t run_end(const uint32_t *edges, size_t run)
{
    return edges[2 * run + 1] + CODER_MIN_RUN - 1;
}

/* The next match for a run that has `left` bytes to go. The remainder is 0 or long enough. */
HOST_DEVICE uint32_t next_match(uint32_t left)
{
    return left <= MAX_MATCH ? left : MIN(left - MIN_MATCH, MAX_MATCH);
}

/* Counts the symbols of every `stride`th sample. Returns how many bytes that covers. */
static size_t count_symbols(const uint8_t *data, const uint32_t *edges, size_t runs, size_t stride,
                            uint32_t *counts)
{
    enum { SAMPLE_BYTES = 509 };
    size_t covered = 0;
    size_t run = 0;
    const size_t bytes = run_start(edges, runs);
    for (size_t at = 0; at < bytes; at += (stride - 1) * SAMPLE_BYTES) {
        const size_t first = at;
        const size_t end = MIN(at + SAMPLE_BYTES, bytes);
        while (run < runs && run_end(edges, run) <= at)
            run++;
        while (at < end) {
            for (const size_t stop = MIN(run_start(edges, run), end); at < stop; at++)
                counts[data[at]]++;
            if (at == end)
                break;
            for (uint32_t left = run_end(edges, run) - run_start(edges, run); left > 0;) {
                counts[length_token(next_match(left)).symbol]++;
                left -= next_match(left);
            }
            at = run_end(edges, run++);
        }
        covered += at - first;
    }
    return covered;
}

HOST_DEVICE void put_literals(struct bit_writer *writer, const struct code_table *table,
                              const uint8_t *data, size_t count)
{
    const uint16_t *const codes = table->codes;
    const uint8_t *const bits = table->bits;
    size_t i = 0;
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
static uint8_t *put_block(const uint8_t *data, const uint32_t *edges, size_t runs,
                          uint32_t distance, const struct code_table *table, uint8_t *out)
{
    /* Each match is the same after its length, so its bits can be looked up whole. */
    struct bit_writer matches[MAX_MATCH + 1];
    for (uint32_t length = MIN_MATCH; length <= MAX_MATCH; length++) {
        matches[length] = (struct bit_writer){0};
        bits_add_token(&matches[length], table, length_token(length));
        bits_add_token(&matches[length], table, distance_token(distance));
    }

    struct bit_writer writer = code_table_put_header(table, out);
    uint32_t at = 0;
    for (size_t run = 0; run < runs; run++) {
        put_literals(&writer, table, data + at, run_start(edges, run) - at);
        at = run_end(edges, run);
        for (uint32_t left = at - run_start(edges, run); left > 0; left -= next_match(left)) {
            bits_add(&writer, matches[next_match(left)].word, matches[next_match(left)].count);
            bits_flush(&writer);
        }
    }
    put_literals(&writer, table, data + at, run_start(edges, runs) - at);

    bits_add_token(&writer, table, (struct token){END_OF_BLOCK});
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

size_t coder_compress(const uint8_t *data, size_t bytes, uint32_t distance,
                      struct coder_scratch *scratch, uint8_t *out)
{
    const uint32_t *const edges = scratch->edges;
    const size_t runs = find_runs(data, bytes, distance, scratch);
    size_t tokens = bytes;
    for (size_t run = 0; run < runs; run++)
        tokens -= run_end(edges, run) - run_start(edges, run) - 1;

    /* Counting costs as much as coding, so where tokens are many, a sample stands for them. Every
     * symbol then needs a code, seen or not. */
    enum { SAMPLE_TOKENS = 8192 };
    const size_t stride = tokens / SAMPLE_TOKENS + 1;
    uint32_t counts[SYMBOLS] = {0};
    const size_t covered = count_symbols(data, edges, runs, stride, counts);
    for (uint32_t symbol = 0; symbol < LITLEN_SYMBOLS && stride > 1; symbol++)
        counts[symbol] = 4 * counts[symbol] + 1;
    counts[END_OF_BLOCK] = 1;
    counts[distance_token(distance).symbol] = 1;

    struct code_table table;
    code_table_build(&table, counts);

    /* Data that would shrink by under a tenth takes longer to code than to send, even at 1 Gbit/s.
     */
    size_t sample_bits = 0;
    for (uint32_t symbol = 0; symbol < LITLEN_SYMBOLS; symbol++)
        sample_bits +=
            (size_t)(stride > 1 ? counts[symbol] / 4 : counts[symbol]) * table.bits[symbol];
    if (sample_bits < covered * 8 * 9 / 10) {
        const size_t size = (size_t)(put_block(data, edges, runs, distance, &table, out) - out);
        if (size < stored_bytes(bytes))
            return size;
    }
    return put_stored(data, bytes, out);
}
