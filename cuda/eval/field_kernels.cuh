/* The field kernels: each thread runs the tape for its pixels, and writes them and their mirror
 * images. */
#ifndef CUDA_EVAL_FIELD_KERNELS_CUH
#define CUDA_EVAL_FIELD_KERNELS_CUH

#include "eval/interpreter.cuh"
#include "radial/combine.h"
#include "radial/earth/search.h"
#include "radial/lanes.h"
#include "radial/shade.h"
#include "search/found.cuh"

/* Decoding a step costs more than most steps do, so the two wide kernels take several pixels or
 * samples through each. They serve the commonest jobs: the distance to the centre, one result, at
 * most WIDE_SLOTS slots and no READS_PLACE. The general kernel serves all others. */
constexpr int WIDE_VALUES = 4, WIDE_SLOTS = 16;
constexpr int BLOCKS_PER_MULTIPROCESSOR = 3;
#define FIELD_KERNEL __global__ __launch_bounds__(BLOCK_THREADS, BLOCKS_PER_MULTIPROCESSOR) void

/* A grid's z is the frame, counted from the band's. */
struct field_arguments {
    scene band;
    fold columns, rows;
    int32_t first_column, first_row; /* entries of the folds, where this launch's grid starts */
    uint8_t *pixels_dev;
    const double *divisors_dev; /* for each frame; null where `band.divisor` serves them all */
    distances found;            /* covers this launch's samples, if the source is searched */
    cancel_signal signal;
    bool plain;  /* the default shading, which most requests keep, has a short cut */
    bool spread; /* a row of a block's threads shares the samples of one pixel */
};

__device__ __forceinline__ double frame_divisor(const field_arguments &field)
{
    return field.divisors_dev != nullptr ? field.divisors_dev[blockIdx.z] : field.band.divisor;
}

