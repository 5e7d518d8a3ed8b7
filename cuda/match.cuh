/* Finds matches, and turns each segment into tokens. A warp parses greedily, and measures one match
 * at a time with all its lanes. */
#ifndef CUDA_MATCH_CUH
#define CUDA_MATCH_CUH

#include "slice.cuh"

/* Shorter matches cost more than their literals; a distant one has a dozen more bits to pay for. */
constexpr uint32_t MIN_RUN = 4, MIN_ROW_MATCH = 8, HASHED_BYTES = 5;

/* Eight bytes from any address. */
__device__ inline uint64_t load_eight(const uint8_t *at_dev)
{
    const uint32_t offset = reinterpret_cast<uintptr_t>(at_dev) % 4;
    const auto *const words_dev = reinterpret_cast<const uint32_t *>(at_dev - offset);
    const uint32_t middle = words_dev[1];
    return __funnelshift_r(words_dev[0], middle, 8 * offset) |
           uint64_t{__funnelshift_r(middle, words_dev[2], 8 * offset)} << 32;
}

/* How many bytes come before the first difference. */
__device__ inline uint32_t equal_bytes(uint64_t differences)
{
    return differences == 0 ? 8 : (__ffsll(static_cast<long long>(differences)) - 1) / 8;
}

/* How many of the `limit` bytes from `at_dev` repeat those `distance` back. */
__device__ inline uint32_t match_length(const uint8_t *at_dev, uint32_t distance, uint32_t limit)
{
    for (uint32_t done = 0; done < limit; done += 8 * WARP) {
        const uint32_t mine = done + 8 * lane_index();
        const uint64_t differences =
            mine < limit ? load_eight(at_dev + mine) ^ load_eight(at_dev + mine - distance) : 1;
        const uint32_t differing = __ballot_sync(WHOLE_WARP, differences != 0);
        const uint32_t end = mine + equal_bytes(differences);
        if (differing != 0)
            return min(__shfl_sync(WHOLE_WARP, end, __ffs(static_cast<int>(differing)) - 1), limit);
    }
    return limit;
}

constexpr uint32_t SHORT_MATCH = 16;

/* The same by one lane alone, which looks no further than SHORT_MATCH. */
__device__ inline uint32_t short_match_length(const uint8_t *at_dev, uint32_t distance,
                                              uint32_t limit)
{
    const uint64_t first = load_eight(at_dev) ^ load_eight(at_dev - distance);
    const uint64_t second = load_eight(at_dev + 8) ^ load_eight(at_dev + 8 - distance);
    return min(first != 0 ? equal_bytes(first) : 8 + equal_bytes(second), limit);
}

/* One warp's bytes, and the tokens that it has made of them. */
struct warp_segment {
    uint32_t at, end; /* within the slice */
    token_list list;

    __device__ warp_segment(const band_arguments &band, const slice &slice)
        : at(threadIdx.x / WARP * band.segment_bytes),
          end(min(at + band.segment_bytes, slice.bytes)), list{slice.tokens_dev + at, 0}
    {
    }

    __device__ uint32_t limit_from(uint32_t position) const
    {
        return min(end - position, uint32_t{MAX_MATCH});
    }

    /* Each lane from `first` to `last`, exclusive, gives one token. */
    __device__ void add(uint32_t first, uint32_t last, uint32_t token)
    {
        if (lane_index() >= first && lane_index() < last)
            list.tokens_dev[list.count + lane_index() - first] = static_cast<uint16_t>(token);
        list.count += last - first;
    }

    __device__ void add_match(uint32_t length, uint32_t distance)
    {
        const token token = length_token(length);
        add(0, 2,
            lane_index() == 0 ? token.symbol | token.extra << TOKEN_EXTRA_SHIFT
                              : TOKEN_IS_DISTANCE | (distance - 1));
    }

