#include "source/region/boolean.h"

bool region_sweep(struct sweep *sweep, struct polylines *rings, enum sweep_rule rule)
{
    struct polylines result = {0};
    const bool good = sweep_add(sweep, all_polylines(rings), 1) && sweep_run(sweep, rule, &result);
    polylines_free(sweep->work->arena, rings);
    *rings = result;
    return good;
}

bool region_combine(struct sweep *sweep, struct polylines *region, enum region_operation operation,
                    const struct polylines *other)
{
    if (operation == REGION_INTERSECTION ? region->ends.count == 0 : other->ends.count == 0)
        return true;
    return sweep_add(sweep, all_polylines(other), operation == REGION_DIFFERENCE ? -1 : 1) &&
           region_sweep(sweep, region,
                        operation == REGION_INTERSECTION ? SWEEP_TWICE : SWEEP_POSITIVE);
}

void region_mark(struct polylines *region, enum cut cut)
{
    for (uint32_t i = 0; i < region->vertices.count; i++)
        region->vertices.items[i].cut = MAX(region->vertices.items[i].cut, cut);
}

static bool sweep_turned(struct sweep *sweep, struct polylines *region, enum sweep_rule rule)
{
    polylines_turn(region, 1);
    const bool good = region_sweep(sweep, region, rule);
    polylines_turn(region, -1);
    return good;
}

bool region_trim(struct sweep *sweep, struct polylines *region)
{
    if (sweep->found_hairline && !region_sweep(sweep, region, SWEEP_POSITIVE))
        return false;
    /* A sweep misses a hairline that is nearly level. One of its edges then rises by a tiny amount,
     * and a turned sweep is needed. */
    const struct vertex *const vertices = region->vertices.items;
    bool suspect = false;
    for (uint32_t i = 1; i < region->vertices.count; i++) {
        const double rise = fabs(vertices[i].at.y - vertices[i - 1].at.y);
        suspect |= rise > 0 && rise < 4 * HAIRLINE_WIDTH;
    }
    const bool good = !suspect || sweep_turned(sweep, region, SWEEP_POSITIVE);
    sweep->found_hairline = false;
    return good;
}

/* False for a speck or a pinhole that rounding has left, as where three parts should meet in a
 * point. The ring's width is taken as four times its area over its length, which is exact for a
 * square and a circle. */
static bool is_substantial(const struct polylines *rings, uint32_t index)
{
    const struct vertex *const vertices = rings->vertices.items;
    const double area = ring_area(rings, index);
    double length = 0, meant = 0;
    for (uint32_t i = polyline_start(rings, index) + 1; i < rings->ends.items[index]; i++) {
        const double edge = norm(minus(vertices[i].at, vertices[i - 1].at));
        length += edge;
        meant += vertices[i].cut == (area > 0 ? CUT_NONE : CUT_ERASED) ? edge : 0;
    }
    /* Thin paint is intended if neither side comes from a cut, and a thin hole if both sides come
     * from erasing. */
    const bool is_meant = meant > 0.75 * length;
    return fabs(area) >= length * (is_meant ? HAIRLINE_WIDTH : GAP_WIDTH) / 4;
}

bool region_finish(struct sweep *sweep, struct polylines *region, bool upright_gaps_closed)
{
    bool has_cuts = false;
    for (uint32_t i = 0; i < region->vertices.count; i++)
        has_cuts |= region->vertices.items[i].cut != CUT_NONE;
    const bool good = (!has_cuts || (region_sweep(sweep, region, SWEEP_POSITIVE) &&
                                     sweep_turned(sweep, region, SWEEP_POSITIVE))) &&
                      (upright_gaps_closed || region_sweep(sweep, region, SWEEP_CLOSE_GAPS)) &&
                      sweep_turned(sweep, region, SWEEP_CLOSE_GAPS);
    if (good)
        polylines_filter(region, is_substantial);
    return good;
}

static bool is_outer(const struct polylines *rings, uint32_t index)
{
    return ring_area(rings, index) > 0;
}

bool region_fill_holes(struct sweep *sweep, struct polylines *region)
{
    polylines_filter(region, is_outer);
    return region_sweep(sweep, region, SWEEP_POSITIVE);
}
