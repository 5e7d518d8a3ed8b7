#include "cpu/passes.h"

#include <pthread.h>
#include <stdlib.h>

/* Waking the helpers takes longer than a small frame does. */
static struct team *team_for(const struct station *station, const struct scene *scene)
{
    const double steps = (double)scene->x.count * scene->y.count * scene->samples * scene->samples *
                         (scene->step_count + pixel_bytes(&scene->shading));
    return steps > 1e6 ? station->team : NULL;
}

size_t cpu_scratch_bound(const struct job *job)
{
    return field_memory_bound(job) + job->y.count * sizeof(struct tally);
}

struct tallying {
    struct field field;
    struct tally *rows;
};

static struct tally merge_lanes(struct tally lanes[TALLY_LANES])
{
    for (int half = TALLY_LANES / 2; half > 0; half /= 2)
        for (int i = 0; i < half; i++)
            lanes[i] = tally_merge(lanes[i], lanes[i + half]);
    return lanes[0];
}

/* Each member of the lanes' tallies has an array of its own, which the compiler can vectorise. */
VECTORISED
static struct tally tally_row(const struct shading shading, const double *values, size_t count)
{
    double min[TALLY_LANES], max[TALLY_LANES], sum[TALLY_LANES] = {0};
    uint64_t nan[TALLY_LANES] = {0}, clipped[TALLY_LANES] = {0};
    for (int i = 0; i < TALLY_LANES; i++) {
        min[i] = tally_empty().min;
        max[i] = tally_empty().max;
    }
    for (size_t done = 0; done < count; done += TALLY_LANES) {
        for (size_t i = 0; i < LESSER(count - done, TALLY_LANES); i++) {
            const struct tally lane =
                tally_merge((struct tally){min[i], max[i], sum[i], nan[i], clipped[i]},
                            tally_of(&shading, values[done + i]));
            min[i] = lane.min, max[i] = lane.max, sum[i] = lane.sum;
            nan[i] = lane.nan, clipped[i] = lane.clipped;
        }
    }
    struct tally lanes[TALLY_LANES];
    for (int i = 0; i < TALLY_LANES; i++)
        lanes[i] = (struct tally){min[i], max[i], sum[i], nan[i], clipped[i]};
    return merge_lanes(lanes);
}

static bool tally_entry(void *context, uint32_t k, void *scratch)
{
    const struct tallying *const tallying = context;
    const struct field *const field = &tallying->field;
    const struct scene *const scene = &field->pass->scene;
    const double *const values =
        field_values(field, (uint32_t)fold_index(&field->rows, (int32_t)k), scratch);
    if (values == NULL)
        return false;
    tallying->rows[k] = tally_row(scene->shading, values, scene->x.count);
    field_report(field, k, k + 1);
    return true;
}

bool cpu_tally(struct station *station, const struct pass *pass, struct tally *tally,
               struct error *error)
{
    struct tallying tallying = {field_of(pass, station->bessel, station->offsets)};
    const struct fold *const rows = &tallying.field.rows;
    tallying.rows = malloc((size_t)rows->count * sizeof *tallying.rows);
    if (tallying.rows == NULL)
        return fail_out_of_memory(error);

    if (team_run(team_for(station, &pass->scene), tally_entry, &tallying, (uint32_t)rows->count,
                 &station->scratch)) {
        struct tally lanes[TALLY_LANES];
        for (int i = 0; i < TALLY_LANES; i++)
            lanes[i] = tally_empty();
        for (int32_t row = 0; row < (int32_t)pass->scene.y.count; row++)
            lanes[row % TALLY_LANES] =
                tally_merge(lanes[row % TALLY_LANES], tallying.rows[fold_entry(rows, row)]);
        *tally = merge_lanes(lanes);
    }
    free(tallying.rows);
    return watch_check(pass->watch, error);
}

/* A frame cut into bands, for drawing or for coding. */
struct banding {
    struct field field;
    uint32_t rows_per_band, band_count;
};

