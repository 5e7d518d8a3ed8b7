#include "cpu/evaluate.h"

#include "cpu/eval/combine.h"
#include "cpu/eval/earth_combine.h"
#include "cpu/search/earth.h"
#include "cpu/search/inside.h"

_Static_assert(PATCH_COLUMNS *PATCH_ROWS <= BATCH, "a patch is one batch");

/* Points and shapes want patches that are compact, so that few sites matter to each. */
static bool has_sites(const struct scene *scene)
{
    return scene->source.kind == SOURCE_POINTS || scene->source.kind == SOURCE_SHAPE;
}

/* The most compact patch has all the samples of a few pixels. */
static bool takes_adjacent_samples(const struct scene *scene)
{
    return has_sites(scene);
}

static bool is_filling_cache(const struct strip *strip)
{
    return strip->cache->values != NULL && !strip->cache->is_filled;
}

static bool takes_tall_patches(const struct scene *scene)
{
    enum { MIN_SITES = 1024, MIN_ELONGATION = 16 };
    return scene->source.sites.tree.site_count >= MIN_SITES && scene->samples == 1 &&
           scene->source.combine == COMBINE_NEAREST &&
           scene->x.pitch >= MIN_ELONGATION * scene->y.pitch;
}

uint32_t strip_max_rows(const struct scene *scene, uint32_t columns)
{
    if (is_msdf(&scene->source))
        return MIN(MSDF_STRIP_ROWS, STRIP_MAX_PIXELS / columns);
    if (takes_tall_patches(scene))
        return MIN(TALL_PATCH_ROWS,
                   TAPE_MAX_RESULTS / scene->result_count * STRIP_MAX_PIXELS / columns);
    if (has_sites(scene))
        return MIN(patch_pixel_rows(takes_adjacent_samples(scene) ? scene->samples : 1),
                   STRIP_MAX_PIXELS / columns);
    return scene->source.kind == SOURCE_MASK ? 1 : MAX(BATCH / columns, 1);
}

VECTORISED
static void find_places(const struct scene *scene, const struct patch *patch,
                        struct sample_batch *batch)
{
    const int32_t left = (int32_t)(scene->x.first + patch->left);
    const double across = sample_offset(patch->across, scene->samples);
    const size_t columns = patch->columns;
    if (patch->adjacent)
        adjacent_places(scene->x.first, scene->samples, patch->left, columns, batch->column);
    else
        FOR_EACH (i, columns)
            batch->column[i] = left + (int32_t)i + across;
    for (uint32_t row = 0; row < patch->rows; row++) {
        const double y = patch_y(scene, patch, row);
        FOR_EACH (i, columns) {
            batch->column[row * columns + i] = batch->column[i];
            batch->row[row * columns + i] = y;
        }
    }
}

/* Fills the batch from sample `first` on. Returns whether a sample may lie on the centre. */
VECTORISED
static bool find_centre(const struct strip *strip, const struct patch *patch, size_t first,
                        struct sample_batch *batch)
{
    const struct scene *const scene = strip->scene;
    const double across = sample_offset(patch->across, scene->samples);
    const double down = sample_offset(patch->down, scene->samples);
    const double *const offsets = strip->offsets + patch->left;
    const size_t columns = patch->columns;
    bool meets_centre = false;
    for (uint32_t row = 0; row < patch->rows; row++) {
        const int32_t index = fold_index(strip->row_fold, (int32_t)(patch->top + row));
        const double dy = pixel_offset(scene, &scene->y, (uint32_t)index) + down;
        meets_centre |= squared_distance(scene, 0, dy) == 0;
        FOR_EACH (i, columns) {
            batch->dx[first + row * columns + i] = offsets[i] + across;
            batch->dy[first + row * columns + i] = dy;
        }
    }
    return meets_centre;
}

