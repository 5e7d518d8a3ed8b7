/* A warp takes a patch of samples. It searches for the patch's middle, which gives it a witness and
 * shows what one search costs. Then it offers every candidate to all its samples, unless they turn
 * out to be so many that a search for each sample is cheaper. */
#include "search/nearest.cuh"

#include <cmath>

#include "pixel_block.cuh"
#include "radial/inside.h"
#include "search/walk.cuh"

namespace
{

constexpr uint32_t SEARCH_WARPS = 4, SEARCH_THREADS = SEARCH_WARPS * WARP_LANES;
/* A lane has this many samples in a large grid. A small one needs more warps, and gives it one. */
constexpr int MANY_SAMPLES = 8;
constexpr uint32_t LARGE_GRID_SAMPLES = 1 << 19;
/* Opening a node takes about as long as offering so many sites to one sample in each lane. */
constexpr uint32_t NODE_COST = 4;

struct nearest_arguments {
    scene band;
    sample_axis columns, rows;
    distances found;
    uint32_t *inside_dev;
    cancel_signal signal;
    uint32_t patch_shift; /* the base-2 logarithm of a patch's columns */
};

/* A warp for each row, which finds the edges that cross it. */
__global__
__launch_bounds__(SEARCH_THREADS) void inside_kernel(const __grid_constant__ nearest_arguments grid)
{
    const uint32_t row = blockIdx.x * SEARCH_WARPS + threadIdx.x / WARP_LANES;
    if (row >= sample_count(&grid.rows))
        return;
    const sites &sites = grid.band.source.sites;
    const uint32_t words = inside_words(&grid.columns);
    uint32_t *const words_dev = grid.inside_dev + row * words;
    for (uint32_t i = lane_index(); i < words; i += WARP_LANES)
        words_dev[i] = 0;
    lanes_sync();
    if (sites.ring_edge_count == 0)
        return;

    const double y = sample_place(&grid.rows, row);
    cancel_poll poll(grid.signal);
    const auto key_of = [&](const bounds &box) {
        return box_may_flip(&box, &grid.columns, y, y) ? 0.0 : 1.0;
    };
    walk_tree(sites.tree, poll, 0.0, key_of, [&](uint32_t site) {
        if (site < sites.ring_edge_count) {
            const uint32_t column = flipped_sample(&grid.columns, &sites.edges[site], y);
            if (column < sample_count(&grid.columns))
                atomicXor(&words_dev[column / 32], 1U << column % 32);
        }
        return true;
    });
    lanes_sync();

    /* As accumulate_flips(), with a word for each lane. */
    for (uint32_t i = lane_index(), carries = 0; i < ROUND_UP(words, WARP_LANES); i += WARP_LANES) {
        const uint32_t word = i < words ? prefix_xor(words_dev[i]) : 0;
        const uint32_t odd = __ballot_sync(WHOLE_WARP, word >> 31);
        if (i < words)
            words_dev[i] = word ^ (0 - (carries + __popc(odd & ((1U << lane_index()) - 1))) % 2);
        carries += __popc(odd);
    }
}

template <site_kind KIND, bool SECOND>
__device__ __forceinline__ uint32_t search_place(const scene &band, cancel_poll &poll, point place,
                                                 place_search &search)
{
    const source *const source = &band.source;
    search = place_search_begin();
    const auto key_of = [&](const bounds &box) { return box_distance2(source, KIND, &box, place); };
    return walk_tree(source->sites.tree, poll, search.limit, key_of, [&](uint32_t site) {
        point offset = {NAN, NAN};
        if (site != NO_SITE) {
            const edge copy = site_at(source, KIND, site);
            offset = offset_from(source, KIND, &copy, place);
        }
        double key = scaled_distance2(source, offset);
        for (uint32_t lane; (lane = least_lane(key, search.limit)) != NO_LANE;) {
            const auto of_lane = [lane](auto value) {
                return __shfl_sync(WHOLE_WARP, value, static_cast<int>(lane));
            };
            place_search_offer(&search, &band, of_lane(site),
                               {of_lane(offset.x), of_lane(offset.y)}, SECOND);
            key = lane_index() == lane ? NAN : key;
        }
        return true;
    });
}

/* Offers the patch's candidates to the lane's samples. Gives up, and returns false, once that has
 * cost more than `budget` offers to one sample in each lane. */
template <site_kind KIND, bool SECOND, int SAMPLES>
__device__ __forceinline__ bool
search_patch(const scene &band, cancel_poll &poll, const site_filter &filter, uint32_t budget,
             const point (&places)[SAMPLES], nearest (&best)[SAMPLES])
{
    const source *const source = &band.source;
    const auto key_of = [&](const bounds &box) {
        return box_has_candidates(&filter, source, KIND, &box) ? 0.0 : 1.0;
    };
    uint32_t spent = 0;
    walk_tree(source->sites.tree, poll, 0.0, key_of, [&](uint32_t mine) {
        bool passes = false;
        if (mine != NO_SITE) {
            const edge copy = site_at(source, KIND, mine);
            UNROLLED (i, 4)
                passes |= scaled_distance2(source, offset_from(source, KIND, &copy,
                                                               corner_of(&filter.patch, i))) <=
                          filter.limits[i];
        }
        uint32_t lanes = __ballot_sync(WHOLE_WARP, passes);
        spent += NODE_COST + SAMPLES * __popc(lanes);
        for (; lanes != 0; lanes &= lanes - 1) {
            const uint32_t site =
                __shfl_sync(WHOLE_WARP, mine, static_cast<int>(trailing_zeros(lanes)));
            const edge copy = site_at(source, KIND, site);
            UNROLLED (i, SAMPLES)
                best[i] = nearest_offer(&band, best[i], site,
                                        offset_from(source, KIND, &copy, places[i]), SECOND);
        }
        return spent <= budget;
    });
    return spent <= budget;
}

/* Works the offset out again, which spares the search two registers for each sample. */
template <site_kind KIND, bool SECOND>
__device__ __forceinline__ void store_nearest(const nearest_arguments &grid, uint32_t column,
                                              uint32_t row, point place, const nearest &best)
{
    const int32_t site = best.index >= 0 ? static_cast<int32_t>(best.index) : -1;
    point offset = nearest_none().offset;
    if (site >= 0) {
        const edge copy = site_at(&grid.band.source, KIND, site);
        offset = offset_from(&grid.band.source, KIND, &copy, place);
    }
    const uint32_t entry = row * grid.found.columns + column;
    grid.found.offsets_dev[entry] = {offset.x, offset.y};
    grid.found.tags_dev[entry] =
        KIND == SITE_EDGE ? is_inside(grid.inside_dev + row * inside_words(&grid.columns), column)
                          : site;
    if (SECOND)
        grid.found.second2_dev[entry] = best.second2;
}

template <site_kind KIND, bool SECOND, int SAMPLES>
__global__ __launch_bounds__(SEARCH_THREADS) void nearest_kernel(
    const __grid_constant__ nearest_arguments grid)
{
    const uint32_t width = sample_count(&grid.columns), height = sample_count(&grid.rows);
    const uint32_t shift = grid.patch_shift, columns = 1U << shift,
                   rows = SAMPLES * WARP_LANES >> shift;
    const uint32_t patch = blockIdx.x * SEARCH_WARPS + threadIdx.x / WARP_LANES,
                   across = DIVIDE_UP(width, columns);
    const uint32_t left = patch % across * columns, top = patch / across * rows;
    if (top >= height)
        return;
    const uint32_t right = min(left + columns, width), bottom = min(top + rows, height);
    const auto place_at = [&](uint32_t column, uint32_t row) -> point {
        return {sample_place(&grid.columns, column), sample_place(&grid.rows, row)};
    };
    const auto column_of = [&](int i) {
        return left + ((lane_index() + i * WARP_LANES) & (columns - 1));
    };
    const auto row_of = [&](int i) { return top + ((lane_index() + i * WARP_LANES) >> shift); };

    cancel_poll poll(grid.signal);
    const bounds box = {place_at(left, top), place_at(right - 1, bottom - 1)};
    place_search search;
    const uint32_t opened = search_place<KIND, SECOND>(grid.band, poll, middle_of(&box), search);
    const site_filter filter =
        site_filter_of(&grid.band.source, box, middle_of(&box), search.witnesses);

    point places[SAMPLES];
    nearest best[SAMPLES];
    UNROLLED (i, SAMPLES) {
        places[i] = place_at(column_of(i), row_of(i));
        best[i] = nearest_none();
    }
    const uint32_t budget = NODE_COST * min(opened, 1U << 16) * (right - left) * (bottom - top);
    if (search_patch<KIND, SECOND>(grid.band, poll, filter, budget, places, best)) {
        UNROLLED (i, SAMPLES)
            if (column_of(i) < right && row_of(i) < bottom)
                store_nearest<KIND, SECOND>(grid, column_of(i), row_of(i), places[i], best[i]);
        return;
    }
    for (uint32_t row = top; row < bottom; row++) {
        for (uint32_t column = left; column < right; column++) {
            search_place<KIND, SECOND>(grid.band, poll, place_at(column, row), search);
            if (lane_index() == 0)
                store_nearest<KIND, SECOND>(grid, column, row, place_at(column, row), search.best);
        }
    }
}

template <int SAMPLES> auto kernel_for(site_kind kind, bool second)
{
    if (kind == SITE_EDGE)
        return nearest_kernel<SITE_EDGE, false, SAMPLES>;
    if (kind == SITE_POINT)
        return second ? nearest_kernel<SITE_POINT, true, SAMPLES>
                      : nearest_kernel<SITE_POINT, false, SAMPLES>;
    return second ? nearest_kernel<SITE_PERIODIC_POINT, true, SAMPLES>
                  : nearest_kernel<SITE_PERIODIC_POINT, false, SAMPLES>;
}

/* A patch is square by the pitch, as far as the grid is wide and high enough. */
uint32_t patch_shift_for(point scale, double samples, double width, double height)
{
    const double square = sqrt(samples * scale.y / scale.x);
    const double columns = fmin(fmax(square, samples / height), fmin(width, samples));
    return static_cast<uint32_t>(floor(log2(fmax(columns, 1)) + 0.6));
}

} // namespace

