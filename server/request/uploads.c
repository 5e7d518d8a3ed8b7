#include "request/uploads.h"

#include "request/source.h"
#include "request/table.h"
#include "source/place.h"
#include "source/points/place.h"

struct decoded_table {
    struct table table;
    struct columns columns;
};

static struct input input_of(const struct reader *reader, enum parameter upload)
{
    return (struct input){parameters[upload].name, parameters[upload].code,
                          value_of(reader, upload)};
}

/* Starts a value, and gives the resources to make it with. */
static bool begin_step(struct uploads *uploads, struct counted **step, size_t bytes,
                       const struct resources *job, struct resources *resources,
                       struct error *error)
{
    *step = counted_new(bytes, job->arena->reservation.budget, error);
    if (*step == NULL)
        return false;
    (*step)->arena.related_bytes = job->arena->related_bytes + uploads_memory(uploads);
    *resources = (struct resources){&(*step)->arena, job->cancel, job->threads};
    return true;
}

static bool read_table(const struct reader *reader, const struct upload_options *options,
                       const struct resources *resources, struct uploads *uploads, struct job *job)
{
    struct resources own;
    if (!begin_step(uploads, &uploads->table, sizeof(struct decoded_table), resources, &own,
                    reader->error))
        return false;
    struct decoded_table *const decoded = uploads->table->value;
    uploads->columns = &decoded->columns;
    if (!table_decode(input_of(reader, PARAMETER_TABLE), &options->table, &own, &decoded->table,
                      &decoded->columns, reader->error))
        return false;
    job->table = decoded->table;
    return check_table_is_reached(&options->formula, &job->table, reader->error);
}

static bool read_data(const struct reader *reader, const struct upload_options *options,
                      const struct resources *resources, struct uploads *uploads)
{
    const struct input input = input_of(reader, source_parameter(options->decode.kind));
    struct resources own;
    if (!begin_step(uploads, &uploads->data, sizeof(struct source_data), resources, &own,
                    reader->error))
        return false;
    struct source_data *const data = uploads->data->value;
    if (options->decode.kind == SOURCE_POINTS)
        uploads->columns = &data->points.columns;
    return source_decode(&input, &options->decode, &own, data, reader->error);
}

static bool gather_columns(const struct reader *reader, const struct formula_facts *formula,
                           const struct source_data *data, struct arena *arena,
                           struct source *source)
{
    double *values;
    if (!points_gather(&data->points, formula->point_names, formula->point_name_columns,
                       formula->point_name_count, arena, &values, reader->error))
        return reader->error->code == ERROR_BAD_FORMULA && refuse_formula(reader, PARAMETER_F);
    source->columns = values;
    source->column_count = formula->point_name_count;
    return true;
}

static bool read_source_upload(const struct reader *reader, const struct upload_options *options,
                               const struct resources *resources, struct uploads *uploads,
                               struct job *job)
{
    struct resources own;
    if (!read_data(reader, options, resources, uploads) ||
        (options->formula.point_name_count > 0 &&
         !gather_columns(reader, &options->formula, uploads->data->value, resources->arena,
                         &job->source)) ||
        !begin_step(uploads, &uploads->index, sizeof(struct source_index), resources, &own,
                    reader->error))
        return false;
    struct source_index *const index = uploads->index->value;
    uploads->index->finish = source_index_finish;
    if (!source_index_build(uploads->data->value, &options->decode, &options->index, &own, index,
                            reader->error))
        return false;
    uploads->facts = index->facts;
    return source_place(&index->sites, resources, job, reader->error);
}

bool uploads_read(const struct reader *reader, const struct upload_options *options,
                  const struct resources *resources, struct uploads *uploads, struct job *job)
{
    return (!is_given(reader, PARAMETER_TABLE) ||
            read_table(reader, options, resources, uploads, job)) &&
           (options->decode.kind == SOURCE_CENTRE ||
            read_source_upload(reader, options, resources, uploads, job));
}

void uploads_release_data(struct uploads *uploads)
{
    counted_release(uploads->data);
    uploads->data = NULL;
    uploads->columns = NULL;
}

void uploads_release(struct uploads *uploads)
{
    uploads_release_data(uploads);
    counted_release(uploads->table);
    counted_release(uploads->index);
    uploads->table = uploads->index = NULL;
}

size_t uploads_memory(const struct uploads *uploads)
{
    return counted_bytes(uploads->table) + counted_bytes(uploads->data) +
           counted_bytes(uploads->index);
}