/* The work that a row of patches shares. `rows` is a patch as wide as the window. */
static void prepare_rows(struct evaluator *evaluator, const struct strip *strip,
                         const struct patch *rows)
{
    const struct scene *const scene = strip->scene;
    if (strip->cache->is_filled)
        return;
    if (scene->source.kind == SOURCE_SHAPE)
        (is_on_earth(&scene->source) ? find_inside_on_earth : find_inside)(scene, rows,
                                                                           evaluator->inside);
    if (scene->source.kind == SOURCE_MASK) {
        const struct mask_grid grid =
            mask_grid_of(&scene->source.sites.mask, scene->x.first, scene->y.first + rows->top,
                         scene->samples, scene->x.pitch, scene->y.pitch);
        mask_envelope_build(&evaluator->envelope, &grid, (int32_t)rows->down,
                            (int32_t)(rows->columns * scene->samples));
    }
    if (searches_labels(scene))
        labels_prepare_row(&evaluator->labels, scene, rows);
}

/* Finds the nearest place on the source for each sample. Returns false if the job was cancelled. */
static bool search_patch(struct evaluator *evaluator, const struct strip *strip,
                         const struct patch *patch)
{
    const struct scene *const scene = strip->scene;
    struct sample_batch *const batch = &evaluator->batch;
    if (scene->source.kind == SOURCE_MASK)
        mask_envelope_read(
            &evaluator->envelope, (int32_t)(patch->left * scene->samples + patch->across),
            (int32_t)scene->samples, batch->count, batch->dx, batch->dy, batch->sign);
    else if (is_on_earth(&scene->source)
                 ? !find_nearest_on_earth(scene, patch, strip->cancel, batch)
                 : !find_nearest(scene, patch, &evaluator->nearest, strip->cancel, batch))
        return false;
    if (scene->source.kind == SOURCE_SHAPE)
        read_inside(scene, evaluator->inside, patch, batch);
    if (searches_labels(scene))
        labels_find(&evaluator->labels, scene, patch, batch);
    return true;
}

static bool evaluate_patch(struct evaluator *evaluator, const struct strip *strip,
                           const struct patch *patch, double *results)
{
    const struct scene *const scene = strip->scene;
    const bool has_source = scene->source.kind != SOURCE_CENTRE;
    struct sample_batch *const batch = &evaluator->batch;
    batch->mirrored = false;
    if (scene->source.combine != COMBINE_NEAREST)
        return (is_on_earth(&scene->source) ? combine_points_on_earth : combine_points)(
            &evaluator->interpreter, scene, patch, strip->cancel, batch, results);

    batch->count = (size_t)patch->columns * patch->rows;
    if ((scene->reads & READS_PLACE) != 0)
        find_places(scene, patch, batch);
    if (has_source && !strip->cache->is_filled && !search_patch(evaluator, strip, patch))
        return false;
    if (strip->cache->values != NULL)
        distance_cache_exchange(strip->cache, scene, patch, batch);
    const bool may_be_zero = has_source || find_centre(strip, patch, 0, batch);
    if (!is_filling_cache(strip))
        interpret(&evaluator->interpreter, scene, batch, may_be_zero, results);
    if (is_on_earth(&scene->source))
        blank_beyond_poles(scene, patch, results);
    return true;
}

/* `channels` is a constant. */
HOST_DEVICE void add_rows(const struct patch *patch, const double *results, size_t channels,
                          size_t stride, double *values)
{
    const size_t columns = patch->columns;
    const bool first = patch->across == 0 && patch->down == 0;
    for (size_t row = 0; row < patch->rows; row++, results += columns, values += stride) {
        FOR_EACH (i, columns) {
            for (size_t c = 0; c < channels; c++) {
                const double sum = values[i * channels + c] + results[c * BATCH + i];
                values[i * channels + c] = first ? results[c * BATCH + i] : sum;
            }
        }
    }
}

VECTORISED
static void add_patch(const struct strip *strip, const struct patch *patch, const double *results,
                      double *values)
{
    const size_t channels = strip->scene->result_count;
    if (channels == 1)
        add_rows(patch, results, 1, strip->columns, values);
    else if (channels == 3)
        add_rows(patch, results, 3, (size_t)3 * strip->columns, values);
    else
        add_rows(patch, results, 4, (size_t)4 * strip->columns, values);
}

/* Adds each `samples` values of a row to one pixel's sum, in their order. */
HOST_DEVICE void add_runs(const double *results, size_t samples, size_t pixels, size_t channels,
                          bool first, double *sums)
{
    FOR_EACH (i, pixels) {
        double sum = first ? -0.0 : sums[i * channels];
        for (size_t k = 0; k < samples; k++)
            sum += results[i * samples + k];
        sums[i * channels] = sum;
    }
}