bool queue_inside(cuda_context *context, const scene &band, sample_axis columns, sample_axis rows,
                  uint32_t *inside_dev, error *error)
{
    const nearest_arguments grid = {band, columns, rows, {}, inside_dev, cancel_signal_of(context),
                                    0};
    return launch(context, inside_kernel, DIVIDE_UP(sample_count(&rows), SEARCH_WARPS),
                  SEARCH_THREADS, grid, error);
}

bool queue_nearest(cuda_context *context, const scene &band, sample_axis columns, sample_axis rows,
                   const distances &found, uint32_t *inside_dev, error *error)
{
    const uint32_t width = sample_count(&columns), height = sample_count(&rows);
    const site_kind kind = site_kind_of(&band.source);
    const bool is_large = width * height > LARGE_GRID_SAMPLES,
               second = found.second2_dev != nullptr;
    const uint32_t samples = (is_large ? MANY_SAMPLES : 1) * WARP_LANES;
    const uint32_t shift = patch_shift_for(band.source.sites.scale, samples, width, height);
    const uint32_t patches = DIVIDE_UP(width, 1U << shift) * DIVIDE_UP(height, samples >> shift);
    const nearest_arguments grid = {
        band, columns, rows, found, inside_dev, cancel_signal_of(context), shift};
    return (kind != SITE_EDGE || queue_inside(context, band, columns, rows, inside_dev, error)) &&
           launch(context,
                  is_large ? kernel_for<MANY_SAMPLES>(kind, second) : kernel_for<1>(kind, second),
                  DIVIDE_UP(patches, SEARCH_WARPS), SEARCH_THREADS, grid, error);
}
