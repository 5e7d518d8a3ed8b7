#include "cpu/evaluate.h"

#include "cpu/eval/combine.h"

_Static_assert(PATCH_COLUMNS *PATCH_ROWS <= BATCH, "a patch is one batch");

/* Points and shapes want patches that are compact, so that few sites matter to each. */
static bool has_sites(const struct scene *scene)
{
    return scene->source.kind == SOURCE_POINTS || scene->source.kind == SOURCE_SHAPE;
}

uint32_t strip_max_rows(const struct scene *scene, uint32_t columns)
{
    if (has_sites(scene))
        return MIN(PATCH_ROWS, STRIP_MAX_PIXELS / columns);
    return scene->source.kind == SOURCE_MASK ? 1 : MAX(BATCH / columns, 1);
}

VECTORISED
static void find_places(const struct scene *scene, const struct patch *patch,
                        struct sample_batch *batch)
{
    const int32_t left = (int32_t)(scene->x.first + patch->left);
    const double across = sample_offset(patch->across, scene->samples);
    const size_t columns = patch->columns;
    for (uint32_t row = 0; row < patch->rows; row++) {
        const double y = patch_y(scene, patch, row);
        FOR_EACH (i, columns) {
            batch->column[row * columns + i] = left + (int32_t)i + across;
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

/* The work that the patches of a strip share, for the samples `strip->down` of its pixels. */
static void prepare_rows(struct evaluator *evaluator, const struct scene *scene,
                         const struct patch *strip)
{
    if (scene->source.kind == SOURCE_SHAPE)
        find_inside(scene, strip, evaluator->inside);
    if (scene->source.kind == SOURCE_MASK) {
        const struct mask_grid grid =
            mask_grid_of(&scene->source.sites.mask, scene->x.first, scene->y.first + strip->top,
                         scene->samples, scene->x.pitch, scene->y.pitch);
        mask_envelope_build(&evaluator->envelope, &grid, (int32_t)strip->down,
                            (int32_t)(strip->columns * scene->samples));
    }
}

static bool evaluate_patch(struct evaluator *evaluator, const struct strip *strip,
                           const struct patch *patch, double *results)
{
    const struct scene *const scene = strip->scene;
    const enum source_kind kind = scene->source.kind;
    struct sample_batch *const batch = &evaluator->batch;
    batch->mirrored = false;
    if (scene->source.combine != COMBINE_NEAREST)
        return combine_points(&evaluator->interpreter, scene, patch, strip->cancel, batch, results);

    batch->count = (size_t)patch->columns * patch->rows;
    if ((scene->reads & READS_PLACE) != 0)
        find_places(scene, patch, batch);
    if (has_sites(scene) &&
        !find_nearest(scene, patch, &evaluator->shared_sites, strip->cancel, batch))
        return false;
    if (kind == SOURCE_SHAPE)
        read_inside(scene, evaluator->inside, patch, batch);
    if (kind == SOURCE_MASK)
        mask_envelope_read(
            &evaluator->envelope, (int32_t)(patch->left * scene->samples + patch->across),
            (int32_t)scene->samples, batch->count, batch->dx, batch->dy, batch->sign);
    const bool may_be_zero = kind != SOURCE_CENTRE || find_centre(strip, patch, 0, batch);
    interpret(&evaluator->interpreter, scene, batch, may_be_zero, results);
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
            if (!in_place)
                add_patch(strip, &patch, evaluator->results, values);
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
        bool may_be_zero = false;
        for (size_t side = 0; side < 2; side++) {
            patch.left = lefts[side];
            may_be_zero = find_centre(strip, &patch, side * patch.columns, batch);
        }
        batch->count = (size_t)2 * patch.columns;
        interpret(&evaluator->interpreter, strip->scene, batch, may_be_zero, evaluator->results);
        for (size_t side = 0; side < 2; side++)
            add_patch(strip, &patch, evaluator->results + side * patch.columns,
                      evaluator->values + (size_t)lefts[side] * strip->scene->result_count);
    }
    return !is_cancelled(strip->cancel);
}

bool evaluate_strip(struct evaluator *evaluator, const struct strip *strip)
{
    const struct scene *const scene = strip->scene;
    const int32_t mirror_sum = shared_mirror_sum(strip);
    for (uint32_t down = 0; down < scene->samples; down++) {
        const struct patch patch = {strip->left, strip->top, strip->columns, strip->rows, 0, down};
        prepare_rows(evaluator, scene, &patch);
        if (mirror_sum != FOLD_NO_MIRROR
                ? !evaluate_mirrored(evaluator, strip, (uint32_t)mirror_sum)
                : !evaluate_columns(evaluator, strip, patch, 0, strip->columns))
            return false;
    }
    take_means(scene, (size_t)strip->columns * strip->rows, evaluator->values);
    return true;
}
