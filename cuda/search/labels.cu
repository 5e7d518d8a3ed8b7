/* A block takes a row of samples. Each round answers the samples halfway between those of the
 * earlier rounds. While they are few and far apart, each gets a whole warp, and later each gets a
 * thread. */
#include "search/labels.cuh"

namespace
{

constexpr int32_t ROW_THREADS = 128, WARP_THREADS = 32;

/* A launch has at most so many columns of the image in all its rows, so that it ends soon. */
constexpr uint32_t LAUNCH_COLUMNS = 1 << 24;

struct label_arguments {
    scene band;
    mask_grid grid;
    distances found;
    int32_t first_row;
};

template <int32_t TEAM>
__device__ __forceinline__ void answer_round(const label_row &row, int32_t step, int32_t count,
                                             label_answer *answers)
{
    const auto thread = static_cast<int32_t>(threadIdx.x);
    const label_team team = {thread % TEAM, TEAM};
    for (int32_t i = step - 1 + thread / TEAM * 2 * step; i < count;
         i += ROW_THREADS / TEAM * 2 * step) {
        const label_answer answer = label_answer_between(
            &row, mask_sample_place(&row.grid.x, i),
            i >= step ? answers[i - step] : label_row_end(&row, false),
            i + step < count ? answers[i + step] : label_row_end(&row, true), team);
        if (team.member == 0)
            answers[i] = answer;
    }
}

__global__
__launch_bounds__(ROW_THREADS) void label_kernel(const __grid_constant__ label_arguments search)
{
    const int32_t y = search.first_row + static_cast<int32_t>(blockIdx.x);
    const auto count = static_cast<int32_t>(search.found.columns);
    const label_row row = label_row_of(&search.band, &search.grid, y);
    const bool has_objects = search.band.source.sites.mask.object_count > 0;
    label_answer *const answers = search.found.labels_dev + y * count;
    for (int32_t step = 1 << highest_bit(static_cast<uint32_t>(count)); has_objects && step > 0;
         step /= 2) {
        if (count / step <= WARP_THREADS)
            answer_round<WARP_THREADS>(row, step, count, answers);
        else
            answer_round<1>(row, step, count, answers);
        __syncthreads();
    }
    for (auto i = static_cast<int32_t>(threadIdx.x); i < count; i += ROW_THREADS) {
        if (!has_objects)
            answers[i] = {0, 0, 0};
        if (search.found.second2_dev != nullptr)
            search.found.second2_dev[y * count + i] =
                label_second2(&search.band, &row, mask_sample_place(&row.grid.x, i), answers[i]);
    }
}

} // namespace

bool queue_labels(cuda_context *context, const scene &band, uint32_t rows, const distances &found,
                  error *error)
{
    const uint32_t most_rows = LAUNCH_COLUMNS / band.source.sites.mask.width;
    label_arguments search = {band, label_grid_of(&band, found.left, found.top), found, 0};
    for (uint32_t top = 0; top < rows && *cancel_signal_of(context).cancelled == 0;
         top += most_rows) {
        search.first_row = static_cast<int32_t>(top);
        if ((top > 0 && !finish(context, error)) ||
            !launch(context, label_kernel, MIN(most_rows, rows - top), ROW_THREADS, search, error))
            return false;
    }
    return true;
}
