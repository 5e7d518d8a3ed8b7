#include "request/uploads.h"

#include <math.h>

#include "image/format.h"
#include "source/points/place.h"
#include "source/sites.h"
#include "source/vector/shape.h"
#include "table/profile.h"

static bool read_table(const struct reader *reader, const struct resources *resources,
                       const struct formula_facts *formula, struct table *table,
                       struct columns *columns)
{
    int interpolation;
    if (!read_keyword(reader, PARAMETER_INTERP, &interpolation))
        return false;
    const struct input input = {"table", ERROR_BAD_TABLE, value_of(reader, PARAMETER_TABLE)};
    const struct table_options options = {value_of(reader, PARAMETER_COLUMNS),
                                          (enum interpolation)interpolation, TABLE_MAX_ROWS};
    if (!table_decode(input, &options, resources, table, columns, reader->error))
        return false;
    return !formula->table_reads_only_r || table->count == 1 ||
           table->knots[table->count - 1].radius > 0 ||
           fail_at(reader->error, &input, NULL,
                   "no radius is above 0, and r is never negative. Change their sign, or give "
                   "f=table(-r).");
}

static bool read_points(const struct reader *reader, const struct resources *resources,
                        const struct formula_facts *formula, const struct placement *placement,
                        struct job *job, struct source_facts *found)
{
    const struct input input = {"points", ERROR_BAD_POINTS, value_of(reader, PARAMETER_POINTS)};
    const struct points_options options = {
        value_is(reader, PARAMETER_XY, "auto") ? (struct text){""} : value_of(reader, PARAMETER_XY),
        POINTS_MAX_COUNT};
    struct point_list list;
    struct point *positions;
    double *values;
    const bool decoded = points_decode(input, &options, resources, &list, reader->error);
    found->point_columns = list.columns;
    found->xy[0] = list.x_column;
    found->xy[1] = list.y_column;
    if (!decoded ||
        !points_gather(&list, formula->point_names, formula->point_name_columns,
                       formula->point_name_count, resources->arena, &values, reader->error))
        return reader->error->code == ERROR_BAD_FORMULA && refuse_formula(reader, PARAMETER_F);
    return points_place(&list, placement, resources->arena, &positions, &found->view,
                        reader->error) &&
           source_set_points(job, positions, list.count, values, formula->point_name_count,
                             resources, reader->error);
}

static bool read_shape(const struct reader *reader, const struct resources *resources,
                       const struct source_options *options, struct job *job, struct view *view)
{
    struct drawing drawing;
    struct outline outline;
    if (!shape_decode(value_of(reader, PARAMETER_SHAPE), &(struct shape_options){options->fill},
                      resources, &drawing, reader->error) ||
        !shape_trace(&drawing, options->fill, &options->placement, resources, &outline,
                     reader->error))
        return false;
    drawing_free(&drawing, resources->arena);
    if (!source_set_outline(job, outline.segments, outline.count, outline.ring_segments, resources,
                            reader->error))
        return false;
    *view = outline.view;
    arena_free(resources->arena, outline.segments);
    return true;
}

static bool read_mask(const struct reader *reader, const struct resources *resources,
                      const struct source_options *options, struct job *job,
                      struct mask_facts *found)
{
    const struct input input = {"mask", ERROR_BAD_MASK, value_of(reader, PARAMETER_MASK)};
    struct mask_data data;
    struct mask mask;
    if (!mask_decode(&input, &options->mask, resources, &data, reader->error) ||
        !mask_place(&data, options->mask_outline, &options->placement, resources->arena, &mask,
                    reader->error))
        return false;
    *found = data.facts;
    arena_free(resources->arena, (void *)data.inside);
    source_set_mask(job, &mask);
    return true;
}

bool read_uploads(const struct reader *reader, const struct resources *resources,
                  const struct formula_facts *formula, const struct source_options *options,
                  struct job *job, struct source_facts *found)
{
    if (is_given(reader, PARAMETER_TABLE) &&
        !read_table(reader, resources, formula, &job->table, &found->table_columns))
        return false;
    if (is_given(reader, PARAMETER_POINTS))
        return read_points(reader, resources, formula, &options->placement, job, found);
    if (is_given(reader, PARAMETER_SHAPE))
        return read_shape(reader, resources, options, job, &found->view);
    return !is_given(reader, PARAMETER_MASK) ||
           read_mask(reader, resources, options, job, &found->mask);
}

/* Whether the value columns from `first` up to `end` stay from 0 to 1. */
static bool check_unit_interval(const struct table *table, uint32_t first, uint32_t end,
                                const char *what, const char *advice, struct error *error)
{
    double low = INFINITY, high = -INFINITY;
    for (uint32_t i = first * table->count; i < MIN(end, table->column_count) * table->count; i++) {
        low = fmin(low, table->knots[i].value);
        high = fmax(high, table->knots[i].value);
    }
    if (low >= 0 && high <= 1)
        return true;
    fail(error, ERROR_BAD_TABLE,
         "The table's %s run from %.15g to %.15g, and only 0 to 1 is drawn. %s", what, low, high,
         advice);
    return error_set_parameter(error, "table");
}

bool check_table_is_visible(const struct reader *reader, const struct job *job)
{
    if (is_given(reader, PARAMETER_F) || formats[job->format].floats)
        return true;
    const bool is_scaled = is_given(reader, PARAMETER_RANGE) || job->normalize != NORMALIZE_NONE ||
                           job->shading.tone == TONE_WRAP;
    return (is_scaled || check_unit_interval(&job->table, 0, ALPHA_CHANNEL, "values",
                                             "Add range=auto to stretch them, normalize=peak to "
                                             "divide by the peak, or range=LO,HI.",
                                             reader->error)) &&
           check_unit_interval(&job->table, ALPHA_CHANNEL, ALPHA_CHANNEL + 1, "alpha values",
                               "No range applies to alpha, so scale it in f, as in "
                               "rgba(table(r,1),table(r,2),table(r,3),table(r,4)/255).",
                               reader->error);
}
