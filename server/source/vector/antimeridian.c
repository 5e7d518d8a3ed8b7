#include "source/vector/antimeridian.h"

#include "source/earth/degrees.h"
#include "source/vector/geojson.h"

/* An edge this long, in degrees of longitude, was more likely meant to go the short way. */
#define DOUBTFUL_SPAN 340

/* Natural Earth's 1:50m maps, and those made from them, end at latitude 89.999 and mean the pole.
 */
#define NEARLY_POLAR 89.998

static bool is_near(double a, double b)
{
    return fabs(a - b) <= SEAM_DEGREES;
}

/* Whether the edge that leaves `vertex` forwards (`step` 1) or backwards (-1) follows a meridian.
 */
static bool follows_meridian(const struct point *points, struct position_run run, uint32_t vertex,
                             int step)
{
    for (int64_t i = vertex + (int64_t)step, left = run.count; left > 0; i += step, left--) {
        if (!run.is_ring && (i < 0 || i >= run.count))
            return false;
        const struct point next = points[(i + run.count) % run.count];
        if (!is_near(next.x, points[vertex].x) || !is_near(next.y, points[vertex].y))
            return is_near(next.x, points[vertex].x);
    }
    return false;
}

/* An edge all the way round is as written if it lies on a pole, or ends a band round the Earth. */
static bool is_doubtful(const struct point *points, struct position_run run, uint32_t i,
                        uint32_t next)
{
    const struct point from = points[i], to = points[next];
    const double span = fabs(to.x - from.x);
    if (span < DOUBTFUL_SPAN)
        return false;
    const bool on_pole = is_near(fabs(from.y), 90) && is_near(from.y, to.y);
    return fabs(span - 360) > 2 * SEAM_DEGREES ||
           !(on_pole ||
             (follows_meridian(points, run, i, -1) && follows_meridian(points, run, next, 1)));
}

static bool check_edges(const struct drawing *drawing, struct path_range path,
                        const struct input *input, struct error *error)
{
    for (struct position_run run; geojson_next_run(drawing, &path, &run);) {
        const struct point *const points = drawing->points.items + run.first;
        for (uint32_t i = 0; i + 1 < run.count + run.is_ring; i++) {
            const uint32_t next = i + 1 < run.count ? i + 1 : 0;
            if (!is_doubtful(points, run, i, next))
                continue;
            fail_at(error, input, NULL,
                    "the edge from %.9g,%.9g to %.9g,%.9g could run across the whole map, or the "
                    "short way over 180 degrees. Add antimeridian=crossed for the short way, as "
                    "TopoJSON and PostGIS mean it, or antimeridian=none to take it as written.",
                    points[i].x, points[i].y, points[next].x, points[next].y);
            error_offer(error, "antimeridian", "crossed");
            return error_offer(error, "antimeridian", "none");
        }
    }
    return true;
}

/* Real cuts miss 180 by rounding, and would leave slivers between their two sides. */
static void snap_to_cut(struct point *points, struct position_run run)
{
    for (uint32_t i = 0; i < run.count; i++) {
        struct point *const from = &points[i], *const to = &points[i + 1 < run.count ? i + 1 : 0];
        const double miss = MAX(fabs(fabs(from->x) - 180), fabs(fabs(to->x) - 180));
        if (miss <= MIN(SEAM_DEGREES, fabs(to->y - from->y) / 100)) {
            from->x = copysign(180, from->x);
            to->x = copysign(180, to->x);
        }
    }
}

