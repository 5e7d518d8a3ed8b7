#include "request/options/table.h"

#include <math.h>

#include "image/format.h"

bool read_table_options(const struct reader *reader, struct table_options *options)
{
    int interpolation;
    if (!read_keyword(reader, PARAMETER_INTERP, &interpolation))
        return false;
    *options = (struct table_options){value_of(reader, PARAMETER_COLUMNS),
                                      (enum interpolation)interpolation};
    if (!reader->scope.has_table)
        return allow_only_default(reader, PARAMETER_COLUMNS,
                                  is_given(reader, PARAMETER_POINTS)
                                      ? "on points, whose columns xy chooses"
                                      : "without a table") &&
               allow_only_default(reader, PARAMETER_INTERP, "without a table");
    return check_has_no_nul(reader, PARAMETER_COLUMNS);
}

bool check_table_is_reached(const struct formula_facts *formula, const struct table *table,
                            struct error *error)
{
    if (!formula->table_reads_only_r || table->count == 1 ||
        table->knots[table->count - 1].radius > 0)
        return true;
    fail(error, ERROR_BAD_TABLE,
         "table: no radius is above 0, and r is never negative. Change their sign, or give "
         "f=table(-r).");
    return error_set_parameter(error, "table");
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
    if (first < ALPHA_CHANNEL)
        error_offer(error, "range", "auto");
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