static bool open_bands(struct banding *banding, struct station *station, const struct pass *pass,
                       struct error *error)
{
    const struct scene *const scene = &pass->scene;
    const uint32_t rows = band_rows(scene_row_bytes(scene));
    *banding = (struct banding){field_of(pass, station->bessel, station->offsets), rows,
                                DIVIDE_UP(scene->y.count, rows)};
    return field_draw_ahead(&banding->field, team_for(station, scene), &station->scratch.field,
                            error);
}

static uint32_t rows_in_band(const struct banding *banding, uint32_t band)
{
    const uint32_t height = banding->field.pass->scene.y.count;
    return LESSER(banding->rows_per_band, height - band * banding->rows_per_band);
}

struct drawing {
    struct banding bands;
    const struct sheet *sheet;
};

static bool draw_band(void *context, uint32_t band, void *scratch)
{
    const struct drawing *const drawing = context;
    const uint32_t top = band * drawing->bands.rows_per_band;
    for (uint32_t row = top; row < top + rows_in_band(&drawing->bands, band); row++)
        if (!field_pixels(&drawing->bands.field, row, scratch, sheet_row(drawing->sheet, row)))
            return false;
    return true;
}

bool cpu_draw(struct station *station, const struct pass *pass, const struct sheet *sheet,
              struct error *error)
{
    struct drawing drawing = {.sheet = sheet};
    const bool opened = open_bands(&drawing.bands, station, pass, error);
    if (opened)
        team_run(team_for(station, &pass->scene), draw_band, &drawing, drawing.bands.band_count,
                 &station->scratch);
    field_close(&drawing.bands.field);
    return opened && watch_check(pass->watch, error);
}

struct coded_band {
    size_t place, bytes; /* in the file's store */
    uint32_t adler;
};

struct encoding {
    struct banding bands;
    const struct chunk_run *run;
    struct coded_band *coded;
    pthread_mutex_t lock; /* for the two below */
    struct store *store;
    struct error *error;
};

static bool encode_band(void *context, uint32_t index, void *memory)
{
    struct encoding *const encoding = context;
    struct cpu_scratch *const scratch = memory;
    const struct field *const field = &encoding->bands.field;
    const struct scene *const scene = &field->pass->scene;
    const struct band band = {scene_row_bytes(scene), rows_in_band(&encoding->bands, index),
                              pixel_bytes(&scene->shading)};
    for (uint32_t y = 0; y < band.rows; y++)
        if (!field_pixels(field, index * encoding->bands.rows_per_band + y, &scratch->field,
                          band_row(&band, &scratch->band, y)))
            return false;

    struct coded_band *const coded = &encoding->coded[index];
    coded->bytes = band_encode(&band, encoding->run, index, &scratch->band, &coded->adler);
    pthread_mutex_lock(&encoding->lock);
    const bool grown = store_grow(encoding->store, coded->bytes, &coded->place, encoding->error);
    pthread_mutex_unlock(&encoding->lock);
    if (grown)
        store_copy(encoding->store, coded->place, scratch->band.chunk, coded->bytes);
    return grown;
}

static bool encode_bands(struct station *station, struct encoding *encoding, struct chunk_run *run,
                         struct file *file)
{
    const struct pass *const pass = encoding->bands.field.pass;
    const uint32_t count = encoding->bands.band_count;
    encoding->coded = malloc(count * sizeof *encoding->coded);
    if (encoding->coded == NULL)
        return fail_out_of_memory(encoding->error);

    const bool coded =
        team_run(team_for(station, &pass->scene), encode_band, encoding, count, &station->scratch);
    if (!watch_check(pass->watch, encoding->error) || !coded)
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

bool cpu_encode(struct station *station, const struct pass *pass, struct chunk_run *run,
                struct file *file, struct error *error)
{
    struct encoding encoding = {
        .run = run, .lock = PTHREAD_MUTEX_INITIALIZER, .store = &file->store, .error = error};
    const bool encoded = open_bands(&encoding.bands, station, pass, error) &&
                         encode_bands(station, &encoding, run, file);
    free(encoding.coded);
    field_close(&encoding.bands.field);
    return encoded;
}
