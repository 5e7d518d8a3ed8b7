#include "field.cuh"

#include "field_kernels.cuh"

namespace
{

/* About as many threads as keep an H100 busy. */
constexpr double ENOUGH_THREADS = 1 << 15;
/* A launch takes no more than this of one CPU core, which is about 10 ms of an H100. */
constexpr double LAUNCH_COST_NS = 2e9;

bool is_plain(const shading &shading)
{
    return shading.depth == 8 && shading.stop_count == 0 && shading.tone == TONE_RANGE &&
           shading.low == 0 && shading.high == 1 && !shading.dither;
}

bool has_distance_kernel(const source &source)
{
    return source.kind != SOURCE_CENTRE && source.combine == COMBINE_NEAREST;
}

bool has_calls(const scene &frame)
{
    for (uint32_t s = 0; s < frame.step_count; s++)
        if (op_traits(static_cast<op>(frame.steps[s].op)).kernel == KERNEL_CALLED)
            return true;
    return false;
}

scene band_on_device(const context *context, const scene &frame, uint32_t top, uint32_t rows)
{
    scene band = frame;
    band.y.first += top;
    band.y.count = rows;
#define USE_DEVICE_COPY(member, count) band.member = context->loaded.member;
    SCENE_ARRAYS(USE_DEVICE_COPY, band)
#undef USE_DEVICE_COPY
    return band;
}

/* How a band is cut into launches. */
struct launch_plan {
    void (*kernel)(field_arguments);
    bool spread;
    int32_t block_columns; /* of pixels */
    int32_t columns, rows; /* of pixels in a launch: multiples of a block's */
};

launch_plan plan_launches(const scene &band, const fold &columns, const fold &rows, uint32_t frames,
                          bool calls)
{
    const double samples = band.samples * band.samples;
    const double fitting =
        has_distance_kernel(band.source) ? DISTANCE_MAX_SAMPLES / samples : INFINITY;
    const double affordable = fmin(LAUNCH_COST_NS / (frames * pixel_cost_ns(&band)), fitting);
    const double at_once =
        frames * fmin(affordable, static_cast<double>(columns.count) * rows.count);

    const bool wide = at_once >= WIDE_PIXELS * ENOUGH_THREADS &&
                      band.source.kind == SOURCE_CENTRE && band.result_count == 1 &&
                      band.slot_count <= WIDE_SLOTS && (band.reads & READS_PLACE) == 0;
    const bool spread = at_once < ENOUGH_THREADS && 2 * samples > BLOCK_SIDE;
    const int32_t block_columns = wide ? WIDE_PIXELS * BLOCK_SIDE : spread ? 1 : BLOCK_SIDE;

    /* Even a costly launch is large enough to fill the GPU. */
    const double least = 2 * ENOUGH_THREADS / (spread ? BLOCK_SIDE : 1) / frames;
    const double blocks =
        fmax(fmin(fmax(affordable, least), fitting) / (block_columns * BLOCK_SIDE), 1);
    const auto across = static_cast<int32_t>(fmin(DIVIDE_UP(columns.count, block_columns), blocks));
    const auto down =
        static_cast<int32_t>(fmin(DIVIDE_UP(rows.count, BLOCK_SIDE), blocks / across));
    const auto kernel = !wide ? general_kernel : calls ? wide_kernel<true> : wide_kernel<false>;
    return {kernel, spread, block_columns, across * block_columns, down * BLOCK_SIDE};
}

bool queue_piece(context *context, const launch_plan &plan, field_arguments &field, uint32_t frames,
                 error *error)
{
    const scene &band = field.band;
    const uint32_t columns = MIN(plan.columns, field.columns.count - field.first_column);
    const uint32_t rows = MIN(plan.rows, field.rows.count - field.first_row);
    if (has_distance_kernel(band.source) &&
        !queue_distances(context, band, {band.x.first + field.first_column, columns, band.samples},
                         {band.y.first + field.first_row, rows, band.samples}, &field.found, error))
        return false;
    const dim3 grid(DIVIDE_UP(columns, plan.block_columns), DIVIDE_UP(rows, BLOCK_SIDE), frames);
    return launch(context, plan.kernel, grid, dim3(BLOCK_SIDE, BLOCK_SIDE), field, error);
}

bool upload_divisors(context *context, const pass *pass, field_arguments &field, error *error)
{
    if (pass->frame_count == 1 || pass->divisors == nullptr)
        return true;
    const size_t bytes = pass->frame_count * sizeof *pass->divisors;
    if (!reserve(context, &context->divisors, bytes, error))
        return false;
    field.divisors_dev = reinterpret_cast<const double *>(context->divisors.data_dev);
    return check(context->owner,
                 cudaMemcpyAsync(context->divisors.data_dev, pass->divisors, bytes,
                                 cudaMemcpyHostToDevice, context->stream),
                 "loading the job", error);
}

} // namespace

bool draw_band(context *context, const pass *pass, uint32_t top, uint32_t rows, error *error)
{
    const uint32_t frames = pass->frame_count;
    field_arguments field = {};
    const scene &band = field.band = band_on_device(context, pass->scene, top, rows);
    if (!cancel_check(pass->cancel, error) || !upload_divisors(context, pass, field, error) ||
        !reserve(context, &context->pixels, scene_row_bytes(&band) * rows * frames, error))
        return false;
    field.columns = fold_axis(&band.x, band.symmetric);
    field.rows = fold_axis(&band.y, band.symmetric);
    field.pixels_dev = context->pixels.data_dev;
    field.signal = cancel_signal_of(context);
    field.plain = is_plain(band.shading);

    const launch_plan plan =
        plan_launches(band, field.columns, field.rows, frames, has_calls(pass->scene));
    field.spread = plan.spread;
    const uint64_t all_rows = uint64_t{rows} * frames, entries = field.rows.count;
    for (int32_t y = 0; y < field.rows.count; y += plan.rows) {
        for (int32_t x = 0; x < field.columns.count; x += plan.columns) {
            field.first_column = x;
            field.first_row = y;
            const bool goes_on =
                (x == 0 && y == 0) || (finish(context, error) && cancel_check(pass->cancel, error));
            if (!goes_on || !queue_piece(context, plan, field, frames, error))
                return false;
        }
        const uint64_t end = MIN(y + plan.rows, field.rows.count);
        progress_advance(pass->cancel, all_rows * end / entries - all_rows * y / entries);
    }
    return true;
}

cudaError_t probe_field_kernel()
{
    cudaFuncAttributes attributes;
    return cudaFuncGetAttributes(&attributes, reinterpret_cast<const void *>(wide_kernel<false>));
}
