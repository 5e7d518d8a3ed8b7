/* A thread takes one texel through each of three kernels: the search, and the two rounds of
 * correction. The last of them also writes the pixels. */
#include "eval/msdf.cuh"

#include "eval/field_kernels.cuh"
#include "radial/inside.h"
#include "radial/msdf/correction.h"
#include "search/nearest.cuh"

namespace
{

/* A launch has about so many texels, so that it ends soon and needs little memory. */
constexpr uint32_t LAUNCH_TEXELS = 1 << 20;
/* Threads differ much in their work, so small blocks spread a small field over more of the GPU. */
constexpr uint32_t TEXEL_BLOCK_SIDE = 8;

struct msdf_arguments {
    field_arguments field;
    texel_grid grid;
    const uint32_t *inside_dev;
    sample_axis columns, rows; /* the texels of this launch */
};

/* Whether the thread has a texel. */
__device__ __forceinline__ bool thread_texel(const msdf_arguments &msdf, uint32_t &column,
                                             uint32_t &row)
{
    const uint32_t across = blockIdx.x * TEXEL_BLOCK_SIDE + threadIdx.x;
    const uint32_t down = blockIdx.y * TEXEL_BLOCK_SIDE + threadIdx.y;
    column = msdf.columns.first + across, row = msdf.rows.first + down;
    return across < msdf.columns.count && down < msdf.rows.count;
}

__global__ void texel_kernel(const __grid_constant__ msdf_arguments msdf)
{
    uint32_t column = 0, row = 0;
    if (!thread_texel(msdf, column, row))
        return;
    const source &source = msdf.field.band.source;
    const point place = {static_cast<double>(column), static_cast<double>(row)};
    cancel_poll poll(msdf.field.signal);
    uint32_t nearest[EDGE_COLOURS];
    for (int colour = 0; colour < EDGE_COLOURS; colour++) {
        nearest[colour] = nearest_edge_in(&source, &source.sites.colouring.trees[colour], place);
        poll.exit_if_cancelled();
    }
    const uint32_t *const words_dev =
        msdf.inside_dev + (row - msdf.rows.first) * inside_words(&msdf.columns);
    *texel_at(&msdf.grid, column, row) =
        texel_of(&source, nearest, place, is_inside(words_dev, column - msdf.columns.first));
}

__global__ void review_kernel(const __grid_constant__ msdf_arguments msdf)
{
    uint32_t column = 0, row = 0;
    if (thread_texel(msdf, column, row))
        review_texel(&msdf.field.band.source, &msdf.grid, column, row);
}

__global__ void correct_kernel(const __grid_constant__ msdf_arguments msdf)
{
    uint32_t column = 0, row = 0;
    if (!thread_texel(msdf, column, row))
        return;
    const scene &band = msdf.field.band;
    const texel texel = corrected_texel(&band.source, &msdf.grid, column, row);
    for (uint32_t c = 0; c < band.result_count; c++)
        paint(msdf.field,
              pixel_mean(&band, texel_value(&band.source, &texel, c), c, frame_divisor(msdf.field)),
              c, band.result_count, column - band.x.first, row - band.y.first);
}

/* `top` is a row of the canvas. */
bool queue_rows(cuda_context *context, const field_arguments &field, uint32_t top, uint32_t rows,
                uint32_t frames, error *error)
{
    const scene &band = field.band;
    msdf_arguments msdf = {field, {}, nullptr, {}, {}};
    texel_grid &grid = msdf.grid;
    grid.columns = with_rim(band.x.first, band.x.count, band.x.canvas, MSDF_RIM);
    grid.rows = with_rim(top, rows, band.y.canvas, MSDF_RIM);
    const size_t texel_bytes = sizeof(texel) * grid.columns.count * grid.rows.count;
    const size_t inside_bytes = sizeof(uint32_t) * inside_words(&grid.columns) * grid.rows.count;
    if (!reserve(context, &context->distances, texel_bytes + inside_bytes, error))
        return false;
    grid.texels = reinterpret_cast<texel *>(context->distances.data_dev);
    auto *const inside_dev =
        reinterpret_cast<uint32_t *>(context->distances.data_dev + texel_bytes);
    msdf.inside_dev = inside_dev;

    const auto queue = [&](void (*kernel)(msdf_arguments), uint32_t rim, uint32_t layers) {
        msdf.columns = with_rim(band.x.first, band.x.count, band.x.canvas, rim);
        msdf.rows = with_rim(top, rows, band.y.canvas, rim);
        const dim3 blocks(DIVIDE_UP(msdf.columns.count, TEXEL_BLOCK_SIDE),
                          DIVIDE_UP(msdf.rows.count, TEXEL_BLOCK_SIDE), layers);
        return launch(context, kernel, blocks, dim3(TEXEL_BLOCK_SIDE, TEXEL_BLOCK_SIDE), msdf,
                      error);
    };
    return queue_inside(context, band, grid.columns, grid.rows, inside_dev, error) &&
           queue(texel_kernel, MSDF_RIM, 1) && queue(review_kernel, 1, 1) &&
           queue(correct_kernel, 0, frames);
}

} // namespace

bool draw_msdf(cuda_context *context, const pass *pass, const field_arguments &field, error *error)
{
    const scene &band = field.band;
    const uint32_t most_rows = DIVIDE_UP(LAUNCH_TEXELS, band.x.count);
    for (uint32_t done = 0; done < band.y.count; done += most_rows) {
        const uint32_t rows = MIN(most_rows, band.y.count - done);
        if ((done > 0 && !(finish(context, error) && cancel_check(pass->cancel, error))) ||
            !queue_rows(context, field, band.y.first + done, rows, pass->frame_count, error))
            return false;
        progress_advance(pass->cancel, uint64_t{rows} * pass->frame_count);
    }
    return true;
}
