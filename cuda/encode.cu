/* The GPU's PNG coder. One launch takes a band from pixels to finished chunks, which it writes
 * straight into the file's pinned blocks; the host only adds them up. */
#include <cub/block/block_reduce.cuh>

#include "crc.cuh"
#include "field.cuh"
#include "filter.cuh"
#include "match.cuh"
#include "pack.cuh"
#include "passes.cuh"
#include "send.cuh"

namespace
{

using adler_reduce = cub::BlockReduce<adler_sums, SLICE_THREADS>;

struct slice_memory {
    adler_reduce::TempStorage adler;
    hash_table hashes;
    pack_memory pack;
    crc_memory crc;
    uint32_t bytes_before;
};

/* Puts the length and type before the data that ends at `end`, and the CRC after it. */
__device__ void frame_chunk(const band_arguments &band, const slice &slice, uint32_t end,
                            crc_memory &memory)
{
    auto *const chunk_dev = reinterpret_cast<uint8_t *>(slice.chunk_dev);
    if (threadIdx.x == 0)
        chunk_put_head(&band.run, blockIdx.x, end - chunk_head_bytes(&band.run), chunk_dev);
    const uint32_t crc = block_crc(memory, slice.chunk_dev, CHUNK_LENGTH_BYTES, end);
    if (threadIdx.x == 0)
        put_big_endian(chunk_dev + end, crc);
}

__global__
__launch_bounds__(SLICE_THREADS) void encode_kernel(const __grid_constant__ band_arguments band)
{
    __shared__ slice_memory memory;
    const filter filter = choose_filter(band);
    const bool busy = filter == FILTER_UP;
    slice slice = slice_of_block(band);
    slice.history =
        min(slice.start, ROUND_UP(busy ? band.pixel_bytes : row_search_reach(band), 16));

    const adler_sums sums = adler_reduce(memory.adler).Sum(filter_slice(band, filter, slice));
    if (threadIdx.x == 0)
        band.reports[blockIdx.x].adler = sums.checksum(slice.bytes);
    __syncthreads();

    if (busy)
        suggest_matches(band, slice, memory.hashes);
    const token_list tokens = busy ? parse_suggested(band, slice) : parse_by_rows(band, slice);
    const uint32_t end = pack_slice(memory.pack, slice, tokens, chunk_head_bytes(&band.run));
    frame_chunk(band, slice, end, memory.crc);

    const uint32_t bytes = end + CHUNK_CRC_BYTES;
    if (threadIdx.x == 0)
        band.reports[blockIdx.x].bytes = bytes;
    send_chunk(band, slice, band.output_start + bytes_before(band, memory.bytes_before), bytes);
}

/* Short segments spread a small band over more of the GPU, but each slice costs some 60 bytes. */
uint32_t segment_bytes_for(uint32_t raw_bytes)
{
    const uint32_t per_warp = DIVIDE_UP(raw_bytes, MAX_SLICES * SLICE_WARPS);
    return per_warp <= 512 ? 512 : ROUND_UP(per_warp, SEGMENT_STEP);
}

/* Reserves space for the worst case at the end of the store, and tells where it starts. */
bool reserve_output(store *store, uint32_t raw_bytes, band_arguments *band, size_t *start,
                    error *error)
{
    if (!store_grow(store, encode_bound(raw_bytes), start, error))
        return false;
    band->output_start = *start % BLOCK_BYTES;
    for (size_t i = *start / BLOCK_BYTES; i < store->block_count; i++)
        band->output_blocks[i - *start / BLOCK_BYTES] = store->blocks[i];
    return true;
}

bool queue_coder(context *context, band_arguments *band, uint32_t slices, error *error)
{
    if (!reserve(context, &context->scratch, size_t{slices} * slice_scratch_bytes(*band), error))
        return false;
    band->pixels_dev = context->pixels.data_dev;
    band->scratch_dev = context->scratch.data_dev;
    band->sizes_dev = context->sizes_dev + MAX_SLICES * context->turn;
    band->next_sizes_dev = context->sizes_dev + MAX_SLICES * (context->turn ^ 1);
    band->reports = context->reports;
    if (!launch(context, encode_kernel, slices, SLICE_THREADS, *band, error))
        return false;
    context->turn ^= 1;
    return true;
}

bool encode_band(context *context, const pass *pass, uint32_t top, uint32_t rows, chunk_run *run,
                 file *file, error *error)
{
    band_arguments band = {};
    band.row_bytes = static_cast<uint32_t>(scene_row_bytes(&pass->scene));
    band.rows = rows;
    band.pixel_bytes = pixel_bytes(&pass->scene.shading);
    band.run = *run;
    const uint32_t raw_bytes = rows * band_stride(band);
    band.segment_bytes = segment_bytes_for(raw_bytes);
    const uint32_t capacity = slice_capacity(band);
    const uint32_t slices = DIVIDE_UP(raw_bytes, capacity);

    size_t start = 0;
    const bool queued = draw_band(context, pass, top, rows, error) &&
                        reserve_output(&file->store, raw_bytes, &band, &start, error) &&
                        queue_coder(context, &band, slices, error);
    if (!finish_after(queued, context, error))
        return false;

    size_t used = 0;
    for (uint32_t i = 0; i < slices; i++) {
        const slice_report report = context->reports[i];
        chunk_run_advance(run, report.adler, MIN(capacity, raw_bytes - i * capacity));
        used += report.bytes;
    }
    store_shrink(&file->store, start + used);
    return file_add_stored(file, start, used, error);
}

} // namespace

bool cuda_encode(context *context, const pass *pass, chunk_run *run, file *file, error *error)
{
    const uint32_t height = pass->scene.y.count;
    const auto band_rows =
        static_cast<uint32_t>(MAX_BAND_BYTES / (scene_row_bytes(&pass->scene) + 1));
    for (uint32_t top = 0; top < height; top += band_rows)
        if (!encode_band(context, pass, top, MIN(band_rows, height - top), run, file, error))
            return false;
    return true;
}
