#include "cpu/passes.h"

#include <pthread.h>
#include <stdlib.h>

#include "base/pages.h"

/* Waking the helpers takes longer than a small frame does. */
static struct thread_pool *threads_for(const struct pass *pass)
{
    const struct scene *const scene = &pass->scene;
    const double coding_ns = (double)scene_row_bytes(scene) * scene->y.count;
    return scene_cost_ns(scene) + coding_ns > 1e6 ? pass->threads : NULL;
}

size_t cpu_scratch_bound(const struct scene *scene)
{
    return field_memory_bound(scene) + scene->y.count * sizeof(struct stats);
}

static bool search_strip(void *user_data, uint32_t index, void *scratch)
{
    const struct field *const field = user_data;
    const struct scene *const scene = &field->pass->scene;
    const uint32_t rows = strip_max_rows(scene, scene->x.count), top = index * rows;
    struct row_reader reader =
        row_reader_of(field, &field->rows, MIN(top + rows, scene->y.count), 0, scratch);
    return read_unfolded_row(&reader, top) != NULL;
}

/* Fills the cache of distances, where one pays. Without the memory for it, each pass searches. */
bool cpu_load(struct context *opaque, const struct pass *pass, uint32_t passes, struct error *error)
{
    struct cpu_context *const context = (struct cpu_context *)opaque;
    const struct scene *const scene = &pass->scene;
    struct distance_cache *const cache = &context->setup.cache;
    const size_t bytes = distance_cache_bytes(scene, passes);
    cache->values = bytes > 0 ? malloc(bytes) : NULL;
    if (cache->values == NULL)
        return true;
    advise_huge_pages(cache->values, bytes);
    struct field field = field_of(pass, &context->setup);
    cache->is_filled = thread_pool_run(
        threads_for(pass), search_strip, &field,
        DIVIDE_UP(scene->y.count, strip_max_rows(scene, scene->x.count)), &context->scratch);
    return cancel_check(pass->cancel, error);
}

void cpu_unload(struct context *context)
{
    struct distance_cache *const cache = &((struct cpu_context *)context)->setup.cache;
    free(cache->values);
    *cache = (struct distance_cache){0};
}

struct stats_pass {
    struct field field;
    const struct shading *shading; /* which says what is clipped */
    uint32_t strip_rows;
    struct stats *rows;
};

static struct stats merge_lanes(struct stats lanes[STATS_LANES])
{
    for (int half = STATS_LANES / 2; half > 0; half /= 2)
        for (int i = 0; i < half; i++)
            lanes[i] = stats_merge(lanes[i], lanes[i + half]);
    return lanes[0];
}

/* Each member of the lanes' stats has an array of its own, which the compiler can vectorise. */
VECTORISED
static struct stats row_stats(const struct shading shading, const double *values, size_t count)
{
    double min[STATS_LANES], max[STATS_LANES], sum[STATS_LANES] = {0};
    uint64_t nan[STATS_LANES] = {0}, clipped[STATS_LANES] = {0};
    for (int i = 0; i < STATS_LANES; i++) {
        min[i] = stats_empty().min;
        max[i] = stats_empty().max;
    }
    for (size_t done = 0; done < count; done += STATS_LANES) {
        for (size_t i = 0; i < MIN(count - done, STATS_LANES); i++) {
            const struct stats lane =
                stats_merge((struct stats){min[i], max[i], sum[i], nan[i], clipped[i]},
                            stats_of(&shading, values[done + i]));
            min[i] = lane.min, max[i] = lane.max, sum[i] = lane.sum;
            nan[i] = lane.nan, clipped[i] = lane.clipped;
        }
    }
    struct stats lanes[STATS_LANES];
    for (int i = 0; i < STATS_LANES; i++)
        lanes[i] = (struct stats){min[i], max[i], sum[i], nan[i], clipped[i]};
    return merge_lanes(lanes);
}

