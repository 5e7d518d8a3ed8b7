#include "source/region/union.h"

#include "source/region/pinholes.h"

/* A sweep is blind to what lies along its line, so some are run again on the plane turned by a
 * right angle. That is exact, and keeps the windings. */
static void turn(struct polylines *lines, double sine)
{
    for (uint32_t i = 0; i < lines->points.count; i++)
        lines->points.items[i] = rotated(lines->points.items[i], (struct point){0, sine});
}

static void sweep_in_place(struct sweep *sweep, struct polylines *rings, enum sweep_rule rule)
{
    struct polylines boundary = {0};
    if (RESERVE(sweep->reading, boundary.points, rings->points.count + rings->points.count / 4))
        sweep_boundary(sweep, rings, rule, &boundary);
    polylines_release(sweep->reading, rings);
    *rings = boundary;
}

static void clip_lines(struct sweep *sweep, struct polylines *rings, struct polylines *lines)
{
    struct polylines upright = {0}, level = {0};
    for (uint32_t i = 0; i < lines->ends.count; i++) {
        for (uint32_t k = polyline_start(lines, i) + 1; k < lines->ends.items[i]; k++) {
            const struct point from = lines->points.items[k - 1], to = lines->points.items[k];
            const bool is_level = fabs(to.x - from.x) > fabs(to.y - from.y);
            polylines_add_segment(sweep->reading, is_level ? &level : &upright, from, to);
        }
    }
    polylines_clear(lines);
    turn(rings, 1);
    turn(&level, 1);
    sweep_clip(sweep, rings, &level, lines);
    turn(rings, -1);
    turn(lines, -1);
    sweep_clip(sweep, rings, &upright, lines);
    polylines_release(sweep->reading, &upright);
    polylines_release(sweep->reading, &level);
}

void unite(struct sweep *sweep, struct polylines *rings, struct polylines *lines)
{
    sweep_in_place(sweep, rings, SWEEP_POSITIVE);
    sweep->crossings = 0; /* closing a gap counts as one */
    turn(rings, 1);
    sweep_in_place(sweep, rings, SWEEP_POSITIVE);
    if (sweep->gaps.found)
        sweep_in_place(sweep, rings, SWEEP_CLOSE_GAPS);
    turn(rings, -1);
    if (sweep->gaps.found)
        sweep_in_place(sweep, rings, SWEEP_CLOSE_GAPS);
    fill_pinholes(sweep->reading, rings);
    if (rings->ends.count > 0 && lines->ends.count > 0)
        clip_lines(sweep, rings, lines);
}
