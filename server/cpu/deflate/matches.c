#include "cpu/deflate/matches.h"

#include <string.h>
#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include "base/simd.h"

/* Bit i says whether `here[i]` repeats the byte `distance` back. `count` is 16, 32 or 64. */
HOST_DEVICE uint64_t repeat_bits(const uint8_t *here, uint32_t distance, int count)
{
    const uint8_t *const there = here - distance;
    uint64_t bits = 0;
#ifdef __SSE2__
    for (int i = 0; i < count; i += 16) {
        const __m128i equal = _mm_cmpeq_epi8(_mm_loadu_si128((const __m128i *)(here + i)),
                                             _mm_loadu_si128((const __m128i *)(there + i)));
        bits |= (uint64_t)(uint32_t)_mm_movemask_epi8(equal) << i;
    }
#else
    for (int i = 0; i < count; i++)
        bits |= (uint64_t)(here[i] == there[i]) << i;
#endif
    return bits;
}

/* The same for the 64 bytes from `at`, with zeros for those past the end. */
HOST_DEVICE uint64_t run_bits(const struct filtered_rows *rows, uint32_t at)
{
    if (at + 64 <= rows->bytes)
        return repeat_bits(rows->data + at, rows->run_distance, 64);
    uint64_t bits = 0;
    for (uint32_t i = at; i < rows->bytes; i++)
        bits |= (uint64_t)(rows->data[i] == rows->data[i - rows->run_distance]) << (i - at);
    return bits;
}

/* Whole words of bits are worked on at once, so only a run's two ends cost a step. */
VECTORISED
const struct match *find_runs(const struct filtered_rows *given, struct match_finder *finder)
{
    enum { MIN_RUN = 6 }; /* shorter ones save little, and interrupt the loop over literals */
    const struct filtered_rows rows = *given; /* a copy, which no store can change */
    struct match *match = finder->matches;
    uint64_t next = run_bits(&rows, rows.run_distance);
    uint64_t in_run = 0;
    for (uint32_t at = rows.run_distance; at < rows.bytes; at += 64) {
        const uint64_t repeats = next;
        next = run_bits(&rows, at + 64);
        /* The bits from which MIN_RUN or more in a row are set. */
        uint64_t starts = repeats;
        for (int i = 1; i < MIN_RUN; i++)
            starts &= repeats >> i | next << (64 - i);
        for (uint64_t edges = starts ^ (starts << 1 | in_run); edges != 0; edges &= edges - 1) {
            /* Without a branch: an edge that ends a run also starts one that the next replaces. */
            const uint32_t edge = at + (uint32_t)__builtin_ctzll(edges);
            match->end = edge + MIN_RUN - 1;
            match->distance = rows.run_distance;
            match += in_run;
            match->start = edge;
            in_run ^= 1;
        }
    }
    match->start = match->end = rows.bytes;
    return finder->matches;
}

/* Candidates are compared over this many bytes, and only the best one further. */
enum { PROBE = 32 };

HOST_DEVICE uint32_t probe_length(const uint8_t *here, uint32_t distance)
{
    return (uint32_t)__builtin_ctzll(~repeat_bits(here, distance, PROBE));
}

/* Where the bytes from `at` stop repeating those `distance` back, or else `limit`. */
HOST_DEVICE uint32_t match_end(const struct filtered_rows *rows, uint32_t at, uint32_t distance,
                               uint32_t limit)
{
    for (; at < limit && at + 64 <= rows->bytes; at += 64) {
        const uint64_t differences = ~repeat_bits(rows->data + at, distance, 64);
        if (differences != 0)
            return MIN(at + (uint32_t)__builtin_ctzll(differences), limit);
    }
    while (at < limit && rows->data[at] == rows->data[at - distance])
        at++;
    return MIN(at, limit);
}

/* How far before `at` a match could start, up to PROBE bytes. */
HOST_DEVICE uint32_t length_before(const uint8_t *data, uint32_t at, uint32_t distance)
{
    if (at < distance + PROBE)
        return 0;
    return (uint32_t)__builtin_clzll(~(repeat_bits(data + at - PROBE, distance, PROBE) << PROBE));
}

HOST_DEVICE uint64_t word_at(const uint8_t *here)
{
    uint64_t word = 0;
    memcpy(&word, here, sizeof word);
    return word;
}

HOST_DEVICE uint32_t hash_word(uint64_t word)
{
    return (uint32_t)(word * 0x9e3779b97f4a7c15U >> (64 - HASH_BITS));
}

/* Hashes PROBE bytes. A smooth picture has so few different words that the latest position of one
 * is seldom the start of a long match. */
HOST_DEVICE uint32_t long_hash(const uint8_t *here)
{
    uint64_t mixed = 0;
    for (int i = 0; i < PROBE; i += 8)
        mixed = (mixed << 13 | mixed >> 51) + word_at(here + i);
    return hash_word(mixed ^ mixed >> 32);
}

/* Enters `at`, and returns the distance to the position that it replaces: from 1 to MAX_DISTANCE,
 * and no more than `at`, since a table starts as zeros. A stale entry is only a bad guess. */
HOST_DEVICE uint32_t exchange(uint16_t *entry, uint32_t at)
{
    const uint32_t distance = (at - *entry - 1) % MAX_DISTANCE + 1;
    *entry = (uint16_t)at;
    return distance;
}

/* Packs a length and a distance so that the longer match compares greater, and then the nearer. */
HOST_DEVICE uint32_t candidate(const uint8_t *here, uint32_t distance)
{
    return probe_length(here, distance) << 16 | (UINT16_MAX - distance);
}

