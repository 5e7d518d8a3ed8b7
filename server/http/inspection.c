#include "http/inspection.h"

#include <math.h>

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

json_t *inspection_as_json(const struct request *request, const struct inspection *inspection)
{
    const struct job *const job = &request->job;
    /* clang-format off */
    return json_pack("{s:s, s:I, s:I, s:[f, f], s:o, s:o, s:o, s:I, s:I, s:{s:o, s:o}}",
        "formula", request->formula,
        "width", (json_int_t)job->x.count,
        "height", (json_int_t)job->y.count,
        "center", job->x.centre, job->y.centre,
        "min", number(inspection->min),
        "max", number(inspection->max),
        "sum", number(inspection->sum),
        "nan", (json_int_t)inspection->nan,
        "clipped", (json_int_t)inspection->clipped,
        "profile",
            "r", numbers(inspection->radius, inspection->points),
            "value", numbers(inspection->value, inspection->points));
    /* clang-format on */
}
