/* LZ77 parsing. A warp turns its segment into tokens greedily, a window of 32 bytes at a time. Each
 * lane compares the window with the bytes at a distance of its own, and keeps a bit for each byte
 * that is equal. The length of its match from any byte is then a count of leading ones. */
#ifndef CUDA_DEFLATE_MATCH_CUH
#define CUDA_DEFLATE_MATCH_CUH

#include "deflate/period.cuh"
#include "deflate/slice.cuh"

/* Shorter matches cost more than their literals. */
constexpr uint32_t SHORTEST_MATCH = 5;
/* A token starts only in the first WINDOW_STARTS bytes of a window, where a whole match is seen. */
constexpr uint32_t WINDOW = 32, WINDOW_STARTS = WINDOW - SHORTEST_MATCH + 1;

/* A contour moves little from row to row, so each lane tries a place that is so many rows up and
 * pixels to the left. Where there are distances from the hash tables, lanes 16 to 31 try those
 * instead, and where the slice has periods, lanes 12 to 15 try them. */
static __device__ constexpr struct {
    int8_t rows, pixels;
} nearby_places_dev[WARP] = {
    {0, 1},  {0, 2}, {1, 0},  {1, -1}, {1, 1},  {2, 0}, {3, 0},  {4, 0},
    {1, -2}, {1, 2}, {2, -1}, {2, 1},  {3, -1}, {3, 1}, {4, -1}, {4, 1},
    {1, -3}, {1, 3}, {2, -2}, {2, 2},  {3, -2}, {3, 2}, {4, -2}, {4, 2},
    {1, -4}, {1, 4}, {1, -5}, {1, 5},  {1, -6}, {1, 6}, {1, -7}, {1, 7},
};

/* How far back those places reach. */
__device__ inline uint32_t nearby_reach(const band_arguments &band)
{
    return min(4 * band_stride(band) + 8 * band.pixel_bytes, uint32_t{MAX_DISTANCE});
}

/* 0 where this lane's place cannot be used. */
__device__ inline uint32_t nearby_distance(const band_arguments &band)
{
    const auto place = nearby_places_dev[lane_index()];
    const uint32_t distance = place.rows * band_stride(band) + place.pixels * band.pixel_bytes;
    return distance <= MAX_DISTANCE ? distance : 0;
}

/* A length and a distance, packed so that the longer match is the greater, and then the nearer. */
struct packed_match {
    uint32_t word;

    __device__ static packed_match of(uint32_t length, uint32_t distance)
    {
        return {(length << 16) + (0xffff - distance)};
    }

    __device__ uint32_t length() const
    {
        return word >> 16;
    }

    __device__ uint32_t distance() const
    {
        return ~word & 0xffff;
    }

    __device__ packed_match best_of_warp() const
    {
        return {lanes_max(word)};
    }
};

/* WORDS words from the aligned `at`, each XORed with the word `distance` bytes back. */
template <uint32_t WORDS> struct differences {
    word_array<WORDS> all;

    __device__ differences(const slice &slice, uint32_t at, uint32_t distance)
        : all(load_words<WORDS>(slice.data_dev, static_cast<int32_t>(at - distance)))
    {
        const auto here = load_aligned_words<WORDS>(slice.data_dev, static_cast<int32_t>(at));
#pragma unroll
        for (uint32_t i = 0; i < WORDS; i++)
            all.words[i] ^= here.words[i];
    }

    __device__ bool any() const
    {
        uint32_t bits = 0;
#pragma unroll
        for (const uint32_t word : all.words)
            bits |= word;
        return bits != 0;
    }

    /* Returns a bit for each byte that is equal, from the top bit down. Each nonzero byte has its
     * top bit set, and two dot products then gather eight of those into bits 7 to 14. */
    __device__ uint32_t equal_bits() const
    {
        const auto top_bits = [](uint32_t word) {
            return (((word & 0x7f7f7f7f) + 0x7f7f7f7f) | word) & 0x80808080;
        };
        uint32_t unequal = 0;
#pragma unroll
        for (uint32_t i = 0; i < WORDS; i += 2) {
            const uint32_t eight = __dp4a(top_bits(all.words[i]), 0x10204080U,
                                          __dp4a(top_bits(all.words[i + 1]), 0x01020408U, 0U));
            unequal += i == 6 ? eight >> 7 : eight << (17 - 4 * i);
        }
        return ~unequal & UINT32_MAX << (32 - 4 * WORDS);
    }
};

