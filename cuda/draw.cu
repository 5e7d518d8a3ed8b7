/* Brings a frame's pixels to the host, for the formats that the GPU does not compress. */
#include "eval/field.cuh"
#include "passes.cuh"

namespace
{

constexpr size_t BAND_BYTES = 16 << 20;

/* One copy for each piece of the view that the band reaches into. */
bool queue_copies(cuda_context *context, const image_view *view, size_t row_bytes, uint32_t top,
                  uint32_t rows, error *error)
{
    for (uint32_t done = 0; done < rows;) {
        const uint32_t row = top + done;
        const uint32_t part = MIN(rows - done, view->rows_per_piece - row % view->rows_per_piece);
        const cudaError_t status = cudaMemcpy2DAsync(
            view_row(view, row), view->stride, context->pixels.data_dev + done * row_bytes,
            row_bytes, row_bytes, part, cudaMemcpyDeviceToHost, context->stream);
        if (!check(context->owner, status, "copying pixels", error))
            return false;
        done += part;
    }
    return true;
}

} // namespace

bool cuda_draw(cuda_context *context, const pass *pass, const image_view *view, error *error)
{
    const size_t row_bytes = scene_row_bytes(&pass->scene);
    const uint32_t height = pass->scene.y.count;
    const auto band_rows = static_cast<uint32_t>(BAND_BYTES / row_bytes);
    for (uint32_t top = 0; top < height; top += band_rows) {
        const uint32_t rows = MIN(band_rows, height - top);
        const bool queued =
            draw_band(context, pass, top, rows, error) &&
            queue_copies(context, view, row_bytes, top, rows * pass->frame_count, error);
        if (!finish_after(queued, context, error))
            return false;
    }
    return true;
}
