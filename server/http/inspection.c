#include "http/inspection.h"

#include <math.h>

#include "source/vector/svg/background.h"

static json_t *number(double value)
{
    return isfinite(value) ? json_real(value) : json_null();
}

static json_t *numbers(const double *values, size_t count)
{
    json_t *const array = json_array();
    for (size_t i = 0; i < count; i++) {
        if (json_array_append_new(array, number(values[i])) != 0) {
            json_decref(array);
            return NULL;
        }
    }
    return array;
}

static json_t *source_as_json(const struct request *request)
{
    const struct source *const source = &request->job.source;
    const enum source_kind sent = request->options.decode.kind;
    const char *const kind = parameters[source_parameter(sent)].name;
    const struct view view = request->uploads.facts.view;
    /* clang-format off */
    if (sent == SOURCE_LABELS)
        return json_pack("{s:s, s:I, s:I, s:I}",
            "kind", kind,
            "width", (json_int_t)source->sites.mask.width,
            "height", (json_int_t)source->sites.mask.height,
            "objects", (json_int_t)source->sites.mask.object_count);
    if (sent == SOURCE_MASK)
        return json_pack("{s:s, s:I, s:I, s:s, s:o, s:I}",
            "kind", kind,
            "width", (json_int_t)source->sites.mask.width,
            "height", (json_int_t)source->sites.mask.height,
            "channel", request->uploads.facts.mask.channel == CHANNEL_ALPHA ? "alpha" : "grey",
            "threshold", number(request->uploads.facts.mask.threshold),
            "inside", (json_int_t)request->uploads.facts.mask.inside);
    const uint32_t *const xy = request->uploads.facts.xy;
    char background[BACKGROUND_CAPACITY];
    background_name(request->uploads.facts.background, background);
    return json_pack("{s:s, s:o*, s:I, s:o, s:s*}",
        "kind", kind,
        "xy", source->kind == SOURCE_POINTS ? json_pack("[i, i]", xy[0] + 1, xy[1] + 1) : NULL,
        "count", (json_int_t)source->sites.point_count + source->sites.edge_count +
                 earth_site_count(&source->sites.earth.tree),
        "view", numbers((double[]){view.left, view.top, view.right, view.bottom}, 4),
        "background", request->uploads.facts.background.kind != BACKGROUND_AUTO ? background : NULL);
    /* clang-format on */
}

static json_t *profile_as_json(const struct inspection *inspection)
{
    return json_pack("{s:o, s:o}", "r", numbers(inspection->radius, inspection->points), "value",
                     numbers(inspection->value, inspection->points));
}

json_t *inspection_as_json(const struct request *request, const struct inspection *inspection)
{
    const struct job *const job = &request->job;
    const bool has_source = job->source.kind != SOURCE_CENTRE;
    /* clang-format off */
    return json_pack("{s:s, s:I, s:I, s:o, s:b, s:o, s:O?, s:O?, s:o, s:o, s:o, s:I, s:I, s:o}",
        "formula", request->formula,
        "width", (json_int_t)job->x.count,
        "height", (json_int_t)job->y.count,
        "center", has_source ? json_null() : numbers((double[]){job->x.centre, job->y.centre}, 2),
        "center_estimated", inspection->centre_estimated,
        "source", has_source ? source_as_json(request) : json_null(),
        "columns", request->columns,
        "cells", request->cells,
        "min", number(inspection->min),
        "max", number(inspection->max),
        "sum", number(inspection->sum),
        "nan", (json_int_t)inspection->nan,
        "clipped", (json_int_t)inspection->clipped,
        "profile", has_source ? json_null() : profile_as_json(inspection));
    /* clang-format on */
}
