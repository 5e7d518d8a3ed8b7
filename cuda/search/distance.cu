#include "search/distance.cuh"

#include "cancel.cuh"
#include "pixel_block.cuh"
#include "radial/inside.h"
#include "radial/lanes.h"
#include "radial/nearest.h"
#include "search/mask.cuh"

namespace
{

/* A warp is two rows of a block. It searches the tree as one for a patch of 16 x 16 samples, in
 * which each thread has every other sample of a column. */
constexpr int THREAD_SAMPLES = 8;
constexpr uint32_t WARP_THREADS = 32, WARP_ROWS = 2 * THREAD_SAMPLES;

struct distance_arguments {
    scene band;
    sample_axis columns, rows;
    distances found;
    uint32_t *inside_dev; /* see inside.h */
    cancel_signal signal;
};

/* A warp for each edge, whose threads take the rows that it may cross. */
__global__ void flip_kernel(const __grid_constant__ distance_arguments grid)
{
    const uint32_t index = (blockIdx.x * blockDim.x + threadIdx.x) / WARP_THREADS;
    if (index >= grid.band.source.sites.ring_edge_count)
        return;
    const edge edge = grid.band.source.sites.edges[index];
    const uint32_t first = first_sample_past(&grid.rows, MIN(edge.from.y, edge.to.y) - 0.01);
    const uint32_t end = first_sample_past(&grid.rows, MAX(edge.from.y, edge.to.y) + 0.01);
    for (uint32_t row = first + lane_index(); row < end; row += WARP_THREADS) {
        const uint32_t column = flipped_sample(&grid.columns, &edge, sample_place(&grid.rows, row));
        if (column < sample_count(&grid.columns))
            atomicXor(&grid.inside_dev[row * inside_words(&grid.columns) + column / 32],
                      1U << column % 32);
    }
}

__global__ void accumulate_kernel(const __grid_constant__ distance_arguments grid)
{
    const uint32_t row = blockIdx.x * blockDim.x + threadIdx.x, words = inside_words(&grid.columns);
    if (row < sample_count(&grid.rows))
        accumulate_flips(grid.inside_dev + row * words, words);
}

template <source_kind KIND, bool SECOND>
__global__ __launch_bounds__(BLOCK_THREADS, SECOND ? 2 : 3) void nearest_kernel(
    const __grid_constant__ distance_arguments grid)
{
    const uint32_t width = sample_count(&grid.columns), height = sample_count(&grid.rows);
    const uint32_t left = blockIdx.x * BLOCK_SIDE, column = left + threadIdx.x;
    const uint32_t top = (blockIdx.y * BLOCK_SIDE + threadIdx.y) / 2 * WARP_ROWS;
    const uint32_t first_row = top + threadIdx.y % 2;
    if (top >= height)
        return;

    const source &source = grid.band.source;
    const double x = sample_place(&grid.columns, column);
    double ys[THREAD_SAMPLES];
    nearest best[THREAD_SAMPLES];
    UNROLLED (i, THREAD_SAMPLES) {
        ys[i] = sample_place(&grid.rows, first_row + 2 * i);
        best[i] = nearest_none();
    }
    const bounds patch = {{sample_place(&grid.columns, left), sample_place(&grid.rows, top)},
                          {sample_place(&grid.columns, min(left + BLOCK_SIDE, width) - 1),
                           sample_place(&grid.rows, min(top + WARP_ROWS, height) - 1)}};
    cancel_poll poll(grid.signal);
    for (search search = search_begin(&source, patch, SECOND); !search_is_done(&search);) {
        poll.exit_if_cancelled();
        uint32_t site = 0;
        if (!search_step(&search, &source, &site))
            continue;
        UNROLLED (i, THREAD_SAMPLES) {
            const point offset = KIND == SOURCE_SHAPE
                                     ? edge_offset(&source, &source.sites.edges[site], {x, ys[i]})
                                     : point_offset(&source, source.sites.points[site], {x, ys[i]});
            best[i] = nearest_offer(&grid.band, best[i], site, offset, SECOND);
        }
    }

    UNROLLED (i, THREAD_SAMPLES) {
        const uint32_t row = first_row + 2 * i, entry = row * width + column;
        if (column >= width || row >= height)
            break;
        grid.found.offsets_dev[entry] = {best[i].offset.x, best[i].offset.y};
        grid.found.tags_dev[entry] =
            KIND == SOURCE_SHAPE
                ? is_inside(grid.inside_dev + row * inside_words(&grid.columns), column)
            : best[i].index >= 0 ? static_cast<int32_t>(best[i].index)
                                 : -1;
        if (SECOND)
            grid.found.second2_dev[entry] = best[i].second2;
    }
}

size_t inside_bytes(const sample_axis &columns, const sample_axis &rows)
{
    return sizeof(uint32_t) * inside_words(&columns) * sample_count(&rows);
}

bool queue_inside(cuda_context *context, const distance_arguments &grid, error *error)
{
    const uint32_t edges = grid.band.source.sites.ring_edge_count;
    const cudaError_t status =
        cudaMemsetAsync(grid.inside_dev, 0, inside_bytes(grid.columns, grid.rows), context->stream);
    return check(context->owner, status, "clearing memory", error) &&
           (edges == 0 ||
            (launch(context, flip_kernel, DIVIDE_UP(edges, BLOCK_THREADS / WARP_THREADS),
                    BLOCK_THREADS, grid, error) &&
             launch(context, accumulate_kernel, DIVIDE_UP(sample_count(&grid.rows), WARP_THREADS),
                    WARP_THREADS, grid, error)));
}

bool queue_nearest(cuda_context *context, const distance_arguments &grid, error *error)
{
    const bool shape = grid.band.source.kind == SOURCE_SHAPE;
    const auto kernel = shape                               ? nearest_kernel<SOURCE_SHAPE, false>
                        : grid.found.second2_dev != nullptr ? nearest_kernel<SOURCE_POINTS, true>
                                                            : nearest_kernel<SOURCE_POINTS, false>;
    const dim3 blocks(DIVIDE_UP(sample_count(&grid.columns), BLOCK_SIDE),
                      DIVIDE_UP(sample_count(&grid.rows), BLOCK_SIDE * THREAD_SAMPLES));
    return (!shape || queue_inside(context, grid, error)) &&
           launch(context, kernel, blocks, dim3(BLOCK_SIDE, BLOCK_SIDE), grid, error);
}

} // namespace

