/* Measures a frame in the order that stats.h fixes: a warp sums each row, and one sums the rows. */
#include "eval/field.cuh"
#include "passes.cuh"
#include "radial/lanes.h"

namespace
{

constexpr size_t BAND_BYTES = 32 << 20;
constexpr uint32_t ROWS_PER_BLOCK = 4;

struct rows_arguments {
    const double *values_dev;
    uint32_t width, rows;
    shading levels; /* what counts as clipped */
    stats *rows_dev;
};

struct frame_arguments {
    const stats *rows_dev;
    uint32_t rows;
    stats *result;
};

/* Lane 0 gets the result. */
__device__ stats merge_lanes(stats lane)
{
    for (int half = STATS_LANES / 2; half > 0; half /= 2) {
        const auto upper = [half](auto value) { return __shfl_down_sync(WHOLE_WARP, value, half); };
        lane = stats_merge(lane, {upper(lane.min), upper(lane.max), upper(lane.sum),
                                  upper(lane.nan), upper(lane.clipped)});
    }
    return lane;
}

__global__ void row_stats_kernel(const rows_arguments band)
{
    const uint32_t row = blockIdx.x * ROWS_PER_BLOCK + threadIdx.y;
    if (row >= band.rows)
        return; /* the whole warp does */
    const double *const values_dev = band.values_dev + static_cast<size_t>(row) * band.width;
    stats lane = stats_empty();
#pragma unroll 8
    for (uint32_t column = threadIdx.x; column < band.width; column += STATS_LANES)
        lane = stats_merge(lane, stats_of(&band.levels, values_dev[column]));
    lane = merge_lanes(lane);
    if (threadIdx.x == 0)
        band.rows_dev[row] = lane;
}

/* A block for each frame. */
__global__ void frame_stats_kernel(const frame_arguments frame)
{
    stats lane = stats_empty();
#pragma unroll 4
    for (uint32_t row = threadIdx.x; row < frame.rows; row += STATS_LANES)
        lane = stats_merge(lane, frame.rows_dev[blockIdx.x * frame.rows + row]);
    lane = merge_lanes(lane);
    if (threadIdx.x == 0)
        frame.result[blockIdx.x] = lane;
}

bool queue_stats(cuda_context *context, const pass *asked, error *error)
{
    pass values = *asked;
    values.scene = scene_of_values(&asked->scene);

    const uint32_t height = values.scene.y.count, frames = asked->frame_count;
    if (!reserve(context, &context->scratch, sizeof(stats) * height * frames, error))
        return false;
    auto *const rows_dev = reinterpret_cast<stats *>(context->scratch.data_dev);

    const auto band_rows = static_cast<uint32_t>(BAND_BYTES / scene_row_bytes(&values.scene));
    for (uint32_t top = 0; top < height; top += band_rows) {
        const uint32_t rows = MIN(band_rows, height - top);
        if ((top > 0 && !finish(context, error)) || !draw_band(context, &values, top, rows, error))
            return false;
        const rows_arguments band = {reinterpret_cast<const double *>(context->pixels.data_dev),
                                     values.scene.x.count * values.scene.result_count,
                                     rows * frames, asked->scene.shading, rows_dev + top};
        if (!launch(context, row_stats_kernel, DIVIDE_UP(band.rows, ROWS_PER_BLOCK),
                    dim3(STATS_LANES, ROWS_PER_BLOCK), band, error))
            return false;
    }
    return launch(context, frame_stats_kernel, frames, STATS_LANES,
                  frame_arguments{rows_dev, height, context->stats_result}, error);
}

} // namespace

bool cuda_measure(cuda_context *context, const pass *pass, stats *stats, error *error)
{
    if (!finish_after(queue_stats(context, pass, error), context, error))
        return false;
    memcpy(stats, context->stats_result, pass->frame_count * sizeof *stats);
    return true;
}
