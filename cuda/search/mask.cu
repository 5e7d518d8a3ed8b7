/* Divide and conquer on a monotone minimum: a sample's nearest line lies between those of any
 * samples to its left and right. So lines are found first for at most 16 samples of a row, then for
 * 16 times as many, and so on. The 16 threads of a block's row search the same range of lines, so
 * each level reads a line once. A long range is divided among several rows of the block. */
#include "search/mask.cuh"

#include "pixel_block.cuh"

namespace
{

/* A launch searches at most this many lines, which takes about a millisecond on an H100. */
constexpr uint32_t LAUNCH_LINES = 1 << 26;

/* A range of lines is divided while its parts have so many, on average. */
constexpr uint32_t PART_LINES = 64;

/* Every `stride`th sample of each row. */
struct mask_level {
    uint16_t *lines_dev; /* the nearest line of each, row by row; null for all the samples */
    int32_t count, stride;
};

struct mask_arguments {
    mask_grid grid;
    mask_level coarse, fine; /* the first search has no coarse level: its count is 0 */
    int32_t first_row, end_row;
    double2 *offsets_dev;
    int32_t *inside_dev;
    uint32_t part_shift; /* each range has 2^part_shift parts */
};

struct line_range {
    int32_t first, count;
};

struct line_candidate {
    double dx, dy2;
    int32_t line;
};

__device__ __forceinline__ line_range lines_to_search(const mask_arguments &search, int32_t row,
                                                      int32_t part)
{
    if (row >= search.end_row)
        return {0, 0};
    const auto left = static_cast<int32_t>(blockIdx.x);
    const mask_level &coarse = search.coarse;
    const int32_t first = left < coarse.count ? coarse.lines_dev[row * coarse.count + left] : 0;
    const int32_t last = left + 1 < coarse.count ? coarse.lines_dev[row * coarse.count + left + 1]
                                                 : static_cast<int32_t>(search.grid.x.last_line);
    const int32_t length = ((last - first) >> search.part_shift) + 1, start = first + part * length;
    return {start, min(length, last + 1 - start)};
}

__device__ __forceinline__ double line_dy(const mask_grid &grid, const mask_row &row, int32_t line)
{
    return mask_line_dy(mask_column_of(&grid, &row, line), mask_column_of(&grid, &row, line + 1));
}

/* A warp is two rows of the block, which stay in step so that they can share its barriers. */
__device__ __forceinline__ line_candidate nearest_line(const mask_grid &grid, const mask_row &row,
                                                       line_range lines, double place)
{
    __shared__ double dy2[BLOCK_SIDE][BLOCK_SIDE];
    const auto lane = static_cast<int32_t>(threadIdx.x);
    const int32_t longest = max(lines.count, __shfl_xor_sync(~0U, lines.count, BLOCK_SIDE));
    line_candidate best = {0, INFINITY, lines.first};

    for (int32_t done = 0; done < longest; done += BLOCK_SIDE) {
        const int32_t first = lines.first + done;
        const double own_dy2 = done + lane < lines.count
                                   ? mask_dy_squared(&grid, line_dy(grid, row, first + lane))
                                   : INFINITY;
        dy2[threadIdx.y][lane] = own_dy2;
        __syncwarp();
        const uint32_t found = __ballot_sync(~0U, own_dy2 != INFINITY);
        for (uint32_t left = (found | found >> BLOCK_SIDE) & 0xffff; left != 0; left &= left - 1) {
            const int32_t k = __ffs(left) - 1;
            const double dx = mask_offset(&grid.x, mask_line_place(&grid.x, first + k), place);
            if (mask_is_nearer(dx, dy2[threadIdx.y][k], best.dx, best.dy2))
                best = {dx, dy2[threadIdx.y][k], first + k};
        }
        __syncwarp();
    }
    return best;
}

/* Gives the first part the best of all, and the leftmost of equals. */
__device__ __forceinline__ line_candidate best_of_parts(line_candidate best, int32_t part,
                                                        int32_t parts)
{
    __shared__ line_candidate found[BLOCK_SIDE][BLOCK_SIDE];
    found[threadIdx.y][threadIdx.x] = best;
    __syncthreads();
    for (int32_t k = 1; part == 0 && k < parts; k++) {
        const line_candidate other = found[threadIdx.y + k][threadIdx.x];
        if (mask_is_nearer(other.dx, other.dy2, best.dx, best.dy2))
            best = other;
    }
    return best;
}

__global__
__launch_bounds__(BLOCK_THREADS) void mask_kernel(const __grid_constant__ mask_arguments search)
{
    const mask_grid &grid = search.grid;
    const auto x = static_cast<int32_t>(blockIdx.x * BLOCK_SIDE + threadIdx.x);
    const auto task = static_cast<int32_t>(blockIdx.y * BLOCK_SIDE + threadIdx.y);
    const int32_t parts = 1 << search.part_shift, part = task & (parts - 1);
    const int32_t y = search.first_row + (task >> search.part_shift);
    const mask_row row = mask_row_of(&grid, y);
    const double place = mask_sample_place(&grid.x, x * search.fine.stride);
    const line_candidate best = nearest_line(grid, row, lines_to_search(search, y, part), place);
    const int32_t line = parts > 1 ? best_of_parts(best, part, parts).line : best.line;
    if (part > 0 || x >= search.fine.count || y >= search.end_row)
        return;

    const int32_t index = y * search.fine.count + x;
    if (search.fine.lines_dev != nullptr) {
        search.fine.lines_dev[index] = static_cast<uint16_t>(line);
        return;
    }
    const mask_nearest nearest = mask_nearest_of(
        &grid, mask_column_of(&grid, &row, mask_index_at(&grid.x, place)),
        mask_offset(&grid.x, mask_line_place(&grid.x, line), place), line_dy(grid, row, line));
    search.offsets_dev[index] = {nearest.dx, nearest.dy};
    search.inside_dev[index] = nearest.sign < 0;
}

uint32_t coarsest_stride(uint32_t columns)
{
    uint32_t stride = 1;
    while (stride * BLOCK_SIDE < columns)
        stride *= BLOCK_SIDE;
    return stride;
}

uint32_t part_shift_for(uint32_t lines)
{
    uint32_t shift = 0;
    while (1 << shift < BLOCK_SIDE && lines >> (shift + 1) >= PART_LINES)
        shift++;
    return shift;
}

bool queue_levels(cuda_context *context, mask_arguments search, uint32_t columns,
                  uint16_t *lines_dev, error *error)
{
    for (uint32_t stride = coarsest_stride(columns); stride > 0; stride /= BLOCK_SIDE) {
        search.coarse = search.fine;
        lines_dev += static_cast<size_t>(search.end_row) * search.coarse.count;
        search.fine = {stride > 1 ? lines_dev : nullptr,
                       static_cast<int32_t>(DIVIDE_UP(columns, stride)),
                       static_cast<int32_t>(stride)};
        const uint32_t ranges = DIVIDE_UP(search.fine.count, BLOCK_SIDE);
        search.part_shift = part_shift_for(search.grid.x.last_line / ranges);
        const dim3 blocks(
            ranges,
            DIVIDE_UP((search.end_row - search.first_row) << search.part_shift, BLOCK_SIDE));
        if (!launch(context, mask_kernel, blocks, dim3(BLOCK_SIDE, BLOCK_SIDE), search, error))
            return false;
    }
    return true;
}

} // namespace

