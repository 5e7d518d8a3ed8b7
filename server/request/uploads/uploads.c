#include "request/uploads/uploads.h"

#include <string.h>

#include "request/options/image.h"
#include "request/options/source.h"
#include "request/options/table.h"
#include "request/options/view.h"
#include "request/uploads/keys.h"
#include "source/place.h"
#include "source/points/place.h"

struct decoded_table {
    struct table table;
    struct columns columns;
};

struct upload_reader {
    struct step_runner runner;
    const struct upload_options *options;
    struct uploads *uploads;
};

static struct reading_step decoding_of(const struct reader *reader, enum parameter upload)
{
    const bool has_key =
        reader->arguments->library != NULL && reader->arguments->given[upload].origin != NULL;
    return has_key ? (struct reading_step){upload, true, decoded_key(reader, upload)}
                   : (struct reading_step){upload};
}

void uploads_plan(const struct reader *reader, bool lists_columns, struct upload_options *options)
{
    struct reading_step *const steps = options->steps;
    steps[STEP_TABLE] = decoding_of(reader, PARAMETER_TABLE);
    steps[STEP_IMAGE] = decoding_of(reader, PARAMETER_IMAGE);
    steps[STEP_DATA] = steps[STEP_INDEX] =
        decoding_of(reader, source_parameter(options->decode.kind));
    if (steps[STEP_INDEX].has_key)
        steps[STEP_INDEX].key = index_key(steps[STEP_DATA].key, &options->index);
    options->needs_data = options->decode.kind == SOURCE_POINTS &&
                          (lists_columns || options->formula.point_name_count > 0);
}

static void add_effort(struct effort *effort, const struct arguments *arguments,
                       const struct reading_step *step, double pixels)
{
    /* For each byte, up to the finished index. A shape's parts are joined on the way. */
    static const struct {
        double cost_ns, bytes;
    } rates[PARAMETER_COUNT] = {
        [PARAMETER_TABLE] = {20, 12}, [PARAMETER_POINTS] = {40, 6}, [PARAMETER_SHAPE] = {200, 8},
        [PARAMETER_IMAGE] = {5, 4},   [PARAMETER_MASK] = {5, 1},    [PARAMETER_LABELS] = {40, 20}};
    enum { NS_PER_PIXEL = 3 };
    const double bytes = (double)upload_bytes(arguments, step->upload);
    effort->cost_ns += rates[step->upload].cost_ns * bytes + NS_PER_PIXEL * pixels;
    effort->bytes += (size_t)(rates[step->upload].bytes * bytes + pixels / 2);
    memcpy(&effort->key, &step->key, sizeof effort->key);
}

struct effort uploads_effort(const struct arguments *arguments,
                             const struct upload_options *options, const struct job *job)
{
    enum { LOOK_UP_NS = 1000 };
    const struct reading_step *const steps = options->steps;
    struct effort effort = {0};
    for (enum upload_step which = STEP_TABLE; which <= STEP_IMAGE; which++) {
        if (arguments->given[steps[which].upload].text.bytes == NULL)
            continue;
        effort.cost_ns += LOOK_UP_NS;
        if (!step_is_kept(arguments, &steps[which]))
            add_effort(&effort, arguments, &steps[which],
                       which == STEP_IMAGE ? (double)job->image.width * job->image.height : 0);
    }
    if (options->decode.kind == SOURCE_CENTRE)
        return effort;

    effort.cost_ns += LOOK_UP_NS;
    const struct mask *const mask = &job->source.sites.mask;
    /* The requests for one file take turns even on different canvases, and so share its decoding.
     */
    const bool is_file = upload_is_file(arguments, steps[STEP_DATA].upload);
    if (!step_is_kept(arguments, &steps[STEP_INDEX]) ||
        (options->needs_data && !step_is_kept(arguments, &steps[STEP_DATA])))
        add_effort(&effort, arguments, &steps[is_file ? STEP_DATA : STEP_INDEX],
                   (double)mask->width * mask->height);
    else if (options->needs_data || job->source.combine != COMBINE_NEAREST)
        effort.cost_ns += (double)upload_bytes(arguments, PARAMETER_POINTS); /* to place them */
    return effort;
}

