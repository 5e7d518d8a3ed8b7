#include "request/options/view.h"

#include <math.h>

bool read_view(const struct reader *reader, struct view *view)
{
    *view = (struct view){value_is(reader, PARAMETER_VIEW, "auto")  ? VIEW_AUTO
                          : value_is(reader, PARAMETER_VIEW, "fit") ? VIEW_FIT
                                                                    : VIEW_GIVEN};
    if (view->kind != VIEW_GIVEN)
        return true;
    double edges[4];
    if (!read_constants(reader, PARAMETER_VIEW, edges))
        return false;
    *view = (struct view){VIEW_GIVEN, edges[0], edges[1], edges[2], edges[3]};
    return (isnormal(view->right - view->left) && isnormal(view->bottom - view->top)) ||
           refuse_value(reader, ERROR_BAD_PARAMETER, PARAMETER_VIEW,
                        "cannot be spread over the canvas. In LEFT,TOP,RIGHT,BOTTOM, opposite "
                        "edges must differ, by a finite amount.");
}

static bool depends_on_height(const struct reader *reader, enum parameter parameter)
{
    const struct text text = value_of(reader, parameter);
    struct formula_numbers numbers;
    return formula_constants(text.bytes, text.length, &reader->scope, &numbers,
                             &(struct error){0}) &&
           numbers.reads_height;
}

bool read_view_aspect(const struct reader *reader, double *aspect)
{
    struct view view;
    *aspect = 1;
    if (!is_given(reader, PARAMETER_VIEW) || depends_on_height(reader, PARAMETER_VIEW) ||
        depends_on_height(reader, PARAMETER_PITCH))
        return true;
    if (!read_view(reader, &view))
        return false;
    if (view.kind == VIEW_GIVEN)
        *aspect = fabs((view.bottom - view.top) / (view.right - view.left));
    return true;
}

bool pitch_follows_view(const struct reader *reader)
{
    return value_is(reader, PARAMETER_PITCH, "view");
}

/* Allows for a pitch that was copied with nine digits, as the refusal below gives it. */
static bool is_same_pitch(double pitch, double step)
{
    return fabs(pitch / fabs(step) - 1) < 1e-8;
}

bool apply_view(const struct reader *reader, const struct placement *placement, struct view view,
                struct job *job)
{
    const bool on_earth = measures_on_earth(&job->georeference);
    const bool follows =
        pitch_follows_view(reader) || (job->georeference.epsg != EPSG_NONE && !on_earth);
    if ((placement->view.kind == VIEW_AUTO && !follows) ||
        job->georeference.epsg == EPSG_WEB_MERCATOR)
        return true;
    const double margin = placement->margin;
    const struct point step = {(view.right - view.left) / (placement->width - 2 * margin),
                               (view.bottom - view.top) / (placement->height - 2 * margin)};
    job->georeference.step = step;
    job->georeference.corner =
        (struct point){view.left - margin * step.x, view.top - margin * step.y};

    if (follows) {
        /* A view that was found keeps the aspect, and its index was built for square pixels. */
        job->x.pitch = fabs(step.x);
        job->y.pitch = fabs(placement->view.kind == VIEW_GIVEN ? step.y : step.x);
        return (isnormal(job->x.pitch) && isnormal(job->y.pitch))
                   ? check_resolution(reader, job)
                   : refuse_value(reader, ERROR_BAD_PARAMETER, PARAMETER_PITCH,
                                  "is too small or too large to measure in. Scale the source.");
    }
    return job->format != FORMAT_FITS || job->unit == UNIT_NONE ||
           (is_same_pitch(job->x.pitch, step.x) && is_same_pitch(job->y.pitch, step.y)) ||
           refuse_value(reader, ERROR_BAD_PARAMETER, PARAMETER_PITCH,
                        "is not the view's, whose pixels are %.9g by %.9g, so the FITS file's "
                        "coordinates and its distances would be in two units. Give pitch=view, or "
                        "leave out unit.",
                        fabs(step.x), fabs(step.y));
}