/* As add_patch(), for a patch of adjacent samples, which holds whole rows of each pixel's. */
VECTORISED
static void add_adjacent(const struct strip *strip, const struct patch *patch,
                         const double *results, double *values)
{
    const size_t channels = strip->scene->result_count;
    const uint32_t samples = strip->scene->samples, pixels = patch->columns / samples;
    uint32_t down = patch->top % samples;
    values +=
        ((size_t)(patch->top / samples - strip->top) * strip->columns + patch->left / samples) *
        channels;
    for (uint32_t row = 0; row < patch->rows; row++, results += patch->columns) {
        if (channels == 1 && samples == 2)
            add_runs(results, 2, pixels, 1, down == 0, values);
        else if (channels == 1 && samples == 4)
            add_runs(results, 4, pixels, 1, down == 0, values);
        else
            for (size_t c = 0; c < channels; c++)
                add_runs(results + c * BATCH, samples, pixels, channels, down == 0, values + c);
        if (++down == samples)
            down = 0, values += strip->columns * channels;
    }
}

VECTORISED
static void take_means(const struct scene *shared, size_t pixels, double *values)
{
    const struct scene scene = *shared;
    const size_t channels = scene.result_count;
    if (scene.samples == 1 && scene.divisor == 1)
        return;
    if (channels <= ALPHA_CHANNEL)
        FOR_EACH (i, pixels * channels)
            values[i] = pixel_mean(&scene, values[i], 0, scene.divisor);
    else
        FOR_EACH (i, pixels * channels)
            values[i] = pixel_mean(&scene, values[i], i % TAPE_MAX_RESULTS, scene.divisor);
}

/* The strip's columns from `first` up to `end`. May overwrite a few values after them. */
static bool evaluate_columns(struct evaluator *evaluator, const struct strip *strip,
                             struct patch patch, uint32_t first, uint32_t end)
{
    const struct scene *const scene = strip->scene;
    const uint32_t patch_columns = has_sites(scene) ? PATCH_COLUMNS : BATCH;
    /* Where a patch's results are its pixels' values, in one piece, they are written in place. */
    const bool in_place = scene->samples == 1 && scene->result_count == 1 && !has_sites(scene);

    for (uint32_t done = first; done < end; done += patch_columns) {
        double *const values = evaluator->values + (size_t)done * scene->result_count;
        patch.left = strip->left + done;
        patch.columns = MIN(end - done, patch_columns);
        for (patch.across = 0; patch.across < scene->samples; patch.across++) {
            if (is_cancelled(strip->cancel) ||
                !evaluate_patch(evaluator, strip, &patch, in_place ? values : evaluator->results))
                return false;
            if (!in_place && !is_filling_cache(strip))
                add_patch(strip, &patch, evaluator->results, values);
        }
    }
    return true;
}

/* Takes the strip's samples in rows of patches, from the top. So each pixel's are added in order.
 */
static bool evaluate_adjacent(struct evaluator *evaluator, const struct strip *strip)
{
    const struct scene *const scene = strip->scene;
    const uint32_t samples = scene->samples, width = strip->columns * samples;
    const uint32_t end = (strip->top + strip->rows) * samples;
    const uint32_t rows = samples == 1 ? MAX(strip->rows, PATCH_ROWS) : PATCH_ROWS;
    const uint32_t max_rows = MIN(COUNT_OF(evaluator->inside) / DIVIDE_UP(width, 32), rows);
    const uint32_t max_columns = rows > PATCH_ROWS ? BATCH / ROUND_UP(rows, 2 * PATCH_ROWS)
                                                   : patch_pixel_columns(samples) * samples;
    struct patch patch = {.top = strip->top * samples, .adjacent = true};
    for (; patch.top < end; patch.top += patch.rows) {
        patch.left = 0, patch.columns = width, patch.rows = MIN(end - patch.top, max_rows);
        prepare_rows(evaluator, strip, &patch);
        for (; patch.left < width; patch.left += patch.columns) {
            patch.columns = MIN(width - patch.left, max_columns);
            if (is_cancelled(strip->cancel) ||
                !evaluate_patch(evaluator, strip, &patch, evaluator->results))
                return false;
            if (is_filling_cache(strip))
                continue;
            if (samples > 1)
                add_adjacent(strip, &patch, evaluator->results, evaluator->values);
            else
                add_patch(strip, &patch, evaluator->results,
                          evaluator->values + (size_t)patch.left * scene->result_count);
        }
    }
    return true;
}

