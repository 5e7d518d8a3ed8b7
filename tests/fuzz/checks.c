#include "checks.h"

#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "image/format.h"
#include "tape_check.h"

void broken(const char *what, const char *file, int line)
{
    fprintf(stderr, "%s:%d: %s\n", file, line, what);
    abort();
}

static void check_printable(const char *text)
{
    json_t *const string = json_string(text); /* refuses what is not UTF-8 */
    REQUIRE(string != NULL);
    json_decref(string);
    for (; *text != '\0'; text++)
        REQUIRE((unsigned char)*text >= ' ' && *text != 0x7f);
}

struct text take_option(struct text *text, const char *prefix)
{
    const size_t skipped = strlen(prefix);
    const char *const start = text->bytes, *const end = memchr(start, '\n', text->length);
    if (end == NULL || text->length <= skipped || memcmp(start, prefix, skipped) != 0)
        return (struct text){"", 0};
    *text = (struct text){end + 1, text->length - (size_t)(end + 1 - start)};
    return (struct text){start + skipped, (size_t)(end - start) - skipped};
}

void check_error(const struct error *error)
{
    REQUIRE((error->code >= ERROR_BAD_PARAMETER && error->code <= ERROR_BAD_BODY) ||
            error->code == ERROR_TOO_LARGE);
    REQUIRE(error->code != ERROR_BAD_FORMULA || error->column > 0);
    REQUIRE(error->detail[0] != '\0');
    /* A full buffer means that the caller's text has pushed out the advice. */
    REQUIRE(strlen(error->detail) < sizeof error->detail - 1);
    check_printable(error->detail);
    check_printable(error->parameter);
}

void check_tape(const struct tape *tape)
{
    const char *const fault = tape_fault(tape);
    if (fault != NULL)
        broken(fault, __FILE__, __LINE__);
}

void check_table(const struct table *table)
{
    REQUIRE(table->count > 0 && isfinite(table->buckets_per_unit) && table->buckets_per_unit >= 0);
    REQUIRE(table->knots_before[0] == 0 && table->knots_before[table->count] == table->count);
    for (uint32_t i = 0; i < table->count * table->column_count; i++) {
        const struct knot *const knot = &table->knots[i];
        const uint32_t column = i / table->count;
        REQUIRE(isfinite(knot->radius) && isfinite(knot->value));
        REQUIRE(table_at(table, column, knot->radius) == knot->value);
        if (i % table->count == 0)
            continue;
        REQUIRE(knot[-1].radius < knot->radius);
        REQUIRE(!isnan(table_at(table, column, knot[-1].radius / 2 + knot->radius / 2)));
    }
}

void check_stops(const struct stop *stops, const struct shading *shading)
{
    REQUIRE(shading->stop_count >= 2 && shading->stop_count <= JOB_MAX_STOPS);
    REQUIRE(shading->channels == 3 || shading->channels == 4);
    for (uint32_t i = 0; i < shading->stop_count; i++) {
        REQUIRE(stops[i].position >= (i > 0 ? stops[i - 1].position : 0) && stops[i].position <= 1);
        for (int channel = 0; channel < 4; channel++)
            REQUIRE(stops[i].rgba[channel] >= 0 && stops[i].rgba[channel] <= 1);
        REQUIRE(shading->channels == 4 || stops[i].rgba[3] == 1);
    }
}

static void check_axis(const struct axis *axis)
{
    REQUIRE(axis->count >= 1 && axis->count <= JOB_MAX_SIDE && axis->canvas <= 1 << 24);
    REQUIRE((uint64_t)axis->first + axis->count <= axis->canvas);
    REQUIRE(isfinite(axis->centre) && (!axis->wraps || axis->centre == 0));
    REQUIRE(isfinite(axis->pitch) && axis->pitch > 0);
}

static void check_shading(const struct job *job)
{
    const struct shading *const shading = &job->shading;
    const struct format_info *const format = &formats[job->format];
    REQUIRE(isfinite(shading->high - shading->low) && shading->low != shading->high);
    REQUIRE(isfinite(shading->period) && shading->period != 0);
    if (format->floats) {
        REQUIRE(shading->depth == 32 || shading->depth == 64);
        REQUIRE(shading->stop_count == 0 && !shading->dither && !job->auto_range);
    } else {
        REQUIRE(shading->depth == 8 || (shading->depth == 16 && job->format == FORMAT_PNG));
        REQUIRE(shading->levels >= 2 && shading->levels <= 1U << shading->depth);
    }
    if (shading->stop_count != 0)
        check_stops(job->stops, shading);
    REQUIRE(job->tape->result_count == (shading->stop_count != 0 ? 1 : shading->channels));
    REQUIRE(shading->channels < 4 || format->alpha || format->floats);
    REQUIRE(!job->auto_range || shading->tone == TONE_RANGE);
}