size_t mask_scratch_bytes(uint32_t columns, uint32_t rows)
{
    size_t lines = 0;
    for (uint32_t stride = coarsest_stride(columns); stride > 1; stride /= BLOCK_SIDE)
        lines += size_t{rows} * DIVIDE_UP(columns, stride);
    return lines * sizeof(uint16_t);
}

bool queue_mask_transform(cuda_context *context, const mask_grid &grid, uint32_t columns,
                          uint32_t rows, uint8_t *scratch_dev, double2 *offsets_dev,
                          int32_t *inside_dev, error *error)
{
    /* A row may need a block of its own, and a grid is at most 65,535 blocks high. */
    const uint32_t most_rows = MIN(LAUNCH_LINES / (grid.x.last_line + 1), 65535U);
    /* A thread that left a search early would give the next level no valid range of lines. So a
     * cancelled job ends between launches, and its pass then fails. */
    for (uint32_t top = 0; top < rows && *cancel_signal_of(context).cancelled == 0;
         top += most_rows) {
        mask_arguments search = {grid, {}, {}, 0, 0, offsets_dev, inside_dev, 0};
        search.first_row = static_cast<int32_t>(top);
        search.end_row = static_cast<int32_t>(MIN(top + most_rows, rows));
        if ((top > 0 && !finish(context, error)) ||
            !queue_levels(context, search, columns, reinterpret_cast<uint16_t *>(scratch_dev),
                          error))
            return false;
    }
    return true;
}
