#include "source/region/painter.h"

#include "source/region/boolean.h"

/* In pixels. The corner where two curves cross at 50 degrees or more is then within 1/256. */
#define CURVE_TOLERANCE (1.0 / 640)

/* A point is held as an upright line of this length, since a sweep sees nothing shorter. */
#define POINT_LENGTH (2 * GRID_STEP)

struct painter painter_new(struct reading *reading, const struct placement *placement,
                           enum fill fill)
{
    *reading->error = (struct error){ERROR_NONE};
    reading->work =
        (struct workspace){reading->resources->arena, reading->resources->cancel, reading->error};
    return (struct painter){reading, placement, fill, .path = {&reading->work, reading},
                            .sweep = {&reading->work}};
}

void painter_draw(struct painter *painter, struct view view,
                  void (*draw)(struct painter *painter, void *source), void *source)
{
    /* Curves need the scale, which needs their bounds. So those are found roughly, then finely. */
    const double tolerances[] = {INFINITY, CURVE_TOLERANCE / 8, CURVE_TOLERANCE};
    const size_t last = COUNT_OF(tolerances) - 1;
    for (size_t pass = view.kind == VIEW_FIT ? 0 : last; pass <= last; pass++) {
        painter->view =
            view.kind == VIEW_FIT ? view_fit(painter->placement, painter->bounds, false) : view;
        painter->mapping = view_mapping(painter->placement, painter->view);
        painter->tolerance = tolerances[pass];
        painter->measuring = pass < last;
        painter->bounds = EMPTY_BOUNDS;
        painter->segments = 0;
        draw(painter, source);
    }
}

void painter_begin(struct painter *painter, struct transform transform, double stroke_width)
{
    /* The most that the way to the canvas stretches any length: its larger singular value. */
    const struct point scale = painter->mapping.scale;
    const double a = scale.x * transform.x.x, b = scale.y * transform.x.y,
                 c = scale.x * transform.y.x, d = scale.y * transform.y.y;
    const double stretch = (hypot(a + d, b - c) + hypot(a - d, b + c)) / 2;
    painter->transform = transform;
    path_reset(&painter->path, painter->tolerance / stretch,
               painter->fill == FILL_NONE ? 0 : stroke_width / 2);
}

/* Returns a point of the path on the canvas. */
static struct point place(struct painter *painter, struct point point)
{
    point = transform_point(&painter->transform, point);
    bounds_add(&painter->bounds, point);
    point = map_point(&painter->mapping, point);
    struct reading *const reading = painter->reading;
    if (!(fabs(point.x) + fabs(point.y) < 0x1p29) && !painter->measuring && !reading->failed)
        reading->failed = !check_near_canvas(painter->placement, point, reading->error);
    return point;
}

static void count_segments(struct painter *painter, uint32_t count)
{
    painter->segments += count;
    if (painter->segments > (painter->measuring ? 3 : 1) * MAX_SEGMENTS)
        refuse_segment_count(painter->reading);
}

/* Adds the boundary of the path's inside to `output`. */
static void fill_path(struct painter *painter, enum fill rule, struct polylines *output)
{
    if (!may_go_on(painter->reading))
        return;
    const struct path *const path = &painter->path;
    struct polylines *const part = &painter->part;
    polylines_clear(part);
    for (uint32_t i = 0; i < path->subpaths.count; i++) {
        const struct subpath subpath = path->subpaths.items[i];
        if (subpath.count < 3U + subpath.closed)
            continue;
        for (uint32_t k = subpath.first; k < subpath.first + subpath.count; k++)
            polyline_add(painter->path.work, part,
                         on_grid(place(painter, path->vertices.items[k].at)), 0);
        polyline_close(painter->path.work, part);
    }
    count_segments(painter, segment_count(part));
    const bool evenodd = (painter->fill != FILL_AUTO ? painter->fill : rule) == FILL_EVENODD;
    if (!painter->measuring && may_go_on(painter->reading) && sweep_add(&painter->sweep, part, 1))
        sweep_boundary(&painter->sweep, evenodd ? SWEEP_EVENODD : SWEEP_NONZERO, output);
}

static void paint_stroke(struct painter *painter, const struct stroke *stroke)
{
    struct polylines *const traced = &painter->traced;
    polylines_clear(traced);
    if (!may_go_on(painter->reading) || !stroke_path(&painter->path, stroke, traced))
        return;
    count_segments(painter, segment_count(traced));
    const struct point scale = painter->mapping.scale;
    const bool mirrored = cross(painter->transform.x, painter->transform.y) * scale.x * scale.y < 0;
    for (uint32_t i = 0; i < traced->ends.count && !painter->reading->failed; i++) {
        for (uint32_t k = polyline_start(traced, i); k < traced->ends.items[i]; k++) {
            const struct point point = on_grid(place(painter, traced->vertices.items[k].at));
            if (!painter->measuring)
                polyline_add(painter->path.work, &painter->rings, point, 0);
        }
        polyline_end(painter->path.work, &painter->rings, mirrored);
    }
}

