#include "eval/field.cuh"

#include "eval/field_kernels.cuh"
#include "eval/msdf.cuh"
#include "search/distance.cuh"

namespace
{

/* About as many threads as keep an H100 busy. */
constexpr double ENOUGH_THREADS = 1 << 15;
/* A launch takes no more than this of one CPU core, which is about 10 ms of an H100. */
constexpr double LAUNCH_COST_NS = 7e9;

bool is_plain(const shading &shading)
{
    return shading.depth == 8 && shading.stop_count == 0 && shading.tone == TONE_RANGE &&
           shading.low == 0 && shading.high == 1 && !shading.dither;
}

/* Whether each launch of the field kernel has its own search before it. */
bool searches_each_launch(const cuda_context *context)
{
    return has_nearest_search(&context->loaded.source) && context->found.offsets_dev == nullptr;
}

bool has_calls(const scene &frame)
{
    for (uint32_t s = 0; s < frame.step_count; s++)
        if (op_traits(static_cast<op>(frame.steps[s].op)).kernel == KERNEL_CALLED)
            return true;
    return false;
}

scene band_on_device(const cuda_context *context, const scene &frame, uint32_t top, uint32_t rows)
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

/* `at_once` is how many pixels a launch may have. */
launch_plan choose_kernel(const scene &band, bool calls, double at_once)
{
    const bool is_common = band.source.kind == SOURCE_CENTRE && band.result_count == 1 &&
                           band.slot_count <= WIDE_SLOTS && (band.reads & READS_PLACE) == 0;
    const auto general = is_on_earth(&band.source) ? general_kernel<true> : general_kernel<false>;
    if (at_once < ENOUGH_THREADS && 2 * band.samples * band.samples > BLOCK_SIDE)
        return {general, true, 1, 0, 0};
    if (is_common && band.samples > 1)
        return {calls ? wide_samples_kernel<true> : wide_samples_kernel<false>, false, BLOCK_SIDE,
                0, 0};
    if (is_common && at_once >= WIDE_VALUES * ENOUGH_THREADS)
        return {calls ? wide_pixels_kernel<true> : wide_pixels_kernel<false>, false,
                WIDE_VALUES * BLOCK_SIDE, 0, 0};
    return {general, false, BLOCK_SIDE, 0, 0};
}

launch_plan plan_launches(const cuda_context *context, const field_arguments &field,
                          uint32_t frames, bool calls)
{
    const scene &band = field.band;
    const double fitting =
        searches_each_launch(context)
            ? static_cast<double>(DISTANCE_MAX_SAMPLES) / (band.samples * band.samples)
            : INFINITY;
    const double affordable = LAUNCH_COST_NS / pixel_cost_ns(&band);
    const double all = static_cast<double>(field.columns.count) * field.rows.count;
    launch_plan plan = choose_kernel(band, calls, fmin(affordable, frames * fmin(fitting, all)));

    /* Fewer blocks than the GPU holds take nearly as long, so a launch has whole waves of them. */
    const double block_pixels = plan.block_columns * BLOCK_SIDE;
    const double wave = BLOCKS_PER_MULTIPROCESSOR * context->owner->multiprocessors;
    const double waves = fmax(floor(affordable / block_pixels / wave), 1);
    const double blocks = fmax(fmin(waves * wave / frames, fitting / block_pixels), 1);
    const auto across =
        static_cast<int32_t>(fmin(DIVIDE_UP(field.columns.count, plan.block_columns), blocks));
    const auto down =
        static_cast<int32_t>(fmin(DIVIDE_UP(field.rows.count, BLOCK_SIDE), blocks / across));
    plan.columns = across * plan.block_columns;
    plan.rows = down * BLOCK_SIDE;
    return plan;
}

bool queue_piece(cuda_context *context, const launch_plan &plan, field_arguments &field,
                 uint32_t frames, error *error)
{
    const scene &band = field.band;
    const uint32_t columns = MIN(plan.columns, field.columns.count - field.first_column);
    const uint32_t rows = MIN(plan.rows, field.rows.count - field.first_row);
    if (searches_each_launch(context) &&
        !queue_distances(context, band, {band.x.first + field.first_column, columns, band.samples},
                         {band.y.first + field.first_row, rows, band.samples}, &field.found, error))
        return false;
    const dim3 grid(DIVIDE_UP(columns, plan.block_columns), DIVIDE_UP(rows, BLOCK_SIDE), frames);
    return launch(context, plan.kernel, grid, dim3(BLOCK_SIDE, BLOCK_SIDE), field, error);
}

bool upload_divisors(cuda_context *context, const pass *pass, field_arguments &field, error *error)
{
    if (pass->frame_count == 1 || pass->divisors == nullptr)
        return true;
    const size_t bytes = pass->frame_count * sizeof *pass->divisors;
    if (!reserve(context, &context->divisors, bytes, error))
        return false;
    field.divisors_dev = reinterpret_cast<const double *>(context->divisors.data_dev);
    return upload(context, context->divisors.data_dev, pass->divisors, bytes, error);
}

} // namespace

bool draw_band(cuda_context *context, const pass *pass, uint32_t top, uint32_t rows, error *error)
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
    field.found = context->found;
    field.signal = cancel_signal_of(context);
    field.plain = is_plain(band.shading);
    if (is_msdf(&band.source))
        return draw_msdf(context, pass, field, error);

    const launch_plan plan = plan_launches(context, field, frames, has_calls(pass->scene));
    field.spread = plan.spread;
    const uint64_t all_rows = uint64_t{rows} * frames, entries = field.rows.count;
    for (int32_t y = 0; y < field.rows.count; y += plan.rows) {
        for (int32_t x = 0; x < field.columns.count; x += plan.columns) {
            field.first_column = x;
            field.first_row = y;
            const bool ready =
                (x == 0 && y == 0) || (finish(context, error) && cancel_check(pass->cancel, error));
            if (!ready || !queue_piece(context, plan, field, frames, error))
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
    return cudaFuncGetAttributes(&attributes,
                                 reinterpret_cast<const void *>(wide_pixels_kernel<false>));
}