/* Where a formula reads a direction, a pixel and its mirror image still share r, what follows from
 * it, and most of the work for theta. Returns the sum of their columns, or FOLD_NO_MIRROR. */
static int32_t shared_mirror_sum(const struct strip *strip)
{
    const struct scene *const scene = strip->scene;
    const bool shares = scene->source.kind == SOURCE_CENTRE && !scene->symmetric &&
                        (scene->reads & READS_PLACE) == 0 && !scene->x.wraps &&
                        scene->samples == 1 && strip->rows == 1;
    return shares ? fold_axis(&scene->x, true).mirror_sum : FOLD_NO_MIRROR;
}

/* Takes the row from the outside inwards, with a patch from each side in one batch. */
static bool evaluate_mirrored(struct evaluator *evaluator, const struct strip *strip,
                              uint32_t mirror_sum)
{
    const uint32_t end = MIN(mirror_sum + 1, strip->columns), first = mirror_sum + 1 - end;
    const uint32_t pairs = (end - first) / 2 / BATCH_STEP * BATCH_STEP;
    struct patch patch = {.top = strip->top, .rows = 1};
    if (!evaluate_columns(evaluator, strip, patch, 0, first) ||
        !evaluate_columns(evaluator, strip, patch, first + pairs, end - pairs) ||
        !evaluate_columns(evaluator, strip, patch, end, strip->columns))
        return false;

    struct sample_batch *const batch = &evaluator->batch;
    batch->mirrored = true;
    for (uint32_t done = 0; done < pairs && !is_cancelled(strip->cancel); done += patch.columns) {
        patch.columns = MIN(pairs - done, BATCH / 2);
        const uint32_t lefts[2] = {first + done, end - done - patch.columns};
        patch.left = lefts[1];
        const bool may_be_zero = find_centre(strip, &patch, patch.columns, batch);
        patch.left = lefts[0];
        if (may_be_zero)
            find_centre(strip, &patch, 0, batch);
        batch->count = (size_t)2 * patch.columns;
        interpret(&evaluator->interpreter, strip->scene, batch, may_be_zero, evaluator->results);
        for (size_t side = 0; side < 2; side++)
            add_patch(strip, &patch, evaluator->results + side * patch.columns,
                      evaluator->values + (size_t)lefts[side] * strip->scene->result_count);
    }
    return !is_cancelled(strip->cancel);
}

/* Takes one of each pixel's samples at a time. */
static bool evaluate_by_sample(struct evaluator *evaluator, const struct strip *strip)
{
    const int32_t mirror_sum = shared_mirror_sum(strip);
    for (uint32_t down = 0; down < strip->scene->samples; down++) {
        const struct patch patch = {strip->left, strip->top, strip->columns, strip->rows, 0, down};
        prepare_rows(evaluator, strip, &patch);
        if (mirror_sum != FOLD_NO_MIRROR
                ? !evaluate_mirrored(evaluator, strip, (uint32_t)mirror_sum)
                : !evaluate_columns(evaluator, strip, patch, 0, strip->columns))
            return false;
    }
    return true;
}

bool evaluate_strip(struct evaluator *evaluator, const struct strip *strip)
{
    if (is_msdf(&strip->scene->source)
            ? !msdf_evaluate(strip->scene, strip->top, strip->rows, &evaluator->msdf, strip->cancel,
                             evaluator->values)
            : !(takes_adjacent_samples(strip->scene) ? evaluate_adjacent
                                                     : evaluate_by_sample)(evaluator, strip))
        return false;
    if (!is_filling_cache(strip))
        take_means(strip->scene, (size_t)strip->columns * strip->rows, evaluator->values);
    return true;
}
