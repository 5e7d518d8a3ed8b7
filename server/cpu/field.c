#include "cpu/field.h"

#include "cpu/pixels/mirror.h"
#include "cpu/pixels/paint.h"

enum {
    MAX_QUADRANT_BYTES = 272 << 20,
    /* A frame this small has too few bands for all the threads, so they draw it ahead in strips. */
    SMALL_FRAME_BYTES = 4 << 20,
};

struct field field_of(const struct pass *pass, struct field_setup *setup)
{
    const struct scene *const scene = &pass->scene;
    const struct fold columns = fold_axis(&scene->x, scene->symmetric);
    for (int32_t k = 0; k < columns.count; k++)
        setup->offsets[k] = pixel_offset(scene, &scene->x, (uint32_t)fold_index(&columns, k));
    return (struct field){pass, setup, columns, fold_axis(&scene->y, scene->symmetric)};
}

/* An odd number of cache lines, so that a column does not fall into one set of the cache. */
static size_t quadrant_stride(const struct fold *columns, const struct shading *shading)
{
    const size_t bytes = (size_t)columns->count * pixel_bytes(shading);
    return bytes < 1024 ? bytes : MIN(ROUND_UP(bytes, 64) | 64, BLOCK_BYTES);
}

/* 0 for a frame that is not drawn ahead, such as a dithered one, whose pixels are not symmetric. */
static size_t quadrant_bound(const struct fold *columns, const struct fold *rows,
                             const struct shading *shading)
{
    if ((size_t)columns->count * pixel_bytes(shading) > BLOCK_BYTES)
        return 0;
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

struct row_reader row_reader_of(const struct field *field, const struct fold *rows, uint32_t end,
                                uint32_t left, struct field_scratch *scratch)
{
    scratch->evaluator.interpreter.bessel = field->setup->bessel;
    const struct strip strip = {&field->pass->scene,
                                field->pass->cancel,
                                &field->setup->cache,
                                field->setup->offsets,
                                rows,
                                left,
                                .columns = (uint32_t)field->columns.count - left};
    return (struct row_reader){field, scratch, strip, end};
}

/* As read_unfolded_row(), with a pixel for each entry of the columns. */
static const double *read_row(struct row_reader *reader, uint32_t k)
{
    struct strip *const strip = &reader->strip;
    struct evaluator *const evaluator = &reader->scratch->evaluator;
    if (k >= strip->top + strip->rows) {
        strip->top = k;
        strip->rows = MIN(strip_max_rows(strip->scene, strip->columns), reader->end - k);
        if (!evaluate_strip(evaluator, strip))
            return NULL;
    }
    return evaluator->values +
           (size_t)(k - strip->top) * strip->columns * strip->scene->result_count;
}

const double *read_unfolded_row(struct row_reader *reader, uint32_t k)
{
    const struct scene *const scene = reader->strip.scene;
    const double *const values = read_row(reader, k);
    if (values == NULL || reader->field->columns.mirror_sum == FOLD_NO_MIRROR)
        return values;
    mirror_row(&reader->field->columns, values, scene->result_count * (uint32_t)sizeof(double),
               scene->x.count, reader->scratch->unfolded_values);
    return reader->scratch->unfolded_values;
}

/* Writes the reader's entries of `entries`. Not for dither. */
static bool paint_folded(struct row_reader *reader, uint32_t k, uint8_t *entries)
{
    const struct strip *const strip = &reader->strip;
    const double *const values = read_row(reader, k);
    if (values != NULL)
        paint_values(strip->scene, values, strip->columns, 0,
                     entries + (size_t)strip->left * pixel_bytes(&strip->scene->shading));
    return values != NULL;
}

void field_report(const struct field *field, uint32_t first, uint32_t end)
{
    const uint64_t rows = field->pass->scene.y.count;
    const uint64_t entries = (uint64_t)field->rows.count;
    /* NOLINTNEXTLINE(clang-analyzer-core.DivideZero): a fold has at least one row. */
    progress_advance(field->pass->cancel, rows * end / entries - rows * first / entries);
}

/* Strips are thinner where there would be too few of them to share out. */
static uint32_t strip_rows(const struct field *field)
{
    const uint32_t rows = (uint32_t)field->rows.count;
    const uint32_t batch_rows = strip_max_rows(&field->pass->scene, (uint32_t)field->columns.count);
    return field->diagonal ? (rows < 1024 ? STRIP_ROWS / 2 : STRIP_ROWS)
                           : MIN(MAX(DIVIDE_UP(rows, 64), batch_rows), STRIP_ROWS);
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

    const uint32_t square_end = MAX(top, MIN(end, side));
    struct row_reader within =
        row_reader_of(field, &field->rows, square_end, MIN(top, side), scratch);
    struct row_reader below = row_reader_of(field, &field->rows, end, 0, scratch);
    for (uint32_t k = top; k < end; k++)
        if (!paint_folded(k < square_end ? &within : &below, k, view_row(&field->quadrant, k)))
            return false;
    mirror_in_diagonal(&field->quadrant, pixel_bytes(&scene->shading), top, end - top, side);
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

static bool draw_row(struct row_reader *reader, uint32_t row, uint8_t *pixels)
{
    const struct field *const field = reader->field;
    const struct scene *const scene = &field->pass->scene;
    const uint8_t *entries = reader->scratch->folded_pixels;
    if (field->quadrant.pieces != NULL) {
        entries = view_row(&field->quadrant, (uint32_t)fold_entry(&field->rows, (int32_t)row));
    } else if (scene->shading.dither || field->columns.mirror_sum == FOLD_NO_MIRROR) {
        const double *const values = read_unfolded_row(reader, row);
        if (values != NULL)
            paint_values(scene, values, scene->x.count, row, pixels);
        return values != NULL;
    } else if (!paint_folded(reader, row, reader->scratch->folded_pixels)) {
        return false;
    }
    mirror_row(&field->columns, entries, pixel_bytes(&scene->shading), scene->x.count, pixels);
    return true;
}

bool field_draw(const struct field *field, uint32_t top, uint32_t count,
                struct field_scratch *scratch, const struct image_view *view, uint32_t view_top)
{
    const struct fold rows = fold_none(field->pass->scene.y.count);
    struct row_reader reader = row_reader_of(field, &rows, top + count, 0, scratch);
    for (uint32_t i = 0; i < count; i++)
        if (!draw_row(&reader, top + i, view_row(view, view_top + i)))
            return false;
    if (field->quadrant.pieces == NULL)
        progress_advance(field->pass->cancel, count);
    return !is_cancelled(field->pass->cancel);
}

bool field_redraw_row(const struct field *field, uint32_t row, struct field_scratch *scratch,
                      uint8_t *pixels)
{
    const struct fold rows = fold_none(field->pass->scene.y.count);
    struct row_reader reader = row_reader_of(field, &rows, row + 1, 0, scratch);
    return draw_row(&reader, row, pixels);
}
