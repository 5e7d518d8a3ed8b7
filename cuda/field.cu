/* The field kernel: each thread runs the tape for its pixels, and writes them and their mirror
 * images. */
#include "field.cuh"

#include "radial/ops.h"
#include "radial/shade.h"

namespace
{

constexpr int SIDE = 16;

/* Decoding a step costs more than most steps do, so a thread takes four pixels through each. It
 * takes one where the tape has many slots, which would take too much memory, or the pixels are too
 * few to fill the GPU. */
constexpr int WIDE_PIXELS = 4, WIDE_SLOTS = 32;
constexpr double WIDE_FROM_PIXELS = 1 << 17;

struct field_arguments {
    scene band;
    fold columns, rows;
    int32_t first_column, first_row; /* entries of the folds, where this launch's grid starts */
    uint8_t *pixels_dev;
    cancel_signal signal;
    bool plain; /* the default shading, which most requests keep, has a short cut */
};

/* NOLINTNEXTLINE(bugprone-macro-parentheses) */
#define FOR_PIXELS(i) _Pragma("unroll") for (int i = 0; i < PIXELS; i++)

__device__ __noinline__ double apply_outlined(op op, double a, double b, double c,
                                              const scene *band)
{
    return op_apply(op, a, b, c, band);
}

template <int PIXELS, int SLOTS> struct interpreter {
    double last[PIXELS];
    double (*slots)[PIXELS];
    cancel_poll poll;

    __device__ __forceinline__ void fetch(const scene &band, uint32_t operand, double *into) const
    {
        if (operand == OPERAND_LAST) {
            FOR_PIXELS (i)
                into[i] = last[i];
        } else if (operand > OPERAND_LAST) {
            const double constant = __ldg(&band.constants[operand - OPERAND_CONSTANT]);
            FOR_PIXELS (i)
                into[i] = constant;
        } else {
            FOR_PIXELS (i)
                into[i] = slots[operand][i];
        }
    }

    __device__ __forceinline__ void run_step(const scene &band, step step, const sample *samples)
    {
        double a[PIXELS], b[PIXELS], c[PIXELS];
        switch (step.op) {
#define OP_CASE(name, ...)                                                                         \
    case OP_##name:                                                                                \
        FOR_PIXELS (i)                                                                             \
            last[i] = op_input(OP_##name, &band, &samples[i]);                                     \
        return;
            INPUT_OPS(OP_CASE)
#undef OP_CASE
#define OP_CASE(name, arity, reads, cost, kernel, ...)                                             \
    case OP_##name:                                                                                \
        if (KERNEL_##kernel == KERNEL_CALLED)                                                      \
            break;                                                                                 \
        fetch(band, step.operands[0], a);                                                          \
        fetch(band, (arity) >= 2 ? step.operands[1] : uint32_t{OPERAND_LAST}, b);                  \
        fetch(band, (arity) == 3 ? step.operands[2] : uint32_t{OPERAND_LAST}, c);                  \
        FOR_PIXELS (i)                                                                             \
            last[i] = op_apply(OP_##name, a[i], b[i], c[i], &band);                                \
        return;
            COMPUTED_OPS(OP_CASE)
#undef OP_CASE
        default:
            break;
        }
        poll.exit_if_cancelled();
        fetch(band, step.operands[0], a);
        fetch(band, step.operands[1], b);
        fetch(band, step.operands[2], c);
        FOR_PIXELS (i)
            last[i] = apply_outlined(static_cast<op>(step.op), a[i], b[i], c[i], &band);
    }

    __device__ __forceinline__ void run(const scene &band, const sample *samples)
    {
        for (uint32_t s = 0; s < band.step_count; s++) {
            const uint2 word = __ldg(reinterpret_cast<const uint2 *>(band.steps) + s);
            step step;
            memcpy(&step, &word, sizeof step);
            run_step(band, step, samples);
            if (step.keep != KEEP_NOWHERE)
                FOR_PIXELS (i)
                    slots[step.keep][i] = last[i];
        }
    }
};

/* pixel_value() for a few pixels of one row. */
template <int PIXELS, int SLOTS>
__device__ __forceinline__ void evaluate(const scene &band, const cancel_signal &signal,
                                         const double *dx, double dy, double *values)
{
    double slots[SLOTS][PIXELS];
    interpreter<PIXELS, SLOTS> tape = {{}, slots, cancel_poll(signal)};
    FOR_PIXELS (i)
        values[i] = -0.0;

    const uint32_t samples = band.samples;
    for (uint32_t k = 0; k < samples * samples; k++) {
        const double across = samples == 1 ? 0 : sample_offset(k % samples, samples);
        const double y = samples == 1 ? dy : dy + sample_offset(k / samples, samples);
        tape.poll.exit_if_cancelled();
        sample at[PIXELS];
        FOR_PIXELS (i)
            at[i] = {dx[i] + across, y};

        /* A loop, so that the kernel holds one copy of the interpreter. */
        for (bool first = true, again = true; again; first = false) {
            tape.run(band, at);
            again = false;
            FOR_PIXELS (i)
                again |= first && sample_retry(&band, tape.last[i], &at[i]);
        }
        FOR_PIXELS (i)
            values[i] += tape.last[i];
    }
    if (samples > 1 || band.divisor != 1)
        FOR_PIXELS (i)
            values[i] = values[i] / (samples * samples) / band.divisor;
}

__device__ __forceinline__ void store_pixel(uint8_t *pixels_dev, size_t index, uint32_t bytes,
                                            uint64_t word)
{
    if (bytes == 1) {
        pixels_dev[index] = static_cast<uint8_t>(word);
    } else if (bytes == 2) {
        reinterpret_cast<uint16_t *>(pixels_dev)[index] = static_cast<uint16_t>(word);
    } else if (bytes == 4) {
        reinterpret_cast<uint32_t *>(pixels_dev)[index] = static_cast<uint32_t>(word);
    } else if (bytes == 8) {
        reinterpret_cast<uint64_t *>(pixels_dev)[index] = word;
    } else {
#pragma unroll 1
        for (uint32_t i = 0; i < bytes; i++)
            pixels_dev[index * bytes + i] = static_cast<uint8_t>(word >> 8 * i);
    }
}

/* Calls `visit(column, row)` for a pixel and for its mirror images. One that is off the band, or
 * that does not exist, has an index out of bounds. */
template <typename Visit>
__device__ __forceinline__ void for_images(const field_arguments &field, uint32_t column,
                                           uint32_t row, Visit visit)
{
    const uint32_t other_column = field.columns.mirror_sum - column;
    const uint32_t other_row = field.rows.mirror_sum - row;
    visit(column, row);
    if (other_column < field.band.x.count)
        visit(other_column, row);
    if (other_row < field.band.y.count) {
        visit(column, other_row);
        if (other_column < field.band.x.count)
            visit(other_column, other_row);
    }
}

__device__ __noinline__ uint64_t shade_outlined(const scene *band, double value, uint32_t column,
                                                uint32_t row)
{
    return shade(band, value, column, row);
}

__device__ __forceinline__ void paint(const field_arguments &field, double value, uint32_t column,
                                      uint32_t row)
{
    const scene &band = field.band;
    const size_t width = band.x.count;
    if (field.plain) {
        const auto level =
            static_cast<uint8_t>(level_in_range(&band.shading, unit_interval(value), 0.5));
        for_images(field, column, row,
                   [&](uint32_t x, uint32_t y) { field.pixels_dev[y * width + x] = level; });
        return;
    }
    const uint64_t undithered = band.shading.dither ? 0 : shade_outlined(&band, value, column, row);
    for_images(field, column, row, [&](uint32_t x, uint32_t y) {
        store_pixel(field.pixels_dev, y * width + x, pixel_bytes(&band.shading),
                    band.shading.dither ? shade_outlined(&band, value, x, y) : undithered);
    });
}

template <int PIXELS, int SLOTS>
__global__ __launch_bounds__(SIDE *SIDE,
                             3) void field_kernel(const __grid_constant__ field_arguments field)
{
    const int32_t across =
        field.first_column + static_cast<int32_t>(blockIdx.x * PIXELS * SIDE + threadIdx.x);
    const int32_t down = field.first_row + static_cast<int32_t>(blockIdx.y * SIDE + threadIdx.y);
    if (across >= field.columns.count || down >= field.rows.count)
        return;

    const scene &band = field.band;
    const uint32_t row = fold_index(&field.rows, down);
    double dx[PIXELS];
    FOR_PIXELS (i)
        dx[i] = pixel_offset(&band, &band.x, fold_index(&field.columns, across + i * SIDE));
    double values[PIXELS];
    evaluate<PIXELS, SLOTS>(band, field.signal, dx, pixel_offset(&band, &band.y, row), values);
    FOR_PIXELS (i)
        if (across + i * SIDE < field.columns.count)
            paint(field, values[i], fold_index(&field.columns, across + i * SIDE), row);
}

bool is_plain(const shading &shading)
{
    return pixel_bytes(&shading) == 1 && shading.tone == TONE_RANGE && shading.low == 0 &&
           shading.high == 1 && !shading.dither;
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

} // namespace

bool draw_band(context *context, const pass *pass, uint32_t top, uint32_t rows, error *error)
{
    const scene band = band_on_device(context, pass->scene, top, rows);
    if (!cancel_check(pass->cancel, error) ||
        !reserve(context, &context->pixels, rows * scene_row_bytes(&band), error))
        return false;
    field_arguments field = {band,
                             fold_axis(&band.x, band.symmetric),
                             fold_axis(&band.y, band.symmetric),
                             0,
                             0,
                             context->pixels.data_dev,
                             cancel_signal_of(context),
                             is_plain(band.shading)};

    /* Two seconds of a CPU core are about 10 ms of an H100. A piece is no more than that, unless it
     * would leave most of the GPU idle. */
    const double piece_pixels = MAX(2e9 / pixel_cost_ns(&band), 0x1p16);
    const double all_pixels = static_cast<double>(field.columns.count) * field.rows.count;
    const bool wide =
        band.slot_count <= WIDE_SLOTS && MIN(piece_pixels, all_pixels) >= WIDE_FROM_PIXELS;
    const auto kernel =
        wide ? field_kernel<WIDE_PIXELS, WIDE_SLOTS> : field_kernel<1, TAPE_MAX_SLOTS>;

    const int32_t block_columns = wide ? WIDE_PIXELS * SIDE : SIDE;
    const int32_t piece_blocks = static_cast<int32_t>(piece_pixels / (block_columns * SIDE));
    const int32_t across = DIVIDE_UP(field.columns.count, block_columns);
    const int32_t down = DIVIDE_UP(field.rows.count, SIDE);
    const int32_t piece_across = MIN(across, piece_blocks);
    const int32_t piece_down = MIN(down, piece_blocks / piece_across);
    const bool one_piece = piece_across == across && piece_down == down;

    for (int32_t y = 0; y < down; y += piece_down) {
        const int32_t end = MIN(y + piece_down, down);
        for (int32_t x = 0; x < across; x += piece_across) {
            field.first_column = x * block_columns;
            field.first_row = y * SIDE;
            const dim3 grid(MIN(piece_across, across - x), end - y);
            if (!launch(context, kernel, grid, dim3(SIDE, SIDE), field, error) ||
                (!one_piece && !(finish(context, error) && cancel_check(pass->cancel, error))))
                return false;
        }
        progress_advance(pass->cancel, uint64_t{rows} * end / down - uint64_t{rows} * y / down);
    }
    return true;
}

cudaError_t probe_field_kernel()
{
    cudaFuncAttributes attributes;
    return cudaFuncGetAttributes(
        &attributes, reinterpret_cast<const void *>(field_kernel<WIDE_PIXELS, WIDE_SLOTS>));
}