__device__ inline uint32_t leading_ones(uint32_t bits)
{
    return __clz(static_cast<int>(~bits));
}

/* Extends past the window's end `at` the matches from byte `start` that reach it. `open` is set in
 * their lanes, and `best` is the nearest of them. Returns the longest, which ends by `limit`. */
__device__ inline packed_match extend_match(const slice &slice, uint32_t start, uint32_t at,
                                            uint32_t limit, packed_match best, uint32_t distance,
                                            bool open)
{
    /* The nearest is measured first, by all lanes together: in flat areas none can do better. */
    static_assert(8 * WARP + SHORTEST_MATCH >= MAX_MATCH, "one step must cover the longest match");
    const uint32_t mine = at + 8 * lane_index();
    const uint32_t equal =
        mine < limit ? leading_ones(differences<2>(slice, mine, best.distance()).equal_bits()) : 0;
    const uint32_t end = min(~lanes_max(equal < 8 ? ~(mine + equal) : 0), limit);
    best = packed_match::of(end - start, best.distance());

    open = open && end < limit && slice.data_dev[end] == *(slice.data_dev + end - distance);
    if (!lanes_any(open))
        return best;
    if (open) {
        differences<WINDOW / 4> window(slice, at, distance);
        while (!window.any() && at + WINDOW < limit)
            window = {slice, at += WINDOW, distance};
        const uint32_t my_end = min(at + leading_ones(window.equal_bits()), limit);
        best.word = max(best.word, packed_match::of(my_end - start, distance).word);
    }
    return best.best_of_warp();
}

__device__ inline void put_match(uint16_t *tokens_dev, packed_match match)
{
    const deflate_token token = length_token(match.length());
    tokens_dev[0] = token.symbol | token.extra << TOKEN_EXTRA_SHIFT;
    tokens_dev[1] = TOKEN_IS_DISTANCE | (match.distance() - 1);
}

/* Each lane adds the token that starts at its byte of the window. A length of 0 in `mine` stands
 * for no token, and a length of 1 for a literal. */
__device__ inline void add_tokens(token_list &list, const uint8_t *window_dev, packed_match mine)
{
    const uint32_t starts = __ballot_sync(WHOLE_WARP, mine.length() > 0);
    const uint32_t matches = __ballot_sync(WHOLE_WARP, mine.length() > 1);
    const uint32_t earlier = (1U << lane_index()) - 1;
    const uint32_t index = list.count + __popc(starts & earlier) + __popc(matches & earlier);
    if (mine.length() == 1)
        list.tokens_dev[index] = window_dev[lane_index()];
    if (mine.length() > 1)
        put_match(list.tokens_dev + index, mine);
    list.count += __popc(starts) + __popc(matches);
}

