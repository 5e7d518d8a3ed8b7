/* The CPU's deflate coder and the parts that it shares with the GPU's, judged by zlib. */
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <zlib.h>

#include "cpu/deflate/coder.h"
#include "pictures.h"
#include "radial/huffman.h"
#include "radial/png.h"

#include <cmocka.h>

typedef const struct match *finder_function(const struct filtered_rows *, struct match_finder *);

static size_t round_trip_by(finder_function *find, struct filtered_rows rows)
{
    const size_t bytes = rows.bytes;
    uint8_t *const data = memcpy(malloc(bytes), rows.data, bytes); /* so that overreads show */
    rows.data = data;
    struct match_finder *const finder = malloc(sizeof *finder);
    uint8_t *const coded = malloc(CODER_OUT_BYTES);
    uint8_t *const decoded = malloc(bytes + 1);
    const size_t size = coder_compress(data, bytes, find(&rows, finder), coded);
    assert_in_range(size, 1, stored_bytes(bytes));
    coded[size] = 0x03; /* an empty last block */
    coded[size + 1] = 0x00;

    z_stream stream = {coded, (uInt)size + 2, .next_out = decoded, .avail_out = (uInt)bytes + 1};
    assert_int_equal(inflateInit2(&stream, -15), Z_OK);
    assert_int_equal(inflate(&stream, Z_FINISH), Z_STREAM_END);
    assert_int_equal(stream.total_in, size + 2);
    assert_int_equal(stream.total_out, bytes);
    assert_memory_equal(decoded, data, bytes);
    inflateEnd(&stream);
    free(decoded);
    free(coded);
    free(finder);
    free(data);
    return size;
}

/* With either finder. Returns the greater size. */
static size_t round_trip(const uint8_t *data, size_t bytes, uint32_t distance)
{
    const struct filtered_rows rows = {data, (uint32_t)bytes, distance, distance, 100};
    const size_t with_runs = round_trip_by(find_runs, rows);
    const size_t with_matches = round_trip_by(find_matches, rows);
    return MAX(with_runs, with_matches);
}

static void runs_of_every_length_survive_at_every_distance(void **state)
{
    (void)state;
    uint8_t data[800];
    for (uint32_t distance = 1; distance <= 8; distance++) {
        for (size_t bytes = 1; bytes <= sizeof data; bytes += distance) {
            for (size_t i = 0; i < bytes; i++)
                data[i] = (uint8_t)(i % distance * 40);
            round_trip(data, bytes, distance);
        }
    }
}

static void random_mixtures_of_runs_and_skewed_literals_survive(void **state)
{
    (void)state;
    uint8_t *const data = malloc(CODER_MAX_BYTES);
    uint64_t seed = 7;
    for (int round = 0; round < 120; round++) {
        const size_t bytes = round % 20 == 0 ? CODER_MAX_BYTES : 1 + random_below(&seed, 70000);
        const uint32_t breaks_in_256 = 1U << random_below(&seed, 9);
        const uint32_t skew = random_below(&seed, 12);
        for (size_t i = 0; i < bytes; i++) {
            const uint32_t literal = random_below(&seed, 256) >> random_below(&seed, skew + 1);
            data[i] =
                i > 0 && random_below(&seed, 256) >= breaks_in_256 ? data[i - 1] : (uint8_t)literal;
        }
        round_trip(data, bytes, 1 + (uint32_t)round % 3);
    }
    free(data);
}

static void noise_repeats_up_to_the_edge_of_the_window_and_no_further(void **state)
{
    (void)state;
    uint8_t *const data = calloc(CODER_MAX_BYTES, 1);
    uint64_t seed = 13;
    enum { NOISE_BYTES = 1000 };
    const uint32_t periods[] = {NOISE_BYTES, MAX_DISTANCE, MAX_DISTANCE + 1, 2 * MAX_DISTANCE};
    for (size_t i = 0; i < NOISE_BYTES; i++)
        data[i] = (uint8_t)random_below(&seed, 256);
    for (size_t i = 0; i < COUNT_OF(periods); i++) {
        memset(data + NOISE_BYTES, 0, CODER_MAX_BYTES - NOISE_BYTES);
        for (size_t copy = 1; copy < 8; copy++)
            memcpy(data + copy * periods[i], data, NOISE_BYTES);
        const size_t size = round_trip_by(
            find_matches, (struct filtered_rows){data, 8 * periods[i], 1, 1, periods[i]});
        if (periods[i] <= MAX_DISTANCE)
            assert_in_range(size, NOISE_BYTES, 3 * NOISE_BYTES);
        else
            assert_in_range(size, 8 * NOISE_BYTES, 11 * NOISE_BYTES);
    }
    free(data);
}

static void copies_of_every_length_and_distance_survive(void **state)
{
    (void)state;
    uint8_t *const data = malloc(CODER_MAX_BYTES);
    uint64_t seed = 17;
    for (uint32_t round = 0; round < 48; round++) {
        const uint32_t bytes = round % 16 == 0 ? CODER_MAX_BYTES : 1 + random_below(&seed, 70000);
        for (uint32_t at = 0; at < bytes;) {
            data[at++] = (uint8_t)random_below(&seed, 2U << round % 8);
            const uint32_t reach = 2U << random_below(&seed, 16);
            const uint32_t distance = 1 + random_below(&seed, MIN(at, reach));
            for (uint32_t n = random_below(&seed, 8U << round % 7); n > 0 && at < bytes; n--, at++)
                data[at] = data[at - distance];
        }
        round_trip(data, bytes, 1 + round / 6);
    }
    free(data);
}

