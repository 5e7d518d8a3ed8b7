#include "cpu/field.h"

#include "cpu/paint.h"

enum {
    MAX_QUADRANT_BYTES = 272 << 20,
    /* A frame this small has too few bands for all the threads, so they draw it ahead in strips. */
    SMALL_FRAME_BYTES = 4 << 20,
};

struct field field_of(const struct pass *pass, const struct bessel *bessel,
                      double offsets[JOB_MAX_SIDE + BATCH_STEP])
{
    const struct scene *const scene = &pass->scene;
    const struct fold columns = fold_axis(&scene->x, scene->symmetric);
    for (int32_t k = 0; k < columns.count + BATCH_STEP; k++) {
        const int32_t column = fold_index(&columns, MIN(k, columns.count - 1));
        offsets[k] = pixel_offset(scene, &scene->x, (uint32_t)column);
    }
    return (struct field){pass, bessel, columns, fold_axis(&scene->y, scene->symmetric), offsets};
}

/* An odd number of cache lines, so that a column does not fall into one set of the cache. */
static size_t quadrant_stride(const struct fold *columns, const struct shading *shading)
{
    const size_t bytes = (size_t)columns->count * pixel_bytes(shading);
    return bytes < 1024 ? bytes : MIN(ROUND_UP(bytes, 64) | 64, BLOCK_BYTES);
}

/* 0 for a frame that is not drawn ahead. Dither comes after symmetry, so its pixels never repeat.
 */
static size_t quadrant_bound(const struct fold *columns, const struct fold *rows,
                             const struct shading *shading)
{
    const size_t bytes = view_bound((uint32_t)rows->count, quadrant_stride(columns, shading));
    const size_t limit =
        rows->mirror_sum != FOLD_NO_MIRROR ? MAX_QUADRANT_BYTES : SMALL_FRAME_BYTES;
    return !shading->dither && bytes <= limit ? ROUND_UP(bytes, BLOCK_BYTES) : 0;
}

size_t field_memory_bound(const struct scene *scene)
{
    const struct fold columns = fold_axis(&scene->x, scene->symmetric);
    const struct fold rows = fold_axis(&scene->y, scene->symmetric);
    return quadrant_bound(&columns, &rows, &scene->shading);
}

/* Swapping x and y would add a pixel's samples in another order, so there must be only one. */
static bool has_diagonal(const struct field *field)
{
    const struct scene *const scene = &field->pass->scene;
    return field->columns.mirror_sum != FOLD_NO_MIRROR &&
           field->rows.mirror_sum != FOLD_NO_MIRROR && scene->samples == 1 &&
           scene->x.pitch == scene->y.pitch &&
           pixel_offset(scene, &scene->x, (uint32_t)field->columns.start) ==
               pixel_offset(scene, &scene->y, (uint32_t)field->rows.start);
}

static bool evaluate_folded(const struct field *field, uint32_t row, int32_t first,
                            struct field_scratch *scratch)
{
    const struct scene *const scene = &field->pass->scene;
    scratch->evaluator.bessel = field->bessel;
    scratch->evaluator.cancel = field->pass->cancel;
    return evaluate_row(&scratch->evaluator, scene, field->offsets + first,
                        (size_t)(field->columns.count - first), pixel_offset(scene, &scene->y, row),
                        scratch->folded_values);
}

/* Writes the entries from `first` on. */
static bool paint_folded(const struct field *field, uint32_t row, int32_t first,
                         struct field_scratch *scratch, uint8_t *entries)
{
    const struct scene *const scene = &field->pass->scene;
    if (!evaluate_folded(field, row, first, scratch))
        return false;
    paint_values(scene, scratch->folded_values, (size_t)(field->columns.count - first), row,
                 entries + (size_t)first * pixel_bytes(&scene->shading));
    return true;
}

void field_report(const struct field *field, uint32_t first, uint32_t end)
{
    const uint64_t rows = field->pass->scene.y.count;
    const uint64_t entries = (uint64_t)field->rows.count;
    progress_advance(field->pass->cancel, rows * end / entries - rows * first / entries);
}

