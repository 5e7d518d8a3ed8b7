#include "request/request.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "image/format.h"
#include "request/options/crs.h"
#include "request/options/image.h"
#include "request/options/msdf.h"
#include "request/options/table.h"
#include "request/uploads/column_report.h"
#include "request/uploads/point_report.h"

/* What a job points to. It is large and never cleared: only what the job counts is written. */
struct job_arrays {
    struct tape tape;
    struct stop stops[JOB_MAX_STOPS];
};

static struct text formula_of(const struct reader *reader)
{
    if (is_given(reader, PARAMETER_F))
        return value_of(reader, PARAMETER_F);
    const uint32_t columns = reader->scope.table_columns;
    const char *const text = !reader->scope.has_table ? "d"
                             : columns == 3           ? "rgb(table(r,1),table(r,2),table(r,3))"
                             : columns == 4 ? "rgba(table(r,1),table(r,2),table(r,3),table(r,4))"
                                            : "table(r)";
    return (struct text){text, strlen(text)};
}

static bool read_formula(const struct reader *reader, struct tape *tape,
                         struct formula_facts *facts)
{
    const struct formula_scope *const scope = &reader->scope;
    const bool is_missing = !is_given(reader, PARAMETER_F);
    if (is_missing && scope->has_image) {
        fail(reader->error, ERROR_BAD_PARAMETER,
             "f is missing. Give a formula that reads the image, as in f=image*(1-u). To measure "
             "distances to its outline, send it as mask.");
        return error_set_parameter(reader->error, "f");
    }
    if (is_missing && !scope->has_table && scope->source == FORMULA_CENTRE) {
        fail(reader->error, ERROR_BAD_PARAMETER,
             "f is missing. Give a function of the radius, as in f=exp(-(r/100)^2), or a table.");
        return error_set_parameter(reader->error, "f");
    }
    if (is_missing && scope->has_table && scope->table_columns == 2)
        return refuse_value(
            reader, ERROR_BAD_PARAMETER, PARAMETER_COLUMNS,
            "names two value columns, and only one, three or four are drawn with no "
            "f. Read them in f, as in f=table(r,1)-table(r,2).");
    const struct text text = formula_of(reader);
    if (!formula_compile(text.bytes, text.length, scope, tape, facts, reader->error))
        return refuse_formula(reader, PARAMETER_F);
    if (scope->has_table && !facts->uses_table) {
        fail(reader->error, ERROR_BAD_PARAMETER,
             "table has no effect, since f never reads it. Use table(r) in f, or leave f out.");
        return error_set_parameter(reader->error, "table");
    }
    return true;
}

static bool check_pixels(const struct job *job, const struct limits *limits, struct error *error)
{
    const uint64_t pixels = (uint64_t)job->x.count * job->y.count * job->frames;
    return pixels <= limits->max_pixels ||
           fail(error, ERROR_TOO_LARGE,
                "width x height x frames is %u x %u x %u = %" PRIu64
                " pixels, past the limit of %" PRIu64
                " (--max-pixels). Ask for less, or for tiles with window=X,Y,W,H.",
                job->x.count, job->y.count, job->frames, pixels, limits->max_pixels);
}

/* Where points are combined, a pixel counts once for each that may reach it. So that work is 0
 * until they have been read. */
static bool check_work(const struct request *request, const struct job *job, struct error *error)
{
    const bool combines = job->source.combine != COMBINE_NEAREST;
    const uint64_t pixels = (uint64_t)llround((combines ? job->source.points_per_pixel : 1) *
                                              ((double)job->x.count * job->y.count));
    const uint32_t operations = MAX(request->options.formula.operations, 1);
    /* Divided, since the product can pass 64 bits. */
    const uint64_t per_pixel = (uint64_t)job->frames * job->samples * job->samples * operations;
    if (pixels <= request->limits.max_work / per_pixel)
        return true;
    fail(error, ERROR_TOO_LARGE,
         "The work of %.0f pixels x %u^2 samples x %u operations is past the limit of %" PRIu64
         " (--max-work). %s fewer pixels, frames or samples, or a shorter f.",
         (double)pixels * job->frames, job->samples, operations, request->limits.max_work,
         combines ? "A pixel counts once for each point that may reach it. Give a short reach, "
                    "such as the radius where f has faded out, or use"
                  : "Use");
    return combines && error_set_parameter(error, "reach");
}

static enum formula_source formula_source_of(const struct source *source)
{
    if (source->kind == SOURCE_POINTS)
        return source->combine == COMBINE_NEAREST ? FORMULA_NEAREST_POINT : FORMULA_EACH_POINT;
    if (source->kind == SOURCE_LABELS)
        return FORMULA_LABELS;
    return source->kind == SOURCE_CENTRE ? FORMULA_CENTRE : FORMULA_OUTLINE;
}