/* Closes a hole round a pole that is the end of the map, and no coast. */
static void snap_to_pole(struct drawing *drawing, struct path_range path)
{
    double turned = 0;
    bool goes_further = false;
    struct position_run run;
    for (struct path_range rest = path; geojson_next_run(drawing, &rest, &run);) {
        const struct point *const points = drawing->points.items + run.first;
        for (uint32_t i = 0; i < run.count; i++) {
            const struct point from = points[i], to = points[i + 1 < run.count ? i + 1 : 0];
            const double span = to.x - from.x;
            goes_further |= fabs(from.y) < NEARLY_POLAR;
            if (fabs(from.y) >= NEARLY_POLAR && fabs(to.y - from.y) < 1e-4)
                turned += fabs(span) > 360 - 2 * SEAM_DEGREES ? span : remainder(span, 360);
        }
    }
    while (goes_further && fabs(turned) > DOUBTFUL_SPAN && geojson_next_run(drawing, &path, &run))
        for (struct point *point = drawing->points.items + run.first; run.count-- > 0; point++)
            point->y = fabs(point->y) >= NEARLY_POLAR ? copysign(90, point->y) : point->y;
}

/* Writes paths anew at the end of a drawing. */
struct cutter {
    struct drawing_builder builder;
    bool takes_short_way, rings_as_lines;
    struct bounds bounds; /* of all that is drawn so far, cut or not */
};

/* The whole turns to take from the end of an edge. */
static double turns_saved(const struct cutter *cutter, struct point from, struct point to)
{
    const double span = to.x - from.x;
    return cutter->takes_short_way && fabs(span) > 180 ? round(span / 360) : 0;
}

static struct point vertex_of(const struct cutter *cutter, struct position_run run, uint32_t i)
{
    return cutter->builder.drawing->points.items[run.first + (i < run.count ? i : 0)];
}

/* If the path does not, it joins the cutter's bounds. */
static bool needs_cut(struct cutter *cutter, struct path_range path)
{
    struct bounds bounds = cutter->bounds;
    for (struct position_run run; geojson_next_run(cutter->builder.drawing, &path, &run);)
        for (uint32_t i = 0; i < run.count; i++) {
            const struct point from = vertex_of(cutter, run, i);
            if (fabs(from.x) > 180 || turns_saved(cutter, from, vertex_of(cutter, run, i + 1)) != 0)
                return true;
            bounds_add(&bounds, from);
        }
    cutter->bounds = bounds;
    return false;
}

struct ring_course {
    bool circles_earth;
    double pole; /* the latitude of the nearer one */
};

static struct ring_course course_of(const struct cutter *cutter, struct position_run run)
{
    double turns = 0, area = 0;
    for (uint32_t i = 0; run.is_ring && i < run.count; i++) {
        const struct point from = vertex_of(cutter, run, i), to = vertex_of(cutter, run, i + 1);
        const double saved = turns_saved(cutter, from, to);
        turns -= saved;
        area += (to.x - from.x - 360 * saved) * (from.y + to.y);
    }
    /* The area between the equator and a ring round the Earth tells its mean latitude. */
    const double side = turns != 0 ? area * turns : vertex_of(cutter, run, 0).y;
    return (struct ring_course){turns != 0, side > 0 ? 90 : -90};
}

static bool add_line(struct cutter *cutter, double x, double y)
{
    return drawing_add_verb(&cutter->builder, VERB_LINE, (struct point){x, y});
}

/* From one side of the map to the same place on the other. A ring goes there by way of the pole. By
 * the even-odd rule, going there and back leaves just the edges that close its two parts, and going
 * once closes it over the pole. */
static bool cross_map(struct cutter *cutter, struct position_run run, double pole,
                      struct point from)
{
    if (!run.is_ring || cutter->rings_as_lines)
        return drawing_add_verb(&cutter->builder, VERB_MOVE, (struct point){-from.x, from.y});
    return add_line(cutter, from.x, pole) && add_line(cutter, -from.x, pole) &&
           add_line(cutter, -from.x, from.y);
}

static double latitude_on(struct point from, struct point to, double longitude)
{
    return from.y + (longitude - from.x) / (to.x - from.x) * (to.y - from.y);
}

static double turns_off_map(double longitude)
{
    return fabs(longitude) > 180 ? round(longitude / 360) : 0;
}

static struct point start_on_map(const struct cutter *cutter, struct position_run run)
{
    const struct point start = vertex_of(cutter, run, 0);
    return (struct point){start.x - 360 * turns_off_map(start.x), start.y};
}