/* Strips are thinner where there would be too few of them to share out. */
static uint32_t strip_rows(const struct field *field)
{
    const uint32_t rows = (uint32_t)field->rows.count;
    return field->diagonal ? (rows < 1024 ? STRIP_ROWS / 2 : STRIP_ROWS)
                           : MIN(DIVIDE_UP(rows, 64), STRIP_ROWS);
}

/* Each strip within the square that the diagonal crosses is drawn from the diagonal rightwards, and
 * gives the strips below it their left parts. */
static bool draw_strip(void *context, uint32_t strip, void *scratch)
{
    const struct field *const field = context;
    const struct scene *const scene = &field->pass->scene;
    const uint32_t all_rows = (uint32_t)field->rows.count;
    const uint32_t side = field->diagonal ? MIN(all_rows, (uint32_t)field->columns.count) : 0;
    const uint32_t top = strip * strip_rows(field);
    const uint32_t end = MIN(top + strip_rows(field), all_rows);

    for (uint32_t k = top; k < end; k++) {
        const uint32_t row = (uint32_t)fold_index(&field->rows, (int32_t)k);
        if (!paint_folded(field, row, k < side ? (int32_t)top : 0, scratch,
                          view_row(&field->quadrant, k)))
            return false;
    }
    paint_transposed(&field->quadrant, pixel_bytes(&scene->shading), top, end - top, side);
    field_report(field, top, end);
    return true;
}

bool field_draw_ahead(struct field *field, struct thread_pool *threads,
                      struct field_scratch *scratch, struct error *error)
{
    const struct pass *const pass = field->pass;
    const struct shading *const shading = &pass->scene.shading;
    const size_t bound = quadrant_bound(&field->columns, &field->rows, shading);
    if (bound == 0)
        return true;

    const uint32_t rows = (uint32_t)field->rows.count;
    if (!store_open(&field->store, pass->pool, bound, error) ||
        !store_grow_view(&field->store, rows, quadrant_stride(&field->columns, shading),
                         &field->quadrant, error))
        return false;
    field->diagonal = has_diagonal(field);
    thread_pool_run(threads, draw_strip, field, DIVIDE_UP(rows, strip_rows(field)), scratch);
    return cancel_check(pass->cancel, error);
}

void field_close(struct field *field)
{
    store_close(&field->store);
}

const double *field_values(const struct field *field, uint32_t row, struct field_scratch *scratch)
{
    if (!evaluate_folded(field, row, 0, scratch))
        return NULL;
    if (field->columns.mirror_sum == FOLD_NO_MIRROR)
        return scratch->folded_values;
    paint_unfolded(&field->columns, scratch->folded_values, sizeof(double),
                   field->pass->scene.x.count, scratch->values);
    return scratch->values;
}

bool field_pixels(const struct field *field, uint32_t row, struct field_scratch *scratch,
                  uint8_t *pixels)
{
    const struct scene *const scene = &field->pass->scene;
    const uint32_t size = pixel_bytes(&scene->shading);
    if (field->quadrant.pieces != NULL) {
        const uint32_t k = (uint32_t)fold_entry(&field->rows, (int32_t)row);
        paint_unfolded(&field->columns, view_row(&field->quadrant, k), size, scene->x.count,
                       pixels);
        return !is_cancelled(field->pass->cancel);
    }

    progress_advance(field->pass->cancel, 1);
    if (scene->shading.dither || field->columns.mirror_sum == FOLD_NO_MIRROR) {
        const double *const values = field_values(field, row, scratch);
        if (values != NULL)
            paint_values(scene, values, scene->x.count, row, pixels);
        return values != NULL;
    }
    if (!paint_folded(field, row, 0, scratch, scratch->folded_pixels))
        return false;
    paint_unfolded(&field->columns, scratch->folded_pixels, size, scene->x.count, pixels);
    return true;
}