bool queue_distances(cuda_context *context, const scene &band, sample_axis columns,
                     sample_axis rows, distances *found, error *error)
{
    const uint32_t width = sample_count(&columns), height = sample_count(&rows);
    const bool is_mask = band.source.kind == SOURCE_MASK, second = (band.reads & READS_SECOND) != 0;
    const size_t entries = ROUND_UP(size_t{width} * height, 64);
    const size_t tags_at = entries * sizeof(double2),
                 second_at = tags_at + entries * sizeof(int32_t);
    const size_t scratch_at = second_at + (second ? entries * sizeof(double) : 0);
    const size_t scratch_bytes =
        is_mask ? mask_scratch_bytes(width, height) : inside_bytes(columns, rows);
    if (!reserve(context, &context->distances, scratch_at + scratch_bytes, error))
        return false;

    uint8_t *const data_dev = context->distances.data_dev;
    *found = {width, reinterpret_cast<double2 *>(data_dev),
              reinterpret_cast<int32_t *>(data_dev + tags_at),
              second ? reinterpret_cast<double *>(data_dev + second_at) : nullptr};
    if (is_mask)
        return queue_mask_transform(context,
                                    mask_grid_of(&band.source.sites.mask, columns.first, rows.first,
                                                 band.samples, band.x.pitch, band.y.pitch),
                                    width, height, data_dev + scratch_at, found->offsets_dev,
                                    found->tags_dev, error);
    return queue_nearest(context,
                         {band, columns, rows, *found,
                          reinterpret_cast<uint32_t *>(data_dev + scratch_at),
                          cancel_signal_of(context)},
                         error);
}
