#include "request/options/msdf.h"

bool check_msdf(const struct reader *reader, const struct job *job)
{
    if (!is_msdf(&job->source))
        return true;
    if (!is_given(reader, PARAMETER_SHAPE)) {
        fail(reader->error, ERROR_BAD_PARAMETER,
             "shape is missing. A multi-channel field keeps the corners of a shape: send an SVG "
             "file, path data or GeoJSON as shape. For any other source, write f=0.5-d/%g.",
             job->source.msdf_range);
        return error_set_parameter(reader->error, "shape");
    }
    if (measures_on_earth(&job->georeference))
        return refuse_value(
            reader, ERROR_BAD_PARAMETER,
            is_given(reader, PARAMETER_TILE) ? PARAMETER_TILE : PARAMETER_CRS,
            "measures on the Earth, and a multi-channel field needs a plane. Leave it out.");
    if (value_is(reader, PARAMETER_FILL, "none"))
        return refuse_value(reader, ERROR_BAD_PARAMETER, PARAMETER_FILL,
                            "leaves no inside, which a multi-channel field needs. Leave it out.");
    if (job->samples > 1)
        return refuse_value(reader, ERROR_BAD_PARAMETER, PARAMETER_SAMPLES,
                            "would blur the corners of a multi-channel field. Leave it out.");
    if (fabs(job->x.pitch / job->y.pitch - 1) < 1e-8)
        return true;
    fail(reader->error, ERROR_BAD_PARAMETER,
         "Pixels are %.9g by %.9g, and a multi-channel field needs them square. Give pitch one "
         "value, or give the canvas the view's aspect.",
         job->x.pitch, job->y.pitch);
    return error_set_parameter(reader->error, "pitch");
}