    __device__ token_list finish()
    {
        add(0, -list.count % TOKEN_GROUP, TOKEN_PADDING);
        __syncwarp();
        return list;
    }
};

constexpr uint32_t ROWS_SEARCHED = 4;

/* How far back the search in the rows above reaches. */
__device__ inline uint32_t row_search_reach(const band_arguments &band)
{
    return min(ROWS_SEARCHED * band_stride(band) + 8 * band.pixel_bytes, uint32_t{MAX_DISTANCE});
}

/* Each lane tries one distance, and the lower lane wins a tie: two pixels back; the row above, give
 * or take 7 pixels; the three above that, give or take 2. 0 is none. */
__device__ inline uint32_t lane_distance(const band_arguments &band)
{
    const uint32_t lane = lane_index();
    const uint32_t rows = lane < 17 ? 1 : 2 + (lane - 17) / 5;
    const uint32_t turn = lane < 17 ? lane - 2 : (lane - 17) % 5;
    const int32_t shift =
        turn % 2 == 0 ? -static_cast<int32_t>(turn / 2) : static_cast<int32_t>(turn / 2 + 1);
    const uint32_t distance = lane < 2 ? 2 * lane * band.pixel_bytes
                                       : rows * band_stride(band) + shift * band.pixel_bytes;
    return distance <= row_search_reach(band) ? distance : 0;
}

/* For smooth bands: takes the run, unless one of the lanes' distances goes further. Only those that
 * agree at the byte where the best so far ends are measured. */
__device__ inline token_list parse_by_rows(const band_arguments &band, const slice &slice)
{
    warp_segment segment(band, slice);
    const uint32_t my_distance = lane_distance(band);
    while (segment.at < segment.end) {
        const uint8_t *const at_dev = slice.data_dev + segment.at;
        const uint32_t reach = segment.at + slice.history;
        const uint32_t limit = segment.limit_from(segment.at);
        uint32_t distance = band.pixel_bytes;
        uint32_t length = distance <= reach ? match_length(at_dev, distance, limit) : 0;

        bool is_candidate = my_distance != 0 && my_distance <= reach;
        for (uint32_t to_beat; (to_beat = max(length, MIN_ROW_MATCH - 1)) < limit;) {
            const uint8_t *const tail_dev = at_dev + to_beat - 7;
            is_candidate =
                is_candidate && load_eight(tail_dev) == load_eight(tail_dev - my_distance);
            const uint32_t candidates = __ballot_sync(WHOLE_WARP, is_candidate);
            if (candidates == 0)
                break;
            const int lane = __ffs(static_cast<int>(candidates)) - 1;
            const uint32_t tried = __shfl_sync(WHOLE_WARP, my_distance, lane);
            const uint32_t measured = match_length(at_dev, tried, limit);
            is_candidate = is_candidate && my_distance != tried;
            if (measured > to_beat) {
                length = measured;
                distance = tried;
            }
        }

        if (length >= MIN_RUN)
            segment.add_match(length, distance);
        else
            segment.add(0, 1, *at_dev);
        segment.at += length >= MIN_RUN ? length : 1;
    }
    return segment.finish();
}

/* An entry is a position in the slice, from 1, and below it more bits of the hash, which spare most
 * false matches a look at the data. The greatest entry wins, so the threads' order does not count.
 */
constexpr uint32_t HASH_BITS = 13, TAG_BITS = 14;
static_assert(MAX_SLICE_BYTES < 1U << (32 - TAG_BITS), "a position must fit above the tag");

struct hash_table {
    uint32_t entries[1U << HASH_BITS];
};

/* Writes, in place of each byte's token, the distance to a likely match or 0. The block sweeps the
 * slice: all threads look up what earlier sweeps inserted, and then all insert their own positions.
 */