static void noise_is_stored_and_zeros_shrink_a_thousandfold(void **state)
{
    (void)state;
    uint8_t *const data = calloc(CODER_MAX_BYTES, 1);
    assert_in_range(round_trip(data, CODER_MAX_BYTES, 1), 1, CODER_MAX_BYTES / 950);
    uint64_t seed = 3;
    for (size_t i = 0; i < CODER_MAX_BYTES; i++)
        data[i] = (uint8_t)random_below(&seed, 256);
    assert_int_equal(round_trip(data, CODER_MAX_BYTES, 1), stored_bytes(CODER_MAX_BYTES));
    free(data);
}

/* The bits that Huffman's own algorithm needs: the sum of all its merges. */
static uint64_t optimal_bits(const uint32_t *counts, uint32_t symbols)
{
    uint64_t weights[LITLEN_SYMBOLS];
    uint32_t left = 0;
    for (uint32_t s = 0; s < symbols; s++)
        if (counts[s] != 0)
            weights[left++] = counts[s];
    uint64_t bits = 0;
    for (; left > 1; left--) {
        for (uint32_t end = left - 1; end + 2 >= left && end > 0; end--)
            for (uint32_t i = 0; i < end; i++)
                if (weights[i] < weights[end]) {
                    const uint64_t lighter = weights[i];
                    weights[i] = weights[end];
                    weights[end] = lighter;
                }
        weights[left - 2] += weights[left - 1];
        bits += weights[left - 2];
    }
    return bits;
}

static void codes_are_complete_limited_and_close_to_huffmans(void **state)
{
    (void)state;
    uint64_t seed = 11;
    uint64_t all_ours = 0;
    uint64_t all_optimal = 0;
    for (int round = 0; round < 500; round++) {
        uint32_t counts[LITLEN_SYMBOLS] = {0};
        const uint32_t skew = 1 + random_below(&seed, 18);
        for (uint32_t n = random_below(&seed, 1U << round % 10); n > 0; n--)
            counts[random_below(&seed, LITLEN_SYMBOLS)] =
                1 + random_below(&seed, 1U << random_below(&seed, skew));

        counts[round % 256] += 1;
        counts[END_OF_BLOCK] += 1;

        uint8_t bits[LITLEN_SYMBOLS];
        huffman_lengths(counts, LITLEN_SYMBOLS, MAX_CODE_BITS, bits);
        uint32_t space = 0;
        uint64_t ours = 0;
        for (uint32_t s = 0; s < LITLEN_SYMBOLS; s++) {
            assert_int_equal(bits[s] == 0, counts[s] == 0);
            assert_in_range(bits[s], 0, MAX_CODE_BITS);
            space += bits[s] != 0 ? 1U << (MAX_CODE_BITS - bits[s]) : 0;
            ours += (uint64_t)counts[s] * bits[s];
        }
        assert_int_equal(space, 1U << MAX_CODE_BITS);
        const uint64_t optimal = optimal_bits(counts, LITLEN_SYMBOLS);
        assert_in_range(ours, optimal, optimal + optimal / 8 + 1);
        all_ours += ours;
        all_optimal += optimal;
    }
    assert_in_range(all_ours, all_optimal, all_optimal + all_optimal / 100);
}

static void tokens_and_symbols_agree_on_their_extra_bits(void **state)
{
    (void)state;
    for (uint32_t length = MIN_MATCH; length <= MAX_MATCH; length++)
        assert_int_equal(symbol_extra_bits(length_token(length).symbol),
                         length_token(length).extra_bits);
    for (uint32_t distance = 1; distance <= MAX_DISTANCE; distance++)
        assert_int_equal(symbol_extra_bits(distance_token(distance).symbol),
                         distance_token(distance).extra_bits);
}

static void the_paeth_predictor_is_the_specifications_for_all_bytes(void **state)
{
    (void)state;
    int wrong = 0;
    for (int i = 0; i < 1 << 24; i++) {
        const int a = i & 0xff, b = i >> 8 & 0xff, c = i >> 16;
        const int p = a + b - c;
        const int nearest = abs(p - a) <= abs(p - b) && abs(p - a) <= abs(p - c) ? a
                            : abs(p - b) <= abs(p - c)                           ? b
                                                                                 : c;
        wrong += paeth((uint8_t)a, (uint8_t)b, (uint8_t)c) != nearest;
    }
    assert_int_equal(wrong, 0);
}

static void joined_checksums_are_zlibs(void **state)
{
    (void)state;
    uint64_t seed = 5;
    struct chunk_run run = {.adler = ADLER_START};
    for (int i = 0; i < 1000; i++) {
        const uint32_t adler =
            random_below(&seed, ADLER_MODULUS) << 16 | random_below(&seed, ADLER_MODULUS);
        const uint32_t bytes = random_below(&seed, 1 << 20);
        const uLong expected = adler32_combine(run.adler, adler, bytes);
        chunk_run_advance(&run, adler, bytes);
        assert_int_equal(run.adler, expected);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(runs_of_every_length_survive_at_every_distance),
        cmocka_unit_test(random_mixtures_of_runs_and_skewed_literals_survive),
        cmocka_unit_test(noise_repeats_up_to_the_edge_of_the_window_and_no_further),
        cmocka_unit_test(copies_of_every_length_and_distance_survive),
        cmocka_unit_test(noise_is_stored_and_zeros_shrink_a_thousandfold),
        cmocka_unit_test(codes_are_complete_limited_and_close_to_huffmans),
        cmocka_unit_test(tokens_and_symbols_agree_on_their_extra_bits),
        cmocka_unit_test(the_paeth_predictor_is_the_specifications_for_all_bytes),
        cmocka_unit_test(joined_checksums_are_zlibs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