__device__ __forceinline__ void store_word(uint8_t *pixels_dev, size_t index, uint32_t bytes,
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

static __device__ __noinline__ uint64_t shade_called(const scene *band, double value,
                                                     uint32_t result, uint32_t column, uint32_t row)
{
    return shade(band, value, result, column, row);
}

/* Writes one of the pixel's `results`. A band has far fewer than 2^32 of them. */
__device__ __forceinline__ void paint(const field_arguments &field, double value, uint32_t result,
                                      uint32_t results, uint32_t column, uint32_t row)
{
    const scene &band = field.band;
    const uint32_t frame_start = blockIdx.z * band.y.count;
    const auto index = [&](uint32_t x, uint32_t y) {
        return ((frame_start + y) * band.x.count + x) * results + result;
    };
    if (field.plain) {
        const auto level =
            static_cast<uint8_t>(level_in_range(&band.shading, unit_interval(value), 0.5));
        for_images(field, column, row,
                   [&](uint32_t x, uint32_t y) { field.pixels_dev[index(x, y)] = level; });
        return;
    }
    const uint32_t bytes = results == 1 ? pixel_bytes(&band.shading) : band.shading.depth / 8;
    const uint64_t undithered =
        band.shading.dither ? 0 : shade_called(&band, value, result, column, row);
    for_images(field, column, row, [&](uint32_t x, uint32_t y) {
        store_word(field.pixels_dev, index(x, y), bytes,
                   band.shading.dither ? shade_called(&band, value, result, x, y) : undithered);
    });
}

/* For pixels of one sample. */
template <bool CALLS> FIELD_KERNEL wide_pixels_kernel(const __grid_constant__ field_arguments field)
{
    const int32_t across =
        field.first_column +
        static_cast<int32_t>(blockIdx.x * WIDE_VALUES * BLOCK_SIDE + threadIdx.x);
    const int32_t down =
        field.first_row + static_cast<int32_t>(blockIdx.y * BLOCK_SIDE + threadIdx.y);
    if (across >= field.columns.count || down >= field.rows.count)
        return;

    const scene &band = field.band;
    const uint32_t row = fold_index(&field.rows, down);
    const auto column = [&](int i) { return fold_index(&field.columns, across + i * BLOCK_SIDE); };
    double slots[WIDE_SLOTS][WIDE_VALUES];
    thread_interpreter<WIDE_VALUES, CALLS> tape = {band, slots, cancel_poll(field.signal), {}};
    const double dy = pixel_offset(&band, &band.y, row);
    sample at[WIDE_VALUES];
    UNROLLED (i, WIDE_VALUES)
        at[i] = sample_of(pixel_offset(&band, &band.x, column(i)), dy, band.frame + blockIdx.z);
    tape.run(at);

    const double divisor = frame_divisor(field);
    if (divisor != 1)
        UNROLLED (i, WIDE_VALUES)
            tape.last[i] /= divisor;
    UNROLLED (i, WIDE_VALUES)
        if (across + i * BLOCK_SIDE < field.columns.count)
            paint(field, tape.last[i], 0, 1, column(i), row);
}

/* For pixels of several samples. */
template <bool CALLS>
FIELD_KERNEL wide_samples_kernel(const __grid_constant__ field_arguments field)
{
    const scene &band = field.band;
    __shared__ double offsets[JOB_MAX_SAMPLES]; /* each takes a division */
    const uint32_t thread = threadIdx.y * BLOCK_SIDE + threadIdx.x;
    if (thread < JOB_MAX_SAMPLES)
        offsets[thread] = sample_offset(thread, band.samples);
    __syncthreads();

    const int32_t across =
        field.first_column + static_cast<int32_t>(blockIdx.x * BLOCK_SIDE + threadIdx.x);
    const int32_t down =
        field.first_row + static_cast<int32_t>(blockIdx.y * BLOCK_SIDE + threadIdx.y);
    if (across >= field.columns.count || down >= field.rows.count)
        return;

    const uint32_t column = fold_index(&field.columns, across), row = fold_index(&field.rows, down);
    const point middle = {pixel_offset(&band, &band.x, column), pixel_offset(&band, &band.y, row)};
    double slots[WIDE_SLOTS][WIDE_VALUES];
    thread_interpreter<WIDE_VALUES, CALLS> tape = {band, slots, cancel_poll(field.signal), {}};
    double sum = -0.0;

    /* An odd number of samples runs on into a row below the pixel, which is not added. */
    static_assert(JOB_MAX_SAMPLES % 2 == 0, "that row is in the table");
    const uint32_t count = band.samples * band.samples;
    for (uint32_t done = 0, x = 0, y = 0; done < count; done += WIDE_VALUES) {
        tape.poll.exit_if_cancelled();
        sample at[WIDE_VALUES];
        UNROLLED (i, WIDE_VALUES) {
            at[i] =
                sample_of(middle.x + offsets[x], middle.y + offsets[y], band.frame + blockIdx.z);
            if (++x == band.samples)
                x = 0, y++;
        }
        tape.run(at);
        UNROLLED (i, WIDE_VALUES)
            if (done + i < count)
                sum += tape.last[i];
    }
    paint(field, pixel_mean(&band, sum, 0, frame_divisor(field)), 0, 1, column, row);
}

/* Sample `k` of a pixel. Its offset is left for later where points are combined. */
__device__ __forceinline__ sample sample_at(const field_arguments &field, uint32_t column,
                                            uint32_t row, uint32_t k)
{
    const scene &band = field.band;
    const uint32_t samples = band.samples, across = k % samples, down = k / samples;
    const point shift = samples == 1
                            ? point{0, 0}
                            : point{sample_offset(across, samples), sample_offset(down, samples)};
    sample at = sample_of(pixel_offset(&band, &band.x, column) + shift.x,
                          pixel_offset(&band, &band.y, row) + shift.y, band.frame + blockIdx.z);
    at.column = band.x.first + column + shift.x;
    at.row = band.y.first + row + shift.y;
    if (field.found.offsets_dev != nullptr)
        read_distance(field.found, band.source.kind,
                      (band.x.first + column - field.found.left) * samples + across,
                      (band.y.first + row - field.found.top) * samples + down, at);
    return at;
}

/* Adds a point's values to `totals`, if it is in reach. `first` stays set until one has been. */
__device__ __forceinline__ void combine_point(thread_interpreter<1> &tape, sample at, point offset,
                                              uint32_t index, bool &first,
                                              double totals[TAPE_MAX_RESULTS])
{
    if (!is_in_reach(&tape.band, offset.x, offset.y))
        return;
    at.dx = offset.x, at.dy = offset.y, at.index = index;
    double values[TAPE_MAX_RESULTS] = {};
    tape.run(at, values);
    UNROLLED (c, TAPE_MAX_RESULTS)
        totals[c] = combine_add(tape.band.source.combine, totals[c], values[c], first);
    first = false;
}

__device__ __forceinline__ void combine_points(thread_interpreter<1> &tape, uint32_t column,
                                               uint32_t row, sample at,
                                               double totals[TAPE_MAX_RESULTS])
{
    const source &source = tape.band.source;
    const uint32_t bin = bin_at(&source.bins, tape.band.x.first + column, tape.band.y.first + row);
    UNROLLED (c, TAPE_MAX_RESULTS)
        totals[c] = combine_none(source.combine);
    bool first = true;
    for (uint32_t k = source.bins.starts[bin], end = source.bins.starts[bin + 1]; k < end; k++) {
        tape.poll.exit_if_cancelled();
        const uint32_t index = source.bins.entries[k];
        const point offset = point_offset(&source, source.sites.points[index], {at.column, at.row});
        combine_point(tape, at, offset, index, first, totals);
    }
}

__device__ __forceinline__ void combine_points_on_earth(thread_interpreter<1> &tape, sample at,
                                                        double totals[TAPE_MAX_RESULTS])
{
    const source &source = tape.band.source;
    const earth_tree *const tree = &source.sites.earth.tree;
    const meridian &meridian = *meridian_at(&source.grid, at.column);
    const parallel &parallel = *parallel_at(&source.grid, at.row);
    UNROLLED (c, TAPE_MAX_RESULTS)
        totals[c] = combine_none(source.combine);
    reach_walk walk = reach_walk_begin(tree, surface_place(&meridian, &parallel), source.reach);
    bool first = true;
    while (const earth_point *const site = reach_walk_next(&walk, tree)) {
        tape.poll.exit_if_cancelled();
        const point offset = surface_offset(meridian, parallel, xyz_minus(walk.place, site->place));
        combine_point(tape, at, offset, site->index, first, totals);
    }
}

/* Adds to `sum`, in order, the values of up to `count` threads of this row of the block. */
__device__ __forceinline__ double add_across(double sum, double value, uint32_t count)
{
    const uint32_t row_lanes = 0xffffU << threadIdx.y % 2 * BLOCK_SIDE;
    for (uint32_t lane = 0; lane < count && lane < BLOCK_SIDE; lane++)
        sum += __shfl_sync(row_lanes, value, static_cast<int>(lane), BLOCK_SIDE);
    return sum;
}

template <bool ON_EARTH> FIELD_KERNEL general_kernel(const __grid_constant__ field_arguments field)
{
    const int32_t across =
        field.first_column +
        static_cast<int32_t>(field.spread ? blockIdx.x : blockIdx.x * BLOCK_SIDE + threadIdx.x);
    const int32_t down =
        field.first_row + static_cast<int32_t>(blockIdx.y * BLOCK_SIDE + threadIdx.y);
    if (across >= field.columns.count || down >= field.rows.count)
        return;

    const scene &band = field.band;
    const uint32_t column = fold_index(&field.columns, across), row = fold_index(&field.rows, down);
    double slots[TAPE_MAX_SLOTS][1];
    thread_interpreter<1> tape = {band, slots, cancel_poll(field.signal), {}};
    const auto results = static_cast<int>(band.result_count);
    double sums[TAPE_MAX_RESULTS] = {-0.0, -0.0, -0.0, -0.0};

    const uint32_t count = band.samples * band.samples, lane = field.spread ? threadIdx.x : 0;
    for (uint32_t done = 0; done < count; done += field.spread ? BLOCK_SIDE : 1) {
        tape.poll.exit_if_cancelled();
        const sample at = sample_at(field, column, row, min(done + lane, count - 1));
        double values[TAPE_MAX_RESULTS] = {};
        if (ON_EARTH && is_beyond_pole(parallel_at(&band.source.grid, at.row)))
            values[0] = values[1] = values[2] = values[3] = NAN;
        else if (band.source.combine == COMBINE_NEAREST)
            tape.run(at, values);
        else if (ON_EARTH)
            combine_points_on_earth(tape, at, values);
        else
            combine_points(tape, column, row, at, values);
        UNROLLED (c, TAPE_MAX_RESULTS)
            if (c < results)
                sums[c] = field.spread ? add_across(sums[c], values[c], count - done)
                                       : sums[c] + values[c];
    }
    const double divisor = frame_divisor(field);
    UNROLLED (c, TAPE_MAX_RESULTS)
        if (c < results && lane == 0)
            paint(field,
                  count > 1 || divisor != 1 ? pixel_mean(&band, sums[c], c, divisor) : sums[c], c,
                  band.result_count, column, row);
}

#endif
