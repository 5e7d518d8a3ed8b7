#include "search/earth.cuh"

#include "cancel.cuh"
#include "pixel_block.cuh"
#include "radial/earth/crossings.h"
#include "radial/earth/search.h"

namespace
{

constexpr uint32_t WARP_THREADS = 32;

struct earth_arguments {
    earth_index index;
    earth_grid grid;
    sample_axis columns, rows;
    distances found;
    uint32_t *inside_dev; /* see inside.h */
    cancel_signal signal;
};

__device__ __forceinline__ const parallel &parallel_of_row(const earth_arguments &work,
                                                           uint32_t row)
{
    return *parallel_at(&work.grid, sample_place(&work.rows, row));
}

/* A warp for each row. */
__global__ void earth_inside_kernel(const __grid_constant__ earth_arguments work)
{
    const uint32_t row = (blockIdx.x * blockDim.x + threadIdx.x) / WARP_THREADS;
    if (row < sample_count(&work.rows))
        find_inside_parallel(&work.index.rings, &work.grid, &work.columns,
                             parallel_of_row(work, row).degrees,
                             work.inside_dev + row * inside_words(&work.columns));
}

/* A thread for each sample. A warp takes 8 x 4 of its block's, since samples that are close go the
 * same way through the tree. */
template <search_goal GOAL>
__global__
__launch_bounds__(BLOCK_THREADS) void earth_kernel(const __grid_constant__ earth_arguments work)
{
    const uint32_t thread = threadIdx.y * BLOCK_SIDE + threadIdx.x;
    const uint32_t column = blockIdx.x * BLOCK_SIDE + thread / 128 * 8 + thread % 8;
    const uint32_t row = blockIdx.y * BLOCK_SIDE + thread % 128 / 8;
    if (column >= sample_count(&work.columns) || row >= sample_count(&work.rows))
        return;

    const earth_tree *const tree = &work.index.tree;
    const meridian &meridian = *meridian_at(&work.grid, sample_place(&work.columns, column));
    const parallel &parallel = parallel_of_row(work, row);
    packet packet;
    packet_set(&packet, 0, surface_place(&meridian, &parallel));
    cancel_poll poll(work.signal);
    for (descent descent = descent_begin(tree); descent.node != 0;) {
        poll.exit_if_cancelled();
        packet_step(&packet, &descent, tree, GOAL);
    }

    const auto offset_from = [&](int64_t key) {
        return key != NO_SITE
                   ? surface_offset(meridian, parallel,
                                    chord_from_site(tree, GOAL, static_cast<uint32_t>(key),
                                                    packet_place(&packet, 0)))
                   : point{INFINITY, 0};
    };
    const uint32_t entry = row * sample_count(&work.columns) + column;
    const int64_t key = packet.key[0][0];
    const point offset = offset_from(key);
    work.found.offsets_dev[entry] = {offset.x, offset.y};
    work.found.tags_dev[entry] =
        GOAL == NEAREST_ARC ? is_inside(work.inside_dev + row * inside_words(&work.columns), column)
        : key != NO_SITE    ? static_cast<int32_t>(key >> 32)
                            : -1;
    if (GOAL == TWO_NEAREST_POINTS) {
        const point second = offset_from(packet.key[1][0]);
        work.found.second2_dev[entry] = second.x * second.x + second.y * second.y;
    }
}

} // namespace

bool queue_earth_distances(cuda_context *context, const scene &band, sample_axis columns,
                           sample_axis rows, const distances &found, uint32_t *inside_dev,
                           error *error)
{
    const earth_arguments arguments = {
        band.source.sites.earth,  band.source.grid, columns, rows, found, inside_dev,
        cancel_signal_of(context)};
    const bool shape = band.source.kind == SOURCE_SHAPE;
    const auto kernel = shape                          ? earth_kernel<NEAREST_ARC>
                        : found.second2_dev != nullptr ? earth_kernel<TWO_NEAREST_POINTS>
                                                       : earth_kernel<NEAREST_POINT>;
    const dim3 blocks(DIVIDE_UP(sample_count(&columns), BLOCK_SIDE),
                      DIVIDE_UP(sample_count(&rows), BLOCK_SIDE));
    return (!shape || launch(context, earth_inside_kernel,
                             DIVIDE_UP(sample_count(&rows), BLOCK_THREADS / WARP_THREADS),
                             BLOCK_THREADS, arguments, error)) &&
           launch(context, kernel, blocks, dim3(BLOCK_SIDE, BLOCK_SIDE), arguments, error);
}
