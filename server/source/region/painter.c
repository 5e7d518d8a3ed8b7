#include "source/region/painter.h"

#include "source/region/union.h"

/* In pixels. The corner where two curves cross at 50 degrees or more is then within 1/256. */
#define CURVE_TOLERANCE (1.0 / 640)

/* A point is held as an upright line of this length, since a sweep sees nothing shorter. */
#define POINT_LENGTH (2 * GRID_STEP)

struct painter painter_new(struct reading *reading, const struct placement *placement,
                           enum fill fill)
{
    return (struct painter){reading, placement, fill, .path = {reading}, .sweep = {reading}};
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
    const struct path *const path = &painter->path;
    struct polylines *const part = &painter->part;
    polylines_clear(part);
    for (uint32_t i = 0; i < path->subpaths.count; i++) {
        const struct subpath subpath = path->subpaths.items[i];
        if (subpath.count < 3U + subpath.closed)
            continue;
        for (uint32_t k = subpath.first; k < subpath.first + subpath.count; k++)
            polyline_add(painter->reading, part,
                         on_grid(place(painter, path->vertices.items[k].at)));
        polyline_close(painter->reading, part);
        polyline_end(painter->reading, part, false);
    }
    count_segments(painter, segment_count(part));
    const bool evenodd = (painter->fill != FILL_AUTO ? painter->fill : rule) == FILL_EVENODD;
    if (!painter->measuring)
        sweep_boundary(&painter->sweep, part, evenodd ? SWEEP_EVENODD : SWEEP_NONZERO, output);
}

static void paint_stroke(struct painter *painter, const struct stroke *stroke)
{
    struct polylines *const traced = &painter->traced;
    polylines_clear(traced);
    stroke_path(&painter->path, stroke, traced);
    count_segments(painter, segment_count(traced));
    const struct point scale = painter->mapping.scale;
    const bool mirrored = cross(painter->transform.x, painter->transform.y) * scale.x * scale.y < 0;
    for (uint32_t i = 0; i < traced->ends.count && !painter->reading->failed; i++) {
        for (uint32_t k = polyline_start(traced, i); k < traced->ends.items[i]; k++) {
            const struct point point = on_grid(place(painter, traced->points.items[k]));
            if (!painter->measuring)
                polyline_add(painter->reading, &painter->rings, point);
        }
        polyline_end(painter->reading, &painter->rings, mirrored);
    }
}

void paint_lines(struct painter *painter)
{
    const struct path *const path = &painter->path;
    struct polylines *const lines = &painter->lines;
    for (uint32_t i = 0; i < path->subpaths.count; i++) {
        const struct subpath subpath = path->subpaths.items[i];
        const uint32_t start = lines->points.count;
        for (uint32_t k = subpath.first; k < subpath.first + subpath.count; k++) {
            const struct point point = place(painter, path->vertices.items[k].at);
            if (!painter->measuring)
                polyline_add(painter->reading, lines, point);
        }
        if (lines->points.count == start + 1) {
            const struct point point = LAST(lines->points);
            const double y = nextafter(point.y + POINT_LENGTH, INFINITY);
            polyline_add(painter->reading, lines, (struct point){point.x, y});
        }
        polyline_end(painter->reading, lines, false);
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
    if (first)
        polylines_clear(polygon);
    const uint32_t start = polygon->ends.count;
    fill_path(painter, FILL_EVENODD, polygon);
    for (uint32_t i = start; !first && i < polygon->ends.count; i++)
        polyline_reverse(polygon, i);
    if (last)
        sweep_boundary(&painter->sweep, polygon, SWEEP_POSITIVE, &painter->rings);
}

static struct segment *copy_segments(const struct polylines *lines, bool has_points,
                                     struct segment *segment)
{
    for (uint32_t i = 0; i < lines->ends.count; i++) {
        for (uint32_t k = polyline_start(lines, i) + 1; k < lines->ends.items[i]; k++) {
            const struct point from = lines->points.items[k - 1], to = lines->points.items[k];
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
    polylines_release(reading, &painter->traced);
    polylines_release(reading, &painter->part);
    polylines_release(reading, &painter->polygon);
    if (!reading->failed)
        unite(&painter->sweep, &painter->rings, &painter->lines);
    sweep_release(&painter->sweep);
    const bool made = !reading->failed && make_outline(painter, outline);
    polylines_release(reading, &painter->rings);
    polylines_release(reading, &painter->lines);
    return made;
}
