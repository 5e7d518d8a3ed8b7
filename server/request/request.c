#include "request/request.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "image/format.h"
#include "request/values.h"
#include "table/file.h"

static struct text formula_of(const struct reader *reader)
{
    static const char plain_table[] = "table(r)";
    return is_given(reader, PARAMETER_F) ? value_of(reader, PARAMETER_F)
                                         : (struct text){plain_table, sizeof plain_table - 1};
}

static bool read_formula(const struct reader *reader, struct tape *tape,
                         struct formula_facts *facts)
{
    if (!is_given(reader, PARAMETER_F) && !reader->scope.has_table) {
        fail(reader->error, ERROR_BAD_PARAMETER,
             "f is missing. Give a function of the radius, as in f=exp(-(r/100)^2), or a table.");
        return error_set_parameter(reader->error, "f");
    }
    const struct text text = formula_of(reader);
    if (!formula_compile(text.bytes, text.length, &reader->scope, tape, facts, reader->error))
        return refuse_formula(reader, PARAMETER_F);
    if (reader->scope.has_table && !facts->uses_table) {
        fail(reader->error, ERROR_BAD_PARAMETER,
             "table has no effect, since f never reads it. Use table(r) in f, or leave f out.");
        return error_set_parameter(reader->error, "table");
    }
    return true;
}

static bool check_limits(const struct job *job, uint32_t operations, const struct limits *limits,
                         struct error *error)
{
    const uint64_t pixels = (uint64_t)job->x.count * job->y.count * job->frames;
    if (pixels > limits->max_pixels)
        return fail(error, ERROR_TOO_LARGE,
                    "width x height x frames is %u x %u x %u = %" PRIu64
                    " pixels, past the limit of %" PRIu64
                    " (--max-pixels). Ask for less, or for tiles with window=X,Y,W,H.",
                    job->x.count, job->y.count, job->frames, pixels, limits->max_pixels);

    /* Divided, since the product can pass 64 bits. */
    operations = MAX(operations, 1);
    const uint64_t per_pixel = (uint64_t)job->samples * job->samples * operations;
    if (pixels > limits->max_work / per_pixel)
        return fail(error, ERROR_TOO_LARGE,
                    "The work of %" PRIu64 " pixels x %u^2 samples x %u operations is past the "
                    "limit of %" PRIu64
                    " (--max-work). Use fewer pixels, frames or samples, or a shorter f.",
                    pixels, job->samples, operations, limits->max_work);
    return format_check_size(job, error);
}

static bool read_table(const struct reader *reader, struct table *table)
{
    int interpolation;
    if (!read_keyword(reader, PARAMETER_INTERP, &interpolation))
        return false;
    if (!reader->scope.has_table)
        return allow_only_default(reader, PARAMETER_COLUMNS, "without a table") &&
               allow_only_default(reader, PARAMETER_INTERP, "without a table");

    const struct text text = value_of(reader, PARAMETER_TABLE);
    const struct text columns = value_of(reader, PARAMETER_COLUMNS);
    if (strlen(columns.bytes) != columns.length)
        return refuse_form(reader, PARAMETER_COLUMNS);
    return table_read(text.bytes, text.length, columns.length > 0 ? columns.bytes : NULL,
                      (enum interpolation)interpolation, table, reader->error);
}

/* A table of counts, drawn as it is, would be plain white with no word of why. */
static bool check_table_is_visible(const struct reader *reader, const struct job *job)
{
    if (is_given(reader, PARAMETER_F) || is_given(reader, PARAMETER_RANGE) ||
        job->normalize != NORMALIZE_NONE || job->shading.tone == TONE_WRAP ||
        formats[job->format].floats)
        return true;

    double low = INFINITY, high = -INFINITY;
    for (uint32_t i = 0; i < job->table.count; i++) {
        low = fmin(low, job->table.knots[i].value);
        high = fmax(high, job->table.knots[i].value);
    }
    if (low >= 0 && high <= 1)
        return true;
    fail(reader->error, ERROR_BAD_TABLE,
         "The table's values run from %.15g to %.15g, and only 0 to 1 is drawn. Add range=auto to "
         "stretch them, normalize=peak to divide by the peak, or range=LO,HI.",
         low, high);
    return error_set_parameter(reader->error, "table");
}

static bool read_request(struct reader *reader, enum purpose purpose, const struct limits *limits,
                         struct request *request)
{
    struct job *const job = &request->job;
    struct formula_facts facts = {0};
    /* The table comes last, so that a request past a limit is refused before that work. */
    if (!read_canvas(reader, job) || !read_file_format(reader, job) || !read_shading(reader, job) ||
        !read_formula(reader, &job->tape, &facts) ||
        !check_limits(job, facts.operations, limits, reader->error) ||
        !read_table(reader, &job->table))
        return false;
    if (purpose == PURPOSE_RENDER)
        return check_table_is_visible(reader, job);

    const struct text text = formula_of(reader);
    request->formula = formula_echo(text.bytes, text.length, &reader->scope, reader->error);
    return request->formula != NULL;
}

struct request *request_new(const struct arguments *arguments, enum purpose purpose,
                            const struct limits *limits, struct error *error)
{
    struct request *const request = malloc(sizeof *request);
    if (request == NULL) {
        fail_out_of_memory(error);
        return NULL;
    }
    /* The stops and the tape come last and are large; only what their counts cover is written. */
    memset(request, 0, offsetof(struct request, job.stops));

    struct reader reader = {arguments, error};
    if (read_request(&reader, purpose, limits, request))
        return request;
    request_free(request);
    return NULL;
}

void request_free(struct request *request)
{
    if (request == NULL)
        return;
    table_free(&request->job.table);
    free(request->formula);
    free(request);
}

size_t request_memory(const struct request *request)
{
    const struct table *const table = &request->job.table;
    return sizeof *request + (request->formula != NULL ? strlen(request->formula) + 1 : 0) +
           table->count * (sizeof *table->knots + sizeof *table->knots_before);
}
