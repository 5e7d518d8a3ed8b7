#include "request/request.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "image/format.h"
#include "request/values.h"
#include "table/file.h"

/* What a job points to. It is large and never cleared: only what the job counts is written. */
struct job_arrays {
    struct tape tape;
    struct stop stops[JOB_MAX_STOPS];
};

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
    if (tape->result_count > 1) {
        fail(reader->error, ERROR_BAD_FORMULA, "rgb() and rgba() cannot be drawn yet.");
        return error_set_parameter(reader->error, "f");
    }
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

static bool check_table_options(const struct reader *reader)
{
    int interpolation;
    if (!read_keyword(reader, PARAMETER_INTERP, &interpolation))
        return false;
    if (!reader->scope.has_table)
        return allow_only_default(reader, PARAMETER_COLUMNS, "without a table") &&
               allow_only_default(reader, PARAMETER_INTERP, "without a table");
    const struct text columns = value_of(reader, PARAMETER_COLUMNS);
    return strlen(columns.bytes) == columns.length || refuse_form(reader, PARAMETER_COLUMNS);
}

static bool read_table(const struct reader *reader, const struct resources *resources,
                       struct table *table)
{
    if (!reader->scope.has_table)
        return true;
    int interpolation;
    if (!read_keyword(reader, PARAMETER_INTERP, &interpolation))
        return false;
    const struct table_options options = {value_of(reader, PARAMETER_COLUMNS),
                                          (enum interpolation)interpolation,
                                          !is_given(reader, PARAMETER_F)};
    return table_read(value_of(reader, PARAMETER_TABLE), &options, resources, table, reader->error);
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

static bool read_parameters(struct request *request, const struct limits *limits,
                            struct error *error)
{
    struct reader reader = {request->arguments, error, .stops = request->arrays->stops,
                            .file_per_frame = request->purpose == PURPOSE_EACH};
    struct job *const job = &request->job;
    struct formula_facts facts = {0};
    job->tape = &request->arrays->tape;
    job->stops = request->arrays->stops;
    if (!read_canvas(&reader, job) || !read_file_format(&reader, job))
        return false;
    reader.scope.frames = job->frames;
    reader.scope.table_columns = table_column_count(value_of(&reader, PARAMETER_COLUMNS));
    if (!read_shading(&reader, job) || !read_formula(&reader, &request->arrays->tape, &facts) ||
        !check_limits(job, facts.operations, limits, error) || !check_table_options(&reader))
        return false;
    request->scope = reader.scope;
    if (request->purpose != PURPOSE_INSPECT)
        return true;

    const struct text text = formula_of(&reader);
    request->formula = formula_echo(text.bytes, text.length, &reader.scope, error);
    return request->formula != NULL;
}

struct request *request_new(struct arguments *arguments, enum purpose purpose,
                            const struct limits *limits, struct error *error)
{
    struct request *const request = malloc(sizeof *request);
    if (request == NULL) {
        arguments_free(arguments);
        fail_out_of_memory(error);
        return NULL;
    }
    *request = (struct request){
        .purpose = purpose, .arguments = arguments, .arrays = malloc(sizeof *request->arrays)};
    if (request->arrays != NULL ? read_parameters(request, limits, error)
                                : fail_out_of_memory(error))
        return request;
    request_free(request);
    return NULL;
}

bool request_prepare(struct request *request, const struct resources *resources,
                     struct error *error)
{
    const struct reader reader = {request->arguments, error, request->scope};
    const bool prepared =
        cancel_check(resources->cancel, error) &&
        read_table(&reader, resources, &request->job.table) &&
        (request->purpose == PURPOSE_INSPECT || check_table_is_visible(&reader, &request->job));
    arguments_free(request->arguments);
    request->arguments = NULL;
    return prepared;
}

double request_prepare_cost(const struct request *request)
{
    enum { NS_PER_BYTE = 20 };
    double cost = 0;
    for (int i = 0; i < PARAMETER_COUNT; i++)
        if (parameters[i].kind == KIND_UPLOAD)
            cost += NS_PER_BYTE * (double)request->arguments->given[i].text.length;
    return cost;
}

void request_free(struct request *request)
{
    if (request == NULL)
        return;
    arguments_free(request->arguments);
    free(request->arrays);
    free(request->formula);
    free(request);
}

size_t request_memory(const struct request *request)
{
    return sizeof *request + sizeof *request->arrays +
           (request->formula != NULL ? strlen(request->formula) + 1 : 0);
}
