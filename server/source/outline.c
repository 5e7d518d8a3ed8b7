#include "source/outline.h"

#include "source/region/boolean.h"
#include "source/vector/drawing.h"

/* In pixels. The corner where two curves cross at 50 degrees or more is then within 1/256. */
#define CURVE_TOLERANCE (1.0 / 640)

/* A point is held as an upright line of this length, since a sweep sees nothing shorter. */
#define POINT_LENGTH (2 * GRID_STEP)

struct tracer {
    struct workspace work;
    const struct drawing *drawing;
    const struct placement *placement;
    enum fill fill;

    struct mapping mapping;     /* from the drawing to the canvas */
    double tolerance;           /* of curves, in pixels */
    bool measuring;             /* Only `bounds` is wanted. */
    struct bounds bounds;       /* of what is painted, in the drawing's coordinates */
    struct transform transform; /* from `path` to the drawing */
    struct path path;           /* of the present node */

    uint32_t segments;             /* so far, before crossings */
    struct polylines part;         /* one fill or stroke, whose rings may cross */
    struct polylines shell, holes; /* of one polygon */
    struct polylines rings, lines; /* all that is painted */
    struct sweep sweep;
};

static bool add_command(struct path *path, const struct path_command *command)
{
    switch (command->verb) {
    case VERB_MOVE:
        return path_move(path, command->to);
    case VERB_LINE:
        return path_line(path, command->to);
    case VERB_CUBIC:
        return path_cubic(path, command->controls[0], command->controls[1], command->to);
    case VERB_ARC:
        return path_arc(path, command->arc.radii, command->arc.degrees, command->arc.large,
                        command->arc.positive, command->to);
    default:
        return path_close(path);
    }
}

static bool flatten(struct tracer *tracer, const struct drawing_node *node, double stroke_width)
{
    const struct transform transform = tracer->transform = node_transform(tracer->drawing, node);
    /* The most that the way to the canvas stretches any length is its larger singular value. */
    const struct point scale = tracer->mapping.scale;
    const double a = scale.x * transform.x.x, b = scale.y * transform.x.y,
                 c = scale.x * transform.y.x, d = scale.y * transform.y.y;
    const double stretch = (hypot(a + d, b - c) + hypot(a - d, b + c)) / 2;
    path_reset(&tracer->path, tracer->tolerance / stretch, stroke_width / 2);
    struct path_command command;
    for (struct path_range rest = node->path; path_next(tracer->drawing, &rest, &command);)
        if (!add_command(&tracer->path, &command))
            return false;
    return true;
}

/* Adds a point of the path to `lines`, on the canvas. The points of rings go on the grid. */
static bool place(struct tracer *tracer, struct polylines *lines, struct point point,
                  uint32_t curve)
{
    point = transform_point(&tracer->transform, point);
    bounds_add(&tracer->bounds, point);
    point = map_point(&tracer->mapping, point);
    return tracer->measuring ||
           ((fabs(point.x) + fabs(point.y) < 0x1p29 ||
             check_near_canvas(tracer->placement, point, tracer->work.error)) &&
            polyline_add(&tracer->work, lines, lines == &tracer->lines ? point : on_grid(point),
                         curve));
}

static bool count_segments(struct tracer *tracer, uint32_t count)
{
    tracer->segments += count;
    return check_segment_count(&tracer->work, tracer->segments, tracer->measuring ? 3 : 1);
}

static bool place_subpath(struct tracer *tracer, struct polylines *lines, struct subpath subpath)
{
    const struct path_vertex *const vertices = tracer->path.vertices.items + subpath.first;
    for (uint32_t i = 0; i < subpath.count; tracer->work.curve += !vertices[i++].in_curve)
        if (!place(tracer, lines, vertices[i].at, tracer->work.curve))
            return false;
    return true;
}