static bool measure_strip(void *user_data, uint32_t strip, void *scratch)
{
    const struct stats_pass *const stats_pass = user_data;
    const struct field *const field = &stats_pass->field;
    const struct scene *const scene = &field->pass->scene;
    const uint32_t top = strip * stats_pass->strip_rows;
    const uint32_t end = MIN(top + stats_pass->strip_rows, (uint32_t)field->rows.count);
    struct row_reader reader = row_reader_of(field, &field->rows, end, 0, scratch);
    for (uint32_t k = top; k < end; k++) {
        const double *const values = read_unfolded_row(&reader, k);
        if (values == NULL)
            return false;
        stats_pass->rows[k] =
            row_stats(*stats_pass->shading, values, (size_t)scene->x.count * scene->result_count);
    }
    field_report(field, top, end);
    return true;
}

bool cpu_measure(struct context *opaque, const struct pass *pass, struct stats *stats,
                 struct error *error)
{
    struct cpu_context *const context = (struct cpu_context *)opaque;
    struct pass values = *pass;
    values.scene = scene_of_values(&pass->scene);
    struct stats_pass stats_pass = {field_of(&values, &context->setup), &pass->scene.shading};
    stats_pass.strip_rows = strip_max_rows(&pass->scene, (uint32_t)stats_pass.field.columns.count);
    const struct fold *const rows = &stats_pass.field.rows;
    stats_pass.rows = malloc((size_t)rows->count * sizeof *stats_pass.rows);
    if (stats_pass.rows == NULL)
        return fail_out_of_memory(error);

    if (thread_pool_run(threads_for(pass), measure_strip, &stats_pass,
                        DIVIDE_UP((uint32_t)rows->count, stats_pass.strip_rows),
                        &context->scratch)) {
        struct stats lanes[STATS_LANES];
        for (int i = 0; i < STATS_LANES; i++)
            lanes[i] = stats_empty();
        for (int32_t row = 0; row < (int32_t)pass->scene.y.count; row++)
            lanes[row % STATS_LANES] =
                stats_merge(lanes[row % STATS_LANES], stats_pass.rows[fold_entry(rows, row)]);
        *stats = merge_lanes(lanes);
    }
    free(stats_pass.rows);
    return cancel_check(pass->cancel, error);
}

/* A frame cut into bands, for drawing or for coding. */
struct banding {
    struct field field;
    uint32_t rows_per_band, band_count;
};

static bool open_bands(struct banding *banding, struct cpu_context *context,
                       const struct pass *pass, struct error *error)
{
    const struct scene *const scene = &pass->scene;
    const uint32_t rows = band_rows(scene_row_bytes(scene));
    *banding =
        (struct banding){field_of(pass, &context->setup), rows, DIVIDE_UP(scene->y.count, rows)};
    return field_draw_ahead(&banding->field, threads_for(pass), &context->scratch.field, error);
}

static uint32_t rows_in_band(const struct banding *banding, uint32_t band)
{
    const uint32_t height = banding->field.pass->scene.y.count;
    return MIN(banding->rows_per_band, height - band * banding->rows_per_band);
}

struct draw_pass {
    struct banding bands;
    const struct image_view *view;
};

static bool draw_band(void *context, uint32_t band, void *scratch)
{
    const struct draw_pass *const drawing = context;
    const uint32_t top = band * drawing->bands.rows_per_band;
    return field_draw(&drawing->bands.field, top, rows_in_band(&drawing->bands, band), scratch,
                      drawing->view, top);
}

bool cpu_draw(struct context *opaque, const struct pass *pass, const struct image_view *view,
              struct error *error)
{
    struct cpu_context *const context = (struct cpu_context *)opaque;
    struct draw_pass drawing = {.view = view};
    const bool opened = open_bands(&drawing.bands, context, pass, error);
    if (opened)
        thread_pool_run(threads_for(pass), draw_band, &drawing, drawing.bands.band_count,
                        &context->scratch);
    field_close(&drawing.bands.field);
    return opened && cancel_check(pass->cancel, error);
}