__device__ inline void suggest_matches(const band_arguments &band, const slice &slice,
                                       hash_table &table)
{
    constexpr uint32_t EACH = 2, SWEEP = EACH * SLICE_THREADS;
    constexpr uint32_t TAG_MASK = (1U << TAG_BITS) - 1;
    constexpr uint64_t HASHED_MASK = (uint64_t{1} << 8 * HASHED_BYTES) - 1;
    for (uint32_t i = threadIdx.x; i < COUNT_OF(table.entries); i += SLICE_THREADS)
        table.entries[i] = 0;

    for (uint32_t sweep = 0; sweep < slice.bytes; sweep += SWEEP) {
        const uint32_t first = sweep + EACH * threadIdx.x;
        const bool inside = first < slice.bytes;
        const bool may_run = inside && first + slice.history >= band.pixel_bytes;
        const uint64_t bytes = inside ? load_eight(slice.data_dev + first) : 0;
        const uint64_t changes =
            may_run ? bytes ^ load_eight(slice.data_dev + first - band.pixel_bytes) : UINT64_MAX;
        uint32_t hashes[EACH];
        uint32_t distances = 0;

        __syncthreads();
#pragma unroll
        for (uint32_t i = 0; i < EACH; i++) {
            hashes[i] =
                static_cast<uint32_t>((bytes >> 8 * i & HASHED_MASK) * 0x9e3779b185ebca87U >> 32);
            const uint32_t entry = table.entries[hashes[i] >> (32 - HASH_BITS)];
            const uint32_t distance = first + i + 1 - (entry >> TAG_BITS);
            const bool found =
                entry != 0 && ((entry ^ hashes[i]) & TAG_MASK) == 0 && distance <= MAX_DISTANCE;
            const bool runs = (changes >> 8 * i & HASHED_MASK) == 0;
            distances |= (runs ? band.pixel_bytes : found ? distance : 0) << 16 * i;
        }
        __syncthreads();
        if (!inside)
            continue;
        *reinterpret_cast<uint32_t *>(slice.tokens_dev + first) = distances;
#pragma unroll
        for (uint32_t i = 0; i < EACH; i++)
            if ((changes >> 8 * i & HASHED_MASK) != 0)
                atomicMax(&table.entries[hashes[i] >> (32 - HASH_BITS)],
                          (first + i + 1) << TAG_BITS | (hashes[i] & TAG_MASK));
    }
    __syncthreads();
}

/* For busy bands: the lanes test 32 suggestions at once, and the first that holds is taken. Tokens
 * overwrite the suggestions, which they never overtake. */
__device__ inline token_list parse_suggested(const band_arguments &band, const slice &slice)
{
    warp_segment segment(band, slice);
    while (segment.at < segment.end) {
        const uint32_t window = min(segment.end - segment.at, WARP);
        const bool inside = lane_index() < window;
        const uint32_t mine = segment.at + lane_index();
        const uint32_t byte = inside ? slice.data_dev[mine] : 0;
        const uint32_t suggested = inside ? slice.tokens_dev[mine] : 0;
        const uint32_t my_length =
            suggested != 0
                ? short_match_length(slice.data_dev + mine, suggested, segment.limit_from(mine))
                : 0;
        uint32_t matches = __ballot_sync(WHOLE_WARP, my_length >= MIN_RUN);

        uint32_t taken = 0;
        while (matches != 0) {
            const int lane = __ffs(static_cast<int>(matches)) - 1;
            const uint32_t distance = __shfl_sync(WHOLE_WARP, suggested, lane);
            uint32_t length = __shfl_sync(WHOLE_WARP, my_length, lane);
            if (length == SHORT_MATCH)
                length = match_length(slice.data_dev + segment.at + lane, distance,
                                      segment.limit_from(segment.at + lane));
            segment.add(taken, lane, byte);
            segment.add_match(length, distance);
            taken = lane + length;
            matches = taken < WARP ? matches >> taken << taken : 0;
        }
        if (taken < window)
            segment.add(taken, window, byte);
        segment.at += max(taken, window);
    }
    return segment.finish();
}

#endif