static void check_source(const struct job *job)
{
    const struct source *const source = &job->source;
    const struct mask *const mask = &source->sites.mask;
    REQUIRE(source->kind == SOURCE_POINTS ||
            (source->combine == COMBINE_NEAREST && source->sites.point_count == 0));
    REQUIRE((source->kind == SOURCE_SHAPE) == (source->sites.edge_count > 0));
    REQUIRE(source->reach >= 0 && source->sites.ring_edge_count <= source->sites.edge_count);
    for (uint32_t i = 0; i < source->sites.point_count; i++)
        REQUIRE(isfinite(source->sites.points[i].x + source->sites.points[i].y));
    for (const struct edge *edge = source->sites.edges;
         edge != NULL && edge < source->sites.edges + source->sites.edge_count; edge++)
        REQUIRE(isfinite(edge->from.x + edge->from.y + edge->to.x + edge->to.y));
    if (source->kind != SOURCE_MASK)
        return;
    REQUIRE(mask->cells != NULL && mask->drawn_width > 0 && mask->drawn_height > 0);
    REQUIRE((uint64_t)mask->drawn_width + 2ULL * mask->margin == job->x.canvas &&
            (uint64_t)mask->drawn_height + 2ULL * mask->margin == job->y.canvas);
    REQUIRE(!mask->to_centres || (mask->drawn_width == mask->width &&
                                  mask->drawn_height == mask->height && job->samples == 1));
}

static void check_job(const struct job *job, const struct limits *limits)
{
    check_axis(&job->x);
    check_axis(&job->y);
    check_shading(job);
    check_source(job);
    check_tape(job->tape);
    if (job->table.count > 0 || tape_count(job->tape, OP_TABLE) > 0)
        check_table(&job->table);

    REQUIRE(isfinite(job->corner) && job->corner >= 0);
    REQUIRE(job->samples >= 1 && job->samples <= JOB_MAX_SAMPLES);
    REQUIRE(job->quality >= 1 && job->quality <= 100 && job->fps >= 1 && job->fps <= 100);
    REQUIRE(job->frames == 1 || (job->frames > 1 && formats[job->format].frames));
    REQUIRE(job->encoder != ENCODER_STB || (job->frames == 1 && job->shading.depth == 8));
    const bool whole = job->x.count == job->x.canvas && job->y.count == job->y.canvas;
    REQUIRE(whole || (!job->auto_range && job->normalize == NORMALIZE_NONE));
    const uint64_t pixels = (uint64_t)job->x.count * job->y.count * job->frames;
    REQUIRE(pixels <= limits->max_pixels);
    REQUIRE(job->source.combine != COMBINE_NEAREST ||
            pixels * job->samples * job->samples <= limits->max_work);
}

void check_request(bool (*add)(struct arguments *, const char *, size_t, struct error *),
                   const uint8_t *data, size_t size)
{
    const struct limits limits = {1ULL << 28, 1ULL << 34};
    const enum purpose purpose = size % 2 == 0 ? PURPOSE_RENDER : PURPOSE_INSPECT;
    struct arguments *const arguments = arguments_new(NULL);
    struct request *request = NULL;
    struct error error = {ERROR_NONE};
    if (add(arguments, (const char *)data, size, &error))
        request = request_new(arguments, purpose, &limits, &error);
    else
        arguments_free(arguments);

    struct arena arena = {0};
    const struct resources resources = {&arena, &(struct cancel_token){0}};
    if (request != NULL && request_prepare(request, &resources, &error)) {
        check_job(&request->job, &limits);
        REQUIRE((request->formula != NULL) == (purpose == PURPOSE_INSPECT));
        if (request->formula != NULL)
            check_printable(request->formula);
    } else {
        check_error(&error);
    }
    request_free(request);
    arena_clear(&arena);
}
