#include "source/view.h"

static struct point inner_size(const struct placement *placement)
{
    return (struct point){placement->width - 2.0 * placement->margin,
                          placement->height - 2.0 * placement->margin};
}

struct view view_fit(const struct placement *placement, struct bounds bounds, bool y_upwards)
{
    if (bounds.min.x > bounds.max.x)
        bounds = (struct bounds){0};
    const struct point size = inner_size(placement);
    const struct point extent = {bounds.max.x - bounds.min.x, bounds.max.y - bounds.min.y};
    const double needed = MAX(extent.x / size.x, extent.y / size.y);
    const double pixel = needed > 0 ? needed : 1;
    const struct point spare = {(size.x * pixel - extent.x) / 2, (size.y * pixel - extent.y) / 2};
    const double low = bounds.min.y - spare.y, high = bounds.max.y + spare.y;
    return (struct view){VIEW_GIVEN, bounds.min.x - spare.x, y_upwards ? high : low,
                         bounds.max.x + spare.x, y_upwards ? low : high};
}

struct mapping view_mapping(const struct placement *placement, struct view view)
{
    const struct point size = inner_size(placement);
    const double edge = placement->margin - 0.5;
    return (struct mapping){
        .origin = {view.left, view.top},
        .scale = {size.x / (view.right - view.left), size.y / (view.bottom - view.top)},
        .offset = {edge, edge},
    };
}

bool check_near_canvas(const struct placement *placement, struct point place, struct error *error)
{
    const double limit = 0x1p30 + 0.5;
    if (place.x >= -limit && place.x <= placement->width - 1 + limit && place.y >= -limit &&
        place.y <= placement->height - 1 + limit)
        return true;
    return fail(error, ERROR_TOO_LARGE,
                "A coordinate lies more than 2^30 pixels from the canvas, at %g,%g. Leave it out, "
                "or choose a wider view.",
                place.x, place.y);
}