/* Adds the edges of a run from its start. A ring ends there too. */
static bool add_edges(struct cutter *cutter, struct position_run run)
{
    const struct ring_course course = course_of(cutter, run);
    const double pole = course.pole;
    const struct point start = start_on_map(cutter, run);
    if (course.circles_earth && !cutter->rings_as_lines)
        bounds_add(&cutter->bounds, (struct point){0, pole});
    double turns = turns_off_map(vertex_of(cutter, run, 0).x);
    struct point at = start;
    for (uint32_t i = 1; i < run.count + run.is_ring; i++) {
        const struct point to = vertex_of(cutter, run, i);
        turns += turns_saved(cutter, vertex_of(cutter, run, i - 1), to);
        while (fabs(to.x - 360 * turns) > 180) {
            const double x = to.x - 360 * turns, side = copysign(180, x);
            const struct point cut = {side, latitude_on(at, (struct point){x, to.y}, side)};
            if ((at.x != side && !add_line(cutter, cut.x, cut.y)) ||
                !cross_map(cutter, run, pole, cut))
                return false;
            at = (struct point){-side, cut.y};
            bounds_add(&cutter->bounds, cut);
            bounds_add(&cutter->bounds, at);
            turns += side / 180;
        }
        at = (struct point){to.x - 360 * turns, to.y};
        bounds_add(&cutter->bounds, at);
        if (!add_line(cutter, at.x, at.y))
            return false;
    }
    return !run.is_ring || at.x == start.x || cross_map(cutter, run, pole, at);
}

/* Makes the rings of `path` that go round the Earth part of the ring that is at `start`, so that
 * they combine with it by the even-odd rule. The way to each is also the way back. */
static bool join_circling_rings(struct cutter *cutter, struct path_range path, struct point start)
{
    for (struct position_run run; geojson_next_run(cutter->builder.drawing, &path, &run);) {
        const struct point other = start_on_map(cutter, run);
        if (course_of(cutter, run).circles_earth &&
            !(add_line(cutter, other.x, start.y) && add_line(cutter, other.x, other.y) &&
              add_edges(cutter, run) && add_line(cutter, other.x, start.y) &&
              add_line(cutter, start.x, start.y)))
            return false;
    }
    return true;
}

static bool cut_node(struct cutter *cutter, struct drawing_node *node)
{
    struct drawing_builder *const builder = &cutter->builder;
    bool has_circled = false;
    struct path_range path = node->path;
    for (struct position_run run; geojson_next_run(builder->drawing, &path, &run);) {
        const bool is_filled = run.is_ring && !cutter->rings_as_lines;
        const bool circles = is_filled && course_of(cutter, run).circles_earth;
        if (circles && has_circled)
            continue;
        has_circled |= circles;
        const struct point start = start_on_map(cutter, run);
        if (!drawing_add_verb(builder, VERB_MOVE, start) || !add_edges(cutter, run) ||
            (circles && !join_circling_rings(cutter, path, start)) ||
            (is_filled && !drawing_add_verb(builder, VERB_CLOSE, start)))
            return false;
    }
    node->path = drawing_end_path(builder, NULL);
    return true;
}

/* Adds the part of a ring that is on the map when it is moved by `shift`, by Sutherland and
 * Hodgman's method. The rest is pressed flat against the map's sides. */
static bool add_clipped_ring(struct cutter *cutter, struct position_run run, double shift)
{
    struct point from = {0};
    for (uint32_t i = 0; i <= run.count; i++) {
        const struct point to = plus(vertex_of(cutter, run, i), (struct point){shift, 0});
        for (int k = -1; i > 0 && k <= 1; k += 2) {
            const double side = k * copysign(180, to.x - from.x);
            if ((from.x - side) * (to.x - side) < 0 &&
                !add_line(cutter, side, latitude_on(from, to, side)))
                return false;
        }
        if (!drawing_add_verb(&cutter->builder, i > 0 ? VERB_LINE : VERB_MOVE,
                              (struct point){fmax(-180, fmin(to.x, 180)), to.y}))
            return false;
        from = to;
    }
    return drawing_add_verb(&cutter->builder, VERB_CLOSE, from);
}