static bool decode_input(const struct input *input, enum upload_step which,
                         const struct upload_options *options, const struct resources *resources,
                         void *value, struct error *error)
{
    if (which == STEP_DATA)
        return source_decode(input, &options->decode, resources, value, error);
    if (which == STEP_IMAGE)
        return image_decode(input, resources, value, error);
    struct decoded_table *const decoded = value;
    return table_decode(*input, &options->table, resources, &decoded->table, &decoded->columns,
                        error);
}

static bool decode(struct upload_reader *reader, enum upload_step which)
{
    const struct upload_options *const options = reader->options;
    const struct reading_step *const step = &options->steps[which];
    struct step_runner *const runner = &reader->runner;
    struct cache_entry **const entry = &reader->uploads->entries[which];
    *entry = step_find(runner->arguments, step);
    if (*entry != NULL)
        return step_check(*entry, runner->error);

    static const size_t value_bytes[] = {[STEP_TABLE] = sizeof(struct decoded_table),
                                         [STEP_IMAGE] = sizeof(struct image_data),
                                         [STEP_DATA] = sizeof(struct source_data)};
    struct resources resources;
    struct input input;
    if (!step_begin(runner, step, value_bytes[which], 0, entry, &resources))
        return false;
    bool made = upload_load(runner->arguments, step->upload, &resources, &input, runner->error);
    if (made) {
        made = decode_input(&input, which, options, &resources, (*entry)->value, runner->error);
        upload_unload(runner->arguments, step->upload, resources.arena, &input);
    }
    return step_end(runner, step, *entry, made);
}

static void *value_of_step(const struct uploads *uploads, enum upload_step which)
{
    return uploads->entries[which] != NULL ? uploads->entries[which]->value : NULL;
}

static void check_fit(const struct upload_reader *reader, enum upload_step which, size_t more_bytes)
{
    const struct arguments *const arguments = reader->runner.arguments;
    const enum parameter upload = reader->options->steps[which].upload;
    if (arguments->library != NULL && upload_is_file(arguments, upload))
        library_check_fit(arguments->library, &arguments->given[upload].origin->file, upload,
                          cache_entry_bytes(reader->uploads->entries[which]) + more_bytes);
}

static bool read_table(struct upload_reader *reader, struct job *job)
{
    const bool decoded = decode(reader, STEP_TABLE);
    const struct decoded_table *const table = value_of_step(reader->uploads, STEP_TABLE);
    reader->uploads->columns = table != NULL ? &table->columns : NULL;
    if (!decoded || table == NULL)
        return false;
    check_fit(reader, STEP_TABLE, 0);
    job->table = table->table;
    return check_table_is_reached(&reader->options->formula, &job->table, reader->runner.error);
}

static bool read_image(struct upload_reader *reader, struct job *job)
{
    if (!decode(reader, STEP_IMAGE))
        return false;
    check_fit(reader, STEP_IMAGE, 0);
    give_image(value_of_step(reader->uploads, STEP_IMAGE), job);
    return true;
}

static bool read_data(struct upload_reader *reader, struct source *source)
{
    const struct step_runner *const runner = &reader->runner;
    const struct formula_facts *const formula = &reader->options->formula;
    const bool decoded = decode(reader, STEP_DATA);
    const struct source_data *const data = value_of_step(reader->uploads, STEP_DATA);
    if (source->kind == SOURCE_POINTS)
        reader->uploads->columns = data != NULL ? &data->points.columns : NULL;
    if (!decoded || formula->point_name_count == 0)
        return decoded;

    double *values;
    if (!points_gather(&data->points, formula->point_names, formula->point_name_columns,
                       formula->point_name_count, runner->resources->arena, &values, runner->error))
        return runner->error->code == ERROR_BAD_FORMULA &&
               refuse_formula(&(struct reader){runner->arguments, runner->error}, PARAMETER_F);
    source->columns = values;
    source->column_count = formula->point_name_count;
    return true;
}

