/* The GPU's PNG coder. One launch takes a band from pixels to finished chunks, which it writes
 * straight into the file's pinned blocks; the host only adds them up. */
#include <cub/block/block_reduce.cuh>

#include "deflate/coding.cuh"
#include "deflate/crc.cuh"
#include "deflate/filter.cuh"
#include "deflate/hash.cuh"
#include "deflate/match.cuh"
#include "deflate/pack.cuh"
#include "deflate/period.cuh"
#include "deflate/send.cuh"
#include "eval/field.cuh"
#include "passes.cuh"

namespace
{

using adler_reduce = cub::BlockReduce<adler_sums, SLICE_THREADS>;

/* The hash tables take all the 48 KiB that every GPU gives a block, while no other stage runs. */
union slice_memory {
    hash_tables hashes;
    struct {
        band_sample sample;
        edge_vectors edges;
        adler_reduce::TempStorage adler;
        uint32_t periods[SLICE_WARPS];
        pack_memory pack;
        crc_memory crc;
        uint32_t bytes_before;
    } rest;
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
    __shared__ slice_memory shared;
    auto &memory = shared.rest;
    const band_coding coding = choose_coding(sample_band(band, memory.sample), band);
    const bool hashes = coding.search != SEARCH_NEARBY;
    const slice slice = slice_of_block(band, hashes ? MAX_DISTANCE : nearby_reach(band));

    filter_slice(band, coding.filter, slice, memory.edges);
    const adler_sums sums = adler_reduce(memory.adler).Sum(my_adler_sums(slice));
    if (threadIdx.x == 0)
        band.reports[blockIdx.x].adler = sums.checksum(slice.bytes);
    __syncthreads();

    if (coding.search == SEARCH_SHORT)
        find_candidates<true>(band, slice, shared.hashes);
    else if (coding.search == SEARCH_LONG)
        find_candidates<false>(band, slice, shared.hashes);
    const uint32_t period =
        coding.search == SEARCH_LONG ? find_period(band, slice, memory.periods) : 0;
    const token_list tokens = parse_segment(band, slice, hashes, period);
    const uint32_t end = pack_slice(memory.pack, slice, tokens, chunk_head_bytes(&band.run));
    frame_chunk(band, slice, end, memory.crc);

    const uint32_t bytes = end + CHUNK_CRC_BYTES;
    if (threadIdx.x == 0)
        band.reports[blockIdx.x].bytes = bytes;
    send_chunk(band, slice, band.output_start + bytes_before(band, memory.bytes_before), bytes);
}

/* Short segments spread a band over more of the GPU. But each slice costs some 60 bytes, so the
 * shortest are kept for small bands. */
uint32_t segment_bytes_for(uint32_t raw_bytes)
{
    constexpr uint32_t SMALL_BAND_BYTES = 8 * SLICE_WARPS * MAX_MATCH;
    const uint32_t matches = DIVIDE_UP(raw_bytes, MAX_SLICES * SLICE_WARPS * MAX_MATCH);
    return MAX(matches, raw_bytes <= SMALL_BAND_BYTES ? 1 : 2) * MAX_MATCH;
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

bool queue_coder(cuda_context *context, band_arguments *band, uint32_t slices, error *error)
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

bool encode_band(cuda_context *context, const pass *pass, uint32_t top, uint32_t rows,
                 chunk_run *run, file *file, error *error)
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

bool cuda_encode(cuda_context *context, const pass *pass, chunk_run *run, file *file, error *error)
{
    const uint32_t height = pass->scene.y.count;
    const auto band_rows =
        static_cast<uint32_t>(MAX_BAND_BYTES / (scene_row_bytes(&pass->scene) + 1));
    for (uint32_t top = 0; top < height; top += band_rows)
        if (!encode_band(context, pass, top, MIN(band_rows, height - top), run, file, error))
            return false;
    return true;
}