/* Adds to `output` the boundary of the inside of the subpaths from `first` up to `end`. */
static bool fill_subpaths(struct tracer *tracer, uint32_t first, uint32_t end, bool evenodd,
                          struct polylines *output)
{
    struct polylines *const part = &tracer->part;
    polylines_clear(part);
    for (uint32_t i = first; i < end; i++) {
        const struct subpath subpath = tracer->path.subpaths.items[i];
        if (subpath.count >= 3U + subpath.closed &&
            !(place_subpath(tracer, part, subpath) && polyline_close(&tracer->work, part) &&
              count_segments(tracer, subpath.count - subpath.closed)))
            return false;
    }
    evenodd = tracer->fill == FILL_AUTO ? evenodd : tracer->fill == FILL_EVENODD;
    return sweep_add(&tracer->sweep, part, 1) &&
           sweep_boundary(&tracer->sweep, evenodd ? SWEEP_EVENODD : SWEEP_NONZERO, output);
}

static bool paint_polygon(struct tracer *tracer)
{
    const uint32_t count = tracer->path.subpaths.count;
    if (count <= 1)
        return fill_subpaths(tracer, 0, count, true, &tracer->rings);
    polylines_clear(&tracer->shell);
    polylines_clear(&tracer->holes);
    for (uint32_t i = 0; i < count; i++)
        if (!fill_subpaths(tracer, i, i + 1, true, i == 0 ? &tracer->shell : &tracer->holes))
            return false;
    return region_combine(&tracer->sweep, &tracer->shell, REGION_DIFFERENCE, &tracer->holes,
                          &tracer->rings);
}

static bool paint_stroke(struct tracer *tracer, const struct stroke *stroke)
{
    struct polylines *const part = &tracer->part;
    polylines_clear(part);
    bool good =
        stroke_path(&tracer->path, stroke, part) && count_segments(tracer, segment_count(part));
    const struct point scale = tracer->mapping.scale;
    const bool mirrored = cross(tracer->transform.x, tracer->transform.y) * scale.x * scale.y < 0;
    for (uint32_t i = 0; good && i < part->ends.count; i++) {
        for (uint32_t k = polyline_start(part, i); good && k < part->ends.items[i]; k++)
            good = place(tracer, &tracer->rings, part->vertices.items[k].at,
                         part->vertices.items[k].curve);
        good = good && polyline_end(&tracer->work, &tracer->rings, mirrored);
    }
    return good;
}

static bool paint_lines(struct tracer *tracer)
{
    struct polylines *const lines = &tracer->lines;
    bool good = true;
    for (uint32_t i = 0; good && i < tracer->path.subpaths.count; i++) {
        const struct subpath subpath = tracer->path.subpaths.items[i];
        const uint32_t start = lines->vertices.count;
        good = place_subpath(tracer, lines, subpath);
        if (good && lines->vertices.count == start + 1) {
            const struct point point = ARRAY_LAST(lines->vertices).at;
            const double y = nextafter(point.y + POINT_LENGTH, INFINITY);
            good = polyline_add(&tracer->work, lines, (struct point){point.x, y}, NO_CURVE);
        }
        good = good && polyline_end(&tracer->work, lines, false) &&
               count_segments(tracer, MAX(subpath.count, 2) - 1);
    }
    return good;
}

static bool paint_node(struct tracer *tracer, const struct drawing_node *node)
{
    const bool filled = node->fill.effect != EFFECT_NONE;
    const struct stroke *const stroke = node->pen > 0 && node->stroke.effect != EFFECT_NONE
                                            ? &tracer->drawing->strokes.items[node->pen - 1]
                                            : NULL;
    if (node->kind == NODE_CLIP || (!filled && stroke == NULL))
        return true;
    if (node->kind == NODE_LINES || tracer->fill == FILL_NONE)
        return flatten(tracer, node, 0) && paint_lines(tracer);
    if (node->kind == NODE_POLYGON)
        return flatten(tracer, node, 0) && paint_polygon(tracer);
    return flatten(tracer, node, stroke != NULL ? stroke->width : 0) &&
           (!filled ||
            fill_subpaths(tracer, 0, tracer->path.subpaths.count, node->evenodd, &tracer->rings)) &&
           (stroke == NULL || paint_stroke(tracer, stroke));
}

