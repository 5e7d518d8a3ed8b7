#include "search/distance.cuh"

#include "radial/inside.h"
#include "search/earth.cuh"
#include "search/labels.cuh"
#include "search/mask.cuh"
#include "search/nearest.cuh"

namespace
{

/* At 20 to 36 bytes each, these take up to 1.2 GB. */
constexpr uint64_t WINDOW_MAX_SAMPLES = 1 << 25;

/* Lays out `found` in the context's buffer, and after it the scratch for finding it. */
bool reserve_distances(cuda_context *context, const scene &band, sample_axis columns,
                       sample_axis rows, distances *found, uint8_t **scratch_dev, error *error)
{
    const uint32_t width = sample_count(&columns), height = sample_count(&rows);
    const bool second = (band.reads & READS_SECOND) != 0;
    const size_t entries = ROUND_UP(size_t{width} * height, 64);
    const size_t tags_at = entries * sizeof(double2),
                 second_at = tags_at + entries * sizeof(int32_t);
    const size_t labels_at = second_at + (second ? entries * sizeof(double) : 0);
    const size_t scratch_at =
        labels_at + (searches_labels(&band) ? entries * sizeof(label_answer) : 0);
    const size_t scratch_bytes = band.source.kind == SOURCE_MASK
                                     ? mask_scratch_bytes(width, height)
                                     : sizeof(uint32_t) * inside_words(&columns) * height;
    if (!reserve(context, &context->distances, scratch_at + scratch_bytes, error))
        return false;

    uint8_t *const data_dev = context->distances.data_dev;
    *found = {width,
              reinterpret_cast<double2 *>(data_dev),
              reinterpret_cast<int32_t *>(data_dev + tags_at),
              second ? reinterpret_cast<double *>(data_dev + second_at) : nullptr,
              columns.first,
              rows.first,
              searches_labels(&band) ? reinterpret_cast<label_answer *>(data_dev + labels_at)
                                     : nullptr};
    *scratch_dev = data_dev + scratch_at;
    return true;
}

/* Fills the `rows` of `found`, which may have more. */
bool queue_search(cuda_context *context, const scene &band, sample_axis columns, sample_axis rows,
                  distances found, uint8_t *scratch_dev, error *error)
{
    const uint32_t skipped = (rows.first - found.top) * rows.samples * found.columns;
    found.offsets_dev += skipped;
    found.tags_dev += skipped;
    found.second2_dev += found.second2_dev != nullptr ? skipped : 0;
    found.labels_dev += found.labels_dev != nullptr ? skipped : 0;
    found.top = rows.first;
    if (found.labels_dev != nullptr &&
        !queue_labels(context, band, sample_count(&rows), found, error))
        return false;
    if (band.source.kind == SOURCE_MASK)
        return queue_mask_transform(context,
                                    mask_grid_of(&band.source.sites.mask, columns.first, rows.first,
                                                 band.samples, band.x.pitch, band.y.pitch),
                                    found.columns, sample_count(&rows), scratch_dev,
                                    found.offsets_dev, found.tags_dev, error);
    return (is_on_earth(&band.source) ? queue_earth_distances : queue_nearest)(
        context, band, columns, rows, found, reinterpret_cast<uint32_t *>(scratch_dev), error);
}

} // namespace

bool queue_distances(cuda_context *context, const scene &band, sample_axis columns,
                     sample_axis rows, distances *found, error *error)
{
    uint8_t *scratch_dev = nullptr;
    return reserve_distances(context, band, columns, rows, found, &scratch_dev, error) &&
           queue_search(context, band, columns, rows, *found, scratch_dev, error);
}

bool search_window(cuda_context *context, error *error)
{
    const scene &scene = context->loaded;
    const sample_axis columns = {scene.x.first, scene.x.count, scene.samples};
    const sample_axis rows = {scene.y.first, scene.y.count, scene.samples};
    const uint64_t row_samples = uint64_t{sample_count(&columns)} * scene.samples;
    if (row_samples * rows.count > WINDOW_MAX_SAMPLES)
        return true;
    uint8_t *scratch_dev = nullptr;
    struct error refusal;
    if (!reserve_distances(context, scene, columns, rows, &context->found, &scratch_dev,
                           &refusal)) {
        if (refusal.code != ERROR_OVERLOADED)
            *error = refusal;
        return refusal.code == ERROR_OVERLOADED;
    }

    /* In pieces, between which other jobs get the GPU. */
    const auto most_rows =
        static_cast<uint32_t>(MAX(DISTANCE_MAX_SAMPLES / row_samples, uint64_t{1}));
    for (uint32_t top = 0; top < rows.count && *cancel_signal_of(context).cancelled == 0;
         top += most_rows) {
        const sample_axis piece = {rows.first + top, MIN(most_rows, rows.count - top),
                                   rows.samples};
        if (!queue_search(context, scene, columns, piece, context->found, scratch_dev, error) ||
            !finish(context, error))
            return false;
    }
    return true;
}
