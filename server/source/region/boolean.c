#include "source/region/boolean.h"

#include "source/region/pinholes.h"

bool region_combine(struct sweep *sweep, const struct polylines *first,
                    enum region_operation operation, const struct polylines *second,
                    struct polylines *result)
{
    return sweep_add(sweep, first, 1) &&
           sweep_add(sweep, second, operation == REGION_DIFFERENCE ? -1 : 1) &&
           sweep_boundary(sweep, operation == REGION_INTERSECTION ? SWEEP_TWICE : SWEEP_POSITIVE,
                          result);
}

/* A sweep cannot see what lies along its line, so some are run again on the plane turned by a right
 * angle. That is exact, and keeps the winding numbers. */
static void turn(struct polylines *lines, double sine)
{
    for (uint32_t i = 0; i < lines->vertices.count; i++)
        lines->vertices.items[i].at = rotated(lines->vertices.items[i].at, (struct point){0, sine});
}

/* Sweeps `rings` in place, and then turns them unless `sine` is 0. */
static bool sweep_and_turn(struct sweep *sweep, struct polylines *rings, enum sweep_rule rule,
                           double sine)
{
    const struct workspace *const work = sweep->work;
    const uint32_t count = rings->vertices.count;
    struct polylines boundary = {0};
    const bool good =
        ARRAY_RESERVE(work->arena, boundary.vertices, work->error, count + count / 4) &&
        sweep_add(sweep, rings, 1) && sweep_boundary(sweep, rule, &boundary);
    polylines_free(work->arena, rings);
    *rings = boundary;
    if (sine != 0)
        turn(rings, sine);
    return good;
}

static bool clip_lines(struct sweep *sweep, struct polylines *rings, struct polylines *lines)
{
    struct polylines upright = {0}, level = {0};
    bool good = true;
    for (uint32_t i = 0; i < lines->ends.count; i++) {
        for (uint32_t k = polyline_start(lines, i) + 1; good && k < lines->ends.items[i]; k++) {
            const struct vertex from = lines->vertices.items[k - 1], to = lines->vertices.items[k];
            const bool is_level = fabs(to.at.x - from.at.x) > fabs(to.at.y - from.at.y);
            good = polylines_add_segment(sweep->work, is_level ? &level : &upright, from.at, to.at,
                                         to.curve);
        }
    }
    polylines_clear(lines);
    turn(rings, 1);
    turn(&level, 1);
    good = good && sweep_add(sweep, rings, 1) && sweep_add(sweep, &level, 0) &&
           sweep_clip(sweep, lines);
    turn(rings, -1);
    turn(lines, -1);
    good = good && sweep_add(sweep, rings, 1) && sweep_add(sweep, &upright, 0) &&
           sweep_clip(sweep, lines);
    polylines_free(sweep->work->arena, &upright);
    polylines_free(sweep->work->arena, &level);
    return good;
}

bool finish_union(struct sweep *sweep, struct polylines *rings, struct polylines *lines)
{
    if (!sweep_and_turn(sweep, rings, SWEEP_POSITIVE, 1))
        return false;
    sweep->crossings = 0; /* Closing a gap counts as a crossing, so it has a limit of its own. */
    if (!sweep_and_turn(sweep, rings, SWEEP_POSITIVE, 0))
        return false;
    if (!sweep->gaps.found)
        turn(rings, -1);
    else if (!sweep_and_turn(sweep, rings, SWEEP_CLOSE_GAPS, -1) ||
             !sweep_and_turn(sweep, rings, SWEEP_CLOSE_GAPS, 0))
        return false;
    return fill_pinholes(sweep->work, rings) &&
           (rings->ends.count == 0 || lines->ends.count == 0 || clip_lines(sweep, rings, lines));
}