static bool paint_drawing(struct tracer *tracer, struct view view, double tolerance, bool measuring)
{
    tracer->mapping = view_mapping(tracer->placement, view);
    tracer->tolerance = tolerance;
    tracer->measuring = measuring;
    tracer->bounds = EMPTY_BOUNDS;
    tracer->segments = 0;
    tracer->path.work = &tracer->work;
    tracer->sweep.work = &tracer->work;
    const struct drawing_node *const nodes = tracer->drawing->nodes.items;
    bool good = true;
    for (uint32_t i = 0; good && i < tracer->drawing->nodes.count; i += 1 + nodes[i].descendants)
        good =
            cancel_check(tracer->work.cancel, tracer->work.error) && paint_node(tracer, &nodes[i]);

    struct arena *const arena = tracer->work.arena;
    arena_free(arena, tracer->path.vertices.items);
    arena_free(arena, tracer->path.subpaths.items);
    tracer->path = (struct path){0};
    polylines_free(arena, &tracer->part);
    polylines_free(arena, &tracer->shell);
    polylines_free(arena, &tracer->holes);
    return good;
}

bool outline_bounds(const struct drawing *drawing, enum fill fill,
                    const struct placement *placement, const struct resources *resources,
                    struct bounds *bounds, struct error *error)
{
    /* Curves need the scale, which needs their bounds. So those are found roughly, then finely. */
    struct tracer tracer = {{resources->arena, resources->cancel, error}, drawing, placement, fill};
    const bool good =
        paint_drawing(&tracer, view_fit(placement, EMPTY_BOUNDS, false), INFINITY, true) &&
        paint_drawing(&tracer, view_fit(placement, tracer.bounds, false), CURVE_TOLERANCE / 8,
                      true);
    sweep_free(&tracer.sweep);
    *bounds = tracer.bounds;
    return good;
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

static bool make_segments(const struct tracer *tracer, struct outline *outline)
{
    const struct workspace *const work = &tracer->work;
    outline->ring_segments = segment_count(&tracer->rings);
    outline->count = outline->ring_segments + segment_count(&tracer->lines);
    if (outline->count == 0)
        return fail(work->error, ERROR_BAD_SHAPE,
                    "shape paints nothing: all of it is empty, hidden, unpainted or without "
                    "area. Give it a fill or a stroke, or add fill=none to measure to its lines.");
    if (!check_segment_count(work, outline->count, 1))
        return false;
    outline->segments =
        arena_alloc(work->arena, outline->count, sizeof(struct segment), work->error);
    if (outline->segments != NULL)
        copy_segments(&tracer->lines, true,
                      copy_segments(&tracer->rings, false, outline->segments));
    return outline->segments != NULL;
}

bool outline_trace(const struct drawing *drawing, enum fill fill, const struct placement *placement,
                   const struct resources *resources, struct outline *outline, struct error *error)
{
    outline->view = placement->view;
    if (placement->view.kind == VIEW_FIT) {
        struct bounds bounds;
        if (!outline_bounds(drawing, fill, placement, resources, &bounds, error))
            return false;
        outline->view = view_fit(placement, bounds, false);
    }
    struct tracer tracer = {{resources->arena, resources->cancel, error}, drawing, placement, fill};
    bool good = paint_drawing(&tracer, outline->view, CURVE_TOLERANCE, false) &&
                finish_union(&tracer.sweep, &tracer.rings, &tracer.lines);
    sweep_free(&tracer.sweep);
    good = good && make_segments(&tracer, outline);
    polylines_free(resources->arena, &tracer.rings);
    polylines_free(resources->arena, &tracer.lines);
    return good;
}