/* A polygon that is written more than a turn wide overlaps itself on the Earth, where the even-odd
 * rule would leave a hole. So each turn of it becomes a polygon of its own. */
static bool split_turns(struct cutter *cutter, uint32_t index)
{
    struct drawing *const drawing = cutter->builder.drawing;
    struct drawing_node node = drawing->nodes.items[index];
    const struct path_range whole = node.path;
    struct bounds shell = EMPTY_BOUNDS;
    struct position_run run;
    geojson_next_run(drawing, &node.path, &run);
    for (uint32_t i = 0; i < run.count; i++)
        bounds_add(&shell, vertex_of(cutter, run, i));
    if (shell.max.x - shell.min.x <= 360)
        return true;
    const int first = (int)turns_off_map(shell.min.x);
    for (int turn = first; turn <= turns_off_map(shell.max.x); turn++) {
        for (struct path_range path = whole; geojson_next_run(drawing, &path, &run);)
            if (!add_clipped_ring(cutter, run, -360.0 * turn))
                return false;
        node.path = drawing_end_path(&cutter->builder, NULL);
        if (turn == first)
            drawing->nodes.items[index] = node;
        else if (!drawing_add_node(&cutter->builder, node, NULL, NULL))
            return false;
    }
    return true;
}

static bool cut_drawing(struct drawing *drawing, const struct antimeridian_options *options,
                        const struct resources *resources, struct error *error)
{
    struct cutter cutter = {{drawing, resources->arena, error},
                            options->rule == ANTIMERIDIAN_CROSSED,
                            options->rings_as_lines,
                            EMPTY_BOUNDS};
    drawing_end_path(&cutter.builder, NULL);
    for (uint32_t i = 0; i < drawing->nodes.count; i++) {
        struct drawing_node *const node = &drawing->nodes.items[i];
        struct path_range path = node->path;
        for (struct position_run run; geojson_next_run(drawing, &path, &run) && run.is_ring;)
            snap_to_cut(drawing->points.items + run.first, run);
        if (options->on_earth && node->kind == NODE_POLYGON)
            snap_to_pole(drawing, node->path);
        const bool may_overlap =
            node->kind == NODE_POLYGON && !cutter.takes_short_way && !cutter.rings_as_lines;
        if (!cancel_check(resources->cancel, error) || (may_overlap && !split_turns(&cutter, i)) ||
            (needs_cut(&cutter, drawing->nodes.items[i].path) &&
             !cut_node(&cutter, &drawing->nodes.items[i])))
            return false;
    }
    /* A view on the Earth may run past 180, so it can be fitted to edges as they were written. */
    if (cutter.takes_short_way)
        drawing->frame = cutter.bounds;
    return true;
}

bool antimeridian_apply(struct drawing *drawing, const struct antimeridian_options *options,
                        const struct input *input, const struct resources *resources,
                        struct error *error)
{
    const struct bounds frame = drawing->frame;
    const bool cuts = options->on_earth || options->rule == ANTIMERIDIAN_CROSSED;
    if (cuts && !check_are_degrees(frame, input, error))
        return false;
    const bool could_be_degrees = cuts || (MAX(-frame.min.x, frame.max.x) <= 180 + SEAM_DEGREES &&
                                           MAX(-frame.min.y, frame.max.y) <= 90 + SEAM_DEGREES);
    if (options->rule == ANTIMERIDIAN_AUTO && could_be_degrees &&
        frame.max.x - frame.min.x >= DOUBTFUL_SPAN)
        for (uint32_t i = 0; i < drawing->nodes.count; i++)
            if (!check_edges(drawing, drawing->nodes.items[i].path, input, error))
                return false;
    return !cuts || cut_drawing(drawing, options, resources, error);
}