/* Parses from `at` to the last token that starts in its window, and returns where that ends. */
__device__ inline uint32_t parse_window(const slice &slice, uint32_t at, uint32_t segment_end,
                                        uint32_t distance, token_list &list)
{
    const uint32_t window = at / 4 * 4, lane = lane_index();
    const uint32_t bytes = min(segment_end - window, WINDOW);
    const bool usable = distance - 1 < window + slice.history;
    const uint32_t equal =
        differences<WINDOW / 4>(slice, window, usable ? distance : 0).equal_bits() &
        (usable ? UINT32_MAX << (WINDOW - bytes) : 0);
    static_assert(SHORTEST_MATCH == 5, "two pairs and one more");
    const uint32_t pairs = equal & equal << 1;
    const uint32_t starts = lanes_or(pairs & pairs << 2 & equal << 4);

    uint32_t done = at - window;
    packed_match mine = packed_match::of(lane >= done && lane < min(bytes, WINDOW_STARTS), 0);
    while (done < WINDOW_STARTS && starts << done != 0) {
        const uint32_t start = done + __clz(static_cast<int>(starts << done));
        const uint32_t length = leading_ones(equal << start);
        packed_match best = packed_match::of(length, distance).best_of_warp();
        if (start + best.length() == WINDOW)
            best = extend_match(slice, window + start, window + WINDOW,
                                min(window + start + MAX_MATCH, segment_end), best, distance,
                                length == best.length());
        done = start + best.length();
        if (lane - start < best.length())
            mine = lane == start ? best : packed_match{0};
    }
    add_tokens(list, slice.data_dev + window, mine);
    return window + max(done, WINDOW_STARTS);
}

/* A flat area needs no search. Adds a match of MAX_MATCH bytes for as long as the pixel before `at`
 * repeats, which may be not at all. Returns where those matches end. */
__device__ inline uint32_t parse_run(const slice &slice, uint32_t at, uint32_t segment_end,
                                     uint32_t pixel_bytes, token_list &list)
{
    static_assert(MAX_SEGMENT <= WARP * MAX_MATCH, "each match needs a lane");
    uint32_t end = at / 4 * 4;
    for (uint32_t vectors = WARP; vectors == WARP; end += vectors * VECTOR_BYTES) {
        const uint32_t mine = end + lane_index() * VECTOR_BYTES;
        const bool repeats =
            mine < segment_end && !differences<VECTOR_WORDS>(slice, mine, pixel_bytes).any();
        vectors = leading_ones(__brev(__ballot_sync(WHOLE_WARP, repeats)));
    }
    const uint32_t count = (max(min(end, segment_end), at) - at) / MAX_MATCH;
    if (lane_index() < count)
        put_match(list.tokens_dev + list.count + 2 * lane_index(),
                  packed_match::of(MAX_MATCH, pixel_bytes));
    list.count += 2 * count;
    return at + count * MAX_MATCH;
}

/* `period` is from find_period(), or 0 for none. */
__device__ inline token_list parse_segment(const band_arguments &band, const slice &slice,
                                           bool hashed, uint32_t period)
{
    /* The shuffle tells the compiler that all lanes take the same path. */
    const uint32_t warp = __shfl_sync(WHOLE_WARP, threadIdx.x / WARP, 0);
    const uint32_t end = min((warp + 1) * band.segment_bytes, slice.bytes);
    const bool follows_period = period != 0 && WARP / 2 - 1 - lane_index() < PERIODS;
    const uint32_t nearby = follows_period ? period : nearby_distance(band);
    const bool follows_hashes = hashed && lane_index() >= WARP / 2;
    token_list list = {slice.tokens_dev + warp * segment_tokens(band), 0};
    for (uint32_t at = warp * band.segment_bytes; at < end;) {
        const uint32_t pair = at / 4 * 2 + lane_index() % (WARP / 2);
        const uint32_t candidate =
            follows_hashes && 2 * pair < end ? slice.candidates_dev[pair] : 0;
        /* Successive words of one match give the same distance, which one lane is enough to try. */
        const uint32_t of_word_before = __shfl_up_sync(WHOLE_WARP, candidate, 2);
        const bool is_new = candidate != 0 && candidate != of_word_before;
        const uint32_t next = parse_window(slice, at, end, is_new ? candidate : nearby, list);
        at = next - at >= MAX_MATCH ? parse_run(slice, next, end, band.pixel_bytes, list) : next;
    }

    const uint32_t padding = -list.count % TOKEN_GROUP;
    if (lane_index() < padding)
        list.tokens_dev[list.count + lane_index()] = TOKEN_PADDING;
    __syncwarp();
    return {list.tokens_dev, list.count + padding};
}

#endif