void paint_lines(struct painter *painter)
{
    if (!may_go_on(painter->reading))
        return;
    const struct path *const path = &painter->path;
    struct polylines *const lines = &painter->lines;
    for (uint32_t i = 0; i < path->subpaths.count; i++) {
        const struct subpath subpath = path->subpaths.items[i];
        const uint32_t start = lines->vertices.count;
        for (uint32_t k = subpath.first; k < subpath.first + subpath.count; k++) {
            const struct point point = place(painter, path->vertices.items[k].at);
            if (!painter->measuring)
                polyline_add(painter->path.work, lines, point, 0);
        }
        if (lines->vertices.count == start + 1) {
            const struct point point = LAST(lines->vertices).at;
            const double y = nextafter(point.y + POINT_LENGTH, INFINITY);
            polyline_add(painter->path.work, lines, (struct point){point.x, y}, 0);
        }
        polyline_end(painter->path.work, lines, false);
        count_segments(painter, MAX(subpath.count, 2) - 1);
    }
}

void paint_path(struct painter *painter, enum fill rule, const struct stroke *stroke)
{
    if (painter->fill == FILL_NONE) {
        paint_lines(painter);
        return;
    }
    if (rule != FILL_NONE)
        fill_path(painter, rule, &painter->rings);
    if (stroke->width > 0)
        paint_stroke(painter, stroke);
}

void paint_ring(struct painter *painter, bool first, bool last)
{
    if ((first && last) || painter->fill == FILL_NONE) {
        paint_path(painter, FILL_EVENODD, &(struct stroke){0});
        return;
    }
    struct polylines *const polygon = &painter->polygon;
    if (first) {
        polylines_clear(polygon);
        polylines_clear(&painter->traced);
    }
    fill_path(painter, FILL_EVENODD, first ? polygon : &painter->traced);
    if (last && may_go_on(painter->reading))
        region_combine(&painter->sweep, polygon, REGION_DIFFERENCE, &painter->traced,
                       &painter->rings);
}

static struct segment *copy_segments(const struct polylines *lines, bool has_points,
                                     struct segment *segment)
{
    for (uint32_t i = 0; i < lines->ends.count; i++) {
        for (uint32_t k = polyline_start(lines, i) + 1; k < lines->ends.items[i]; k++) {
            const struct point from = lines->vertices.items[k - 1].at,
                               to = lines->vertices.items[k].at;
            const bool is_point = has_points && norm(minus(to, from)) < 2 * POINT_LENGTH;
            *segment++ = (struct segment){from, is_point ? from : to};
        }
    }
    return segment;
}

static bool make_outline(struct painter *painter, struct outline *outline)
{
    struct reading *const reading = painter->reading;
    const uint32_t ring_segments = segment_count(&painter->rings);
    const uint32_t count = ring_segments + segment_count(&painter->lines);
    if (count > MAX_SEGMENTS)
        return refuse_segment_count(reading);
    if (count == 0)
        return reading_fail(
            reading, ERROR_BAD_SHAPE,
            "shape paints nothing: all of it is empty, hidden, unpainted or without "
            "area. Give it a fill or a stroke, or add fill=none to measure to its lines.");
    struct segment *const segments =
        arena_alloc(reading->resources->arena, count, sizeof *segments, reading->error);
    if (segments == NULL)
        return false;
    copy_segments(&painter->lines, true, copy_segments(&painter->rings, false, segments));
    *outline = (struct outline){segments, count, ring_segments, painter->view};
    return true;
}

bool painter_finish(struct painter *painter, struct outline *outline)
{
    struct reading *const reading = painter->reading;
    reading->at = NULL;
    RELEASE(reading, painter->path.vertices);
    RELEASE(reading, painter->path.subpaths);
    polylines_free(reading->work.arena, &painter->traced);
    polylines_free(reading->work.arena, &painter->part);
    polylines_free(reading->work.arena, &painter->polygon);
    if (may_go_on(reading))
        finish_union(&painter->sweep, &painter->rings, &painter->lines);
    sweep_free(&painter->sweep);
    const bool made = may_go_on(reading) && make_outline(painter, outline);
    polylines_free(reading->work.arena, &painter->rings);
    polylines_free(reading->work.arena, &painter->lines);
    return made;
}