/* Tells the source's steps what kind of map there is, if any. */
static bool adapt_to_map(const struct reader *reader, const struct job *job,
                         struct upload_options *options)
{
    const bool on_earth = measures_on_earth(&job->georeference);
    options->placement = options->index.placement;
    options->decode.on_earth = options->decode.points.on_earth = on_earth;
    options->decode.shape.map = on_earth ? ON_EARTH : reader->on_map ? ON_PROJECTED_MAP : OFF_MAP;
    if (on_earth)
        options->index = (struct index_options){0};
    return options->decode.shape.map != ON_PROJECTED_MAP ||
           allow_only_default(reader, PARAMETER_ANTIMERIDIAN, "on projected data");
}

/* A multi-channel field measures in pixels whatever the pitch, and needs an index of its own. */
static bool adapt_to_msdf(const struct reader *reader, struct job *job,
                          struct upload_options *options)
{
    job->source.msdf_range = options->formula.msdf_range;
    options->index.colours_edges = is_msdf(&job->source);
    if (is_msdf(&job->source))
        options->index.pitch = (struct point){1, 1};
    return check_msdf(reader, job);
}

static bool read_parameters(struct request *request, struct error *error)
{
    struct reader reader = {request->arguments, error, &request->limits,
                            .stops = request->arrays->stops,
                            .file_per_frame = request->purpose == PURPOSE_EACH};
    struct job *const job = &request->job;
    job->tape = &request->arrays->tape;
    job->stops = request->arrays->stops;
    if (!origins_open(request->arguments, error) ||
        !origins_identify(request->arguments, NULL, error) || !choose_source(&reader, job) ||
        !read_crs(&reader, job) || !read_canvas(&reader, job) || !read_file_format(&reader, job) ||
        !read_source(&reader, job, &request->options.decode, &request->options.index) ||
        !adapt_to_map(&reader, job, &request->options))
        return false;
    reader.scope.on_earth = measures_on_earth(&job->georeference);
    reader.scope.source = formula_source_of(&job->source);
    reader.scope.table_columns = table_column_count(value_of(&reader, PARAMETER_COLUMNS));
    if (!read_shading(&reader, job) ||
        !read_formula(&reader, &request->arrays->tape, &request->options.formula) ||
        !check_image_is_used(&reader, &request->options.formula, job) ||
        !adapt_to_msdf(&reader, job, &request->options) || !read_channels(&reader, job) ||
        !check_pixels(job, &request->limits, error) || !check_work(request, job, error) ||
        !format_check_size(job, error) || !read_table_options(&reader, &request->options.table) ||
        !read_boolean(&reader, PARAMETER_CELLS, &request->lists_cells))
        return false;
    if (request->lists_cells &&
        (request->purpose != PURPOSE_INSPECT || !is_given(&reader, PARAMETER_POINTS)))
        return refuse_no_effect(&reader, PARAMETER_CELLS, "unless points are inspected");
    uploads_plan(&reader, request->purpose == PURPOSE_INSPECT, &request->options);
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
    *request = (struct request){.purpose = purpose,
                                .arguments = arguments,
                                .limits = *limits,
                                .arrays = malloc(sizeof *request->arrays)};
    if (request->arrays != NULL ? read_parameters(request, error) : fail_out_of_memory(error))
        return request;
    request_free(request);
    return NULL;
}

static bool needs_columns(enum error_code refusal)
{
    return refusal == ERROR_BAD_TABLE || refusal == ERROR_BAD_POINTS ||
           refusal == ERROR_BAD_FORMULA;
}

bool request_prepare(struct request *request, const struct resources *resources,
                     struct error *error)
{
    const struct reader reader = {request->arguments, error};
    const bool inspects = request->purpose == PURPOSE_INSPECT;
    struct job job = request->job;
    struct uploads uploads = {0};
    const bool prepared =
        cancel_check(resources->cancel, error) &&
        uploads_read(&reader, &request->options, resources, &uploads, &job) &&
        check_work(request, &job, error) &&
        (!request->lists_cells || report_point_cells(&reader, resources, &request->cells)) &&
        (inspects || check_table_is_visible(&reader, &job));
    if (uploads.columns != NULL && (prepared ? inspects : needs_columns(error->code))) {
        json_decref(request->columns);
        request->columns = columns_as_json(uploads.columns);
    }
    if (!prepared) {
        uploads_release(&uploads);
        return false;
    }
    uploads_release_data(&uploads);
    arguments_free(request->arguments);
    request->arguments = NULL;
    request->uploads = uploads;
    request->job = job;
    return true;
}

struct effort request_prepare_effort(const struct request *request)
{
    return uploads_effort(request->arguments, &request->options, &request->job);
}

void request_free(struct request *request)
{
    if (request == NULL)
        return;
    arguments_free(request->arguments);
    uploads_release(&request->uploads);
    free(request->arrays);
    free(request->formula);
    json_decref(request->columns);
    json_decref(request->cells);
    free(request);
}

size_t request_memory(const struct request *request)
{
    return sizeof *request + sizeof *request->arrays +
           (request->formula != NULL ? strlen(request->formula) + 1 : 0);
}