struct coded_band {
    size_t place, bytes; /* in the file's store */
    uint32_t adler;
};

struct encode_pass {
    struct banding bands;
    uint32_t group_bands;
    const struct chunk_run *run;
    struct coded_band *coded;
    pthread_mutex_t lock; /* for the two below */
    struct store *store;
    struct error *error;
};

static bool encode_band(struct encode_pass *encoding, uint32_t index, struct cpu_scratch *scratch)
{
    const struct field *const field = &encoding->bands.field;
    const struct scene *const scene = &field->pass->scene;
    struct band band = {scene_row_bytes(scene), rows_in_band(&encoding->bands, index),
                        pixel_bytes(&scene->shading), index % encoding->group_bands != 0};
    const uint32_t top = index * encoding->bands.rows_per_band;
    uint8_t *const pixels = band_row(&band, &scratch->band, 0);
    const struct image_view view = {&pixels, 0, band.row_bytes + 1, band.rows};
    if (!field_draw(field, top, band.rows, &scratch->field, &view, 0))
        return false;

    const struct band_method method = band_choose_method(&band, &scratch->band);
    if (method.needs_row_above && !band.follows && top > 0) {
        if (!field_redraw_row(field, top - 1, &scratch->field,
                              band_row_above(&band, &scratch->band)))
            return false;
        band.follows = true;
    }

    struct coded_band *const coded = &encoding->coded[index];
    coded->bytes = band_encode(&band, method, encoding->run, index, &scratch->band, &coded->adler);
    band_keep_last_row(&band, &scratch->band);
    pthread_mutex_lock(&encoding->lock);
    const bool grown = store_grow(encoding->store, coded->bytes, &coded->place, encoding->error);
    pthread_mutex_unlock(&encoding->lock);
    if (grown)
        store_copy(encoding->store, coded->place, scratch->band.chunk, coded->bytes);
    return grown;
}

static bool encode_group(void *context, uint32_t group, void *scratch)
{
    struct encode_pass *const encoding = context;
    const uint32_t end = MIN((group + 1) * encoding->group_bands, encoding->bands.band_count);
    for (uint32_t index = group * encoding->group_bands; index < end; index++)
        if (!encode_band(encoding, index, scratch))
            return false;
    return true;
}

static bool encode_bands(struct cpu_context *context, struct encode_pass *encoding,
                         struct chunk_run *run, struct file *file)
{
    const struct pass *const pass = encoding->bands.field.pass;
    const uint32_t count = encoding->bands.band_count;
    encoding->coded = malloc(count * sizeof *encoding->coded);
    if (encoding->coded == NULL)
        return fail_out_of_memory(encoding->error);

    const bool coded = thread_pool_run(threads_for(pass), encode_group, encoding,
                                       DIVIDE_UP(count, encoding->group_bands), &context->scratch);
    if (!cancel_check(pass->cancel, encoding->error) || !coded)
        return false;
    for (uint32_t i = 0; i < count; i++) {
        const struct coded_band *const band = &encoding->coded[i];
        if (!file_add_stored(file, band->place, band->bytes, encoding->error))
            return false;
        chunk_run_advance(run, band->adler,
                          rows_in_band(&encoding->bands, i) * (scene_row_bytes(&pass->scene) + 1));
    }
    return true;
}

bool cpu_encode(struct context *opaque, const struct pass *pass, struct chunk_run *run,
                struct file *file, struct error *error)
{
    struct cpu_context *const context = (struct cpu_context *)opaque;
    struct encode_pass encoding = {.group_bands = bands_in_group(scene_row_bytes(&pass->scene)),
                                   .run = run,
                                   .lock = PTHREAD_MUTEX_INITIALIZER,
                                   .store = &file->store,
                                   .error = error};
    const bool encoded = open_bands(&encoding.bands, context, pass, error) &&
                         encode_bands(context, &encoding, run, file);
    free(encoding.coded);
    field_close(&encoding.bands.field);
    return encoded;
}