static bool make_index(struct upload_reader *reader)
{
    const struct upload_options *const options = reader->options;
    const struct reading_step *const step = &options->steps[STEP_INDEX];
    struct cache_entry **const entries = reader->uploads->entries;
    struct resources resources;
    if (!step_begin(&reader->runner, step, sizeof(struct source_index),
                    cache_entry_bytes(entries[STEP_DATA]), &entries[STEP_INDEX], &resources))
        return false;
    entries[STEP_INDEX]->finish = source_index_finish;
    return step_end(&reader->runner, step, entries[STEP_INDEX],
                    source_index_build(entries[STEP_DATA]->value, &options->decode, &options->index,
                                       &resources, entries[STEP_INDEX]->value,
                                       reader->runner.error));
}

static bool read_source_upload(struct upload_reader *reader, struct job *job)
{
    const struct step_runner *const runner = &reader->runner;
    struct cache_entry **const entries = reader->uploads->entries;
    entries[STEP_INDEX] = step_find(runner->arguments, &reader->options->steps[STEP_INDEX]);
    const bool is_kept = entries[STEP_INDEX] != NULL, needs_data = reader->options->needs_data;
    if (((!is_kept || needs_data) && !read_data(reader, &job->source)) ||
        !(is_kept ? step_check(entries[STEP_INDEX], runner->error) : make_index(reader)))
        return false;
    check_fit(reader, STEP_INDEX, needs_data ? cache_entry_bytes(entries[STEP_DATA]) : 0);
    /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): it was found, or has been made. */
    const struct source_index *const index = entries[STEP_INDEX]->value;
    reader->uploads->facts = index->facts;
    const struct placement *const placement = &reader->options->placement;
    struct view *const view = &reader->uploads->facts.view;
    if (reader->options->decode.on_earth)
        *view = placement->view.kind == VIEW_GIVEN ? placement->view
                                                   : view_fit(placement, index->facts.bounds, true);
    return (placement->view.kind == VIEW_GIVEN ||
            apply_view(&(struct reader){runner->arguments, runner->error}, placement, *view,
                       job)) &&
           source_place(&index->sites, runner->resources, job, runner->error);
}

bool uploads_read(const struct reader *reader, const struct upload_options *options,
                  const struct resources *resources, struct uploads *uploads, struct job *job)
{
    const bool has_table = is_given(reader, PARAMETER_TABLE);
    const bool has_image = is_given(reader, PARAMETER_IMAGE);
    const bool has_source = options->decode.kind != SOURCE_CENTRE;
    struct upload_reader steps = {{reader->arguments, resources, reader->error}, options, uploads};
    const bool read = (!has_table || read_table(&steps, job)) &&
                      (!has_image || read_image(&steps, job)) &&
                      (!has_source || read_source_upload(&steps, job));
    uploads->were_kept = !steps.runner.has_missed;
    struct library *const library = reader->arguments->library;
    if (library != NULL && (has_table || has_image || has_source))
        ++*(uploads->were_kept ? &library->hits : &library->misses);
    return read;
}

void uploads_release_data(struct uploads *uploads)
{
    cache_release(uploads->entries[STEP_DATA]);
    uploads->entries[STEP_DATA] = NULL;
    uploads->columns = NULL;
}

void uploads_release(struct uploads *uploads)
{
    for (int i = 0; i < STEP_COUNT; i++) {
        cache_release(uploads->entries[i]);
        uploads->entries[i] = NULL;
    }
}

size_t uploads_memory(const struct uploads *uploads)
{
    size_t bytes = 0;
    for (int i = 0; i < STEP_COUNT; i++)
        bytes += cache_entry_bytes(uploads->entries[i]);
    return bytes;
}