/* The best candidate at `at`, among `found`, the long hash's, and three places in the row above: a
 * contour moves little from row to row. */
HOST_DEVICE uint32_t best_candidate(const struct filtered_rows *rows, uint32_t at, uint32_t found,
                                    struct match_finder *finder)
{
    const uint8_t *const here = rows->data + at;
    const uint32_t by_short = candidate(here, found);
    const uint32_t by_long = candidate(here, exchange(&finder->by_long_hash[long_hash(here)], at));
    uint32_t best = MAX(by_short, by_long);
    if (rows->stride + rows->pixel_bytes <= MIN(at, MAX_DISTANCE)) {
        for (uint32_t i = 0; i < 3; i++) {
            const uint32_t above = candidate(here, rows->stride + (i - 1) * rows->pixel_bytes);
            best = MAX(best, above);
        }
    }
    return best;
}

/* Carries on a match that has passed its probe. A far one is costly to repeat, so it stops at
 * `piece_end`, where a nearer one may be found. */
HOST_DEVICE struct match extended(const struct filtered_rows *rows, uint32_t at, uint32_t distance,
                                  uint32_t piece_end)
{
    const uint32_t limit = distance < rows->stride / 2 ? rows->bytes : piece_end;
    return (struct match){at, match_end(rows, at + PROBE, distance, limit), distance};
}

/* The match to take at `at`, where a word repeats the one `found` back. */
HOST_DEVICE struct match choose_match(const struct filtered_rows *rows, uint32_t at, uint32_t found,
                                      uint32_t repeat_distance, uint32_t piece_end,
                                      struct match_finder *finder)
{
    const uint32_t by_repeat = candidate(rows->data + at, repeat_distance);
    const uint32_t by_search = best_candidate(rows, at, found, finder);
    const uint32_t best = MAX(by_repeat, by_search);
    const uint32_t distance = UINT16_MAX - (best & UINT16_MAX);
    if (best >> 16 < PROBE)
        return (struct match){at, at + (best >> 16), distance};

    struct match match = extended(rows, at, distance, piece_end);
    if (by_repeat != best && by_repeat >> 16 == PROBE) {
        const struct match repeat = extended(rows, at, repeat_distance, piece_end);
        match = repeat.end > match.end ? repeat : match;
    }
    /* A lone edge is cheaper as literals, and the run after it as a run. */
    const uint32_t past_edge = at + 2 * rows->run_distance;
    if (probe_length(rows->data + past_edge, rows->run_distance) == PROBE) {
        const uint32_t flat_end = match_end(rows, past_edge, rows->run_distance, rows->bytes);
        if (flat_end >= match.end)
            return (struct match){past_edge, flat_end, rows->run_distance};
    }
    return match;
}

/* Lists a match unless it is too short, without a branch. Returns the next entry. */
HOST_DEVICE struct match *add_match(struct match *entry, uint32_t start, uint32_t end,
                                    uint32_t distance)
{
    enum { SHORTEST = 4 };
    *entry = (struct match){start, end, distance};
    return entry + (end >= start + SHORTEST);
}

/* A greedy parse. The search starts where a run ends, and a match then grows backwards over the
 * run. So the hash tables hold the places where something changes, and no flat areas. */
VECTORISED
const struct match *find_matches(const struct filtered_rows *given, struct match_finder *finder)
{
    enum { MISSES_PER_STEP = 32 };            /* the search speeds up where it finds nothing */
    const struct filtered_rows rows = *given; /* a copy, which no store can change */
    const uint8_t *const data = rows.data;
    const uint32_t run_distance = rows.run_distance;
    const uint32_t last = rows.bytes - MIN(rows.bytes, 2 * PROBE); /* where probes would overrun */
    memset(finder->by_short_hash, 0, sizeof finder->by_short_hash);
    memset(finder->by_long_hash, 0, sizeof finder->by_long_hash);

    struct match *match = finder->matches;
    uint32_t done = run_distance;
    /* The longest recent match is tried again, like LZMA's repeat distance. A grating repeats best
     * at one distance, which a hash table of the latest positions seldom gives. */
    uint32_t repeat_distance = run_distance, repeat_length = 0;
    while (done < last) {
        const uint32_t run_end = done + probe_length(data + done, run_distance);
        if (run_end == done + PROBE) {
            const uint32_t end = match_end(&rows, run_end, run_distance, rows.bytes);
            match = add_match(match, done, end, run_distance);
            done = end;
            continue;
        }

        uint32_t at = run_end, found = 0;
        for (uint32_t misses = 0; at < last; at += 1 + misses++ / MISSES_PER_STEP) {
            found = exchange(&finder->by_short_hash[hash_word(word_at(data + at))], at);
            if (word_at(data + at) == word_at(data + at - found))
                break;
        }
        if (at >= last)
            break;

        const uint32_t piece_end = MIN(at + MAX_MATCH - (run_end - done), rows.bytes);
        const struct match best =
            choose_match(&rows, at, found, repeat_distance, piece_end, finder);
        const uint32_t start =
            MAX(best.start - length_before(data, best.start, best.distance), done);
        match = add_match(match, done, MIN(start, run_end), run_distance);
        match = add_match(match, start, best.end, best.distance);
        done = best.end;

        repeat_length -= repeat_length / 16;
        if (done - start > repeat_length)
            repeat_distance = best.distance, repeat_length = done - start;
        /* What ends this match may start another. */
        if (done < last)
            finder->by_short_hash[hash_word(word_at(data + done - 4))] = (uint16_t)(done - 4);
    }
    match = add_match(match, done, match_end(&rows, done, run_distance, rows.bytes), run_distance);
    match->start = match->end = rows.bytes;
    return finder->matches;
}
