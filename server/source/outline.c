#include "source/outline.h"

#include "source/painter.h"
#include "source/region/boolean.h"
#include "source/region/lines.h"

/* In pixels. The corner where two curves cross at 50 degrees or more is then within 1/256. */
#define CURVE_TOLERANCE (1.0 / 640)

/* Areas are measured on a square canvas of this side, with curves within this many pixels. */
enum { AREA_CANVAS = 1024 };
#define AREA_TOLERANCE (1.0 / 16)

/* One pass over a drawing. Its members point to each other, so it must not be copied. */
struct tracer {
    struct quota segments, crossings;
    struct workspace work;
    struct sweep sweep;
    struct painting painting;
    uint32_t batch, part; /* the next one to be laid */
    struct laid_paint paint;
};

static void start(struct tracer *tracer, struct painting painting,
                  const struct resources *resources, struct error *error)
{
    /* Measuring follows curves more closely, which takes nearly three times the segments. */
    const uint64_t segments = (painting.measuring ? 3 : 1) * (uint64_t)MAX_SEGMENTS;
    *tracer = (struct tracer){
        {resources->unlimited ? INT32_MAX : segments},
        {resources->unlimited ? UINT64_MAX : MAX_CROSSINGS},
        {resources->arena, resources->cancel, resources->threads, error, &tracer->segments,
         &tracer->crossings},
        {&tracer->work},
        painting,
    };
}

static void finish(struct tracer *tracer)
{
    sweep_free(&tracer->sweep);
    arena_free(tracer->work.arena, tracer->painting.curves.items);
    laid_paint_free(tracer->work.arena, &tracer->paint);
}

/* Takes the next painted part, or returns NULL if it does not belong to `node`. */
static const struct painted_part *next_part(struct tracer *tracer, uint32_t node)
{
    const struct paint_batch *batch = &tracer->painting.batches.items[tracer->batch];
    for (; batch->end_node <= node; batch++, tracer->batch++)
        tracer->part = 0;
    return tracer->part < batch->parts.count && batch->parts.items[tracer->part].node == node
               ? &batch->parts.items[tracer->part++]
               : NULL;
}

/* Lays the list of nodes from `first` up to `end`, having first laid the clips among them. */
static bool lay_nodes(struct tracer *tracer, uint32_t first, uint32_t end, struct laid_paint *paint)
{
    const struct workspace *const work = &tracer->work;
    const struct drawing_node *const nodes = tracer->painting.drawing->nodes.items;
    struct clip_region *const clips = tracer->painting.clips;
    ARRAY(struct painted_part) parts = {0};
    bool good = true;
    for (uint32_t i = first; good && i < end; i += 1 + nodes[i].descendants) {
        for (const struct painted_part *part; good && (part = next_part(tracer, i)) != NULL;)
            good = ARRAY_APPEND(work->arena, parts, work->error, *part);
        if (good && nodes[i].kind == NODE_CLIP) {
            struct laid_paint clip = {0};
            good = lay_nodes(tracer, i + 1, i + 1 + nodes[i].descendants, &clip);
            region_mark(&clip.region, CUT_CLIPPED);
            clips[i] = (struct clip_region){clip.region,
                                            nodes[i].clip > 0 ? &clips[nodes[i].clip - 1] : NULL};
            polylines_free(work->arena, &clip.lines);
        }
    }
    good = good && lay_parts(&tracer->sweep, parts.items, parts.count, first == 0, paint);
    arena_free(work->arena, parts.items);
    return good;
}

/* Makes `paint` the figure: its region, and the lines that lie outside that. */
static bool trace(struct tracer *tracer)
{
    struct laid_paint *const paint = &tracer->paint;
    const bool laid = painting_make(&tracer->work, &tracer->painting) &&
                      lay_nodes(tracer, 0, tracer->painting.drawing->nodes.count, paint);
    painting_free(tracer->work.arena, &tracer->painting);
    return laid && region_finish(&tracer->sweep, &paint->region, paint->upright_gaps_closed) &&
           lines_drop_repeats(&tracer->work, &paint->lines) &&
           lines_clip(&tracer->sweep, &paint->lines, &paint->region, SWEEP_LINES_OUTSIDE);
}

/* Whether any paint erases, or with `clips_count` is clipped. */
static bool has_cuts(const struct drawing *drawing, bool clips_count)
{
    for (uint32_t i = 0; i < drawing->nodes.count; i += 1 + drawing->nodes.items[i].descendants) {
        const struct drawing_node *const node = &drawing->nodes.items[i];
        if (node->fill.effect == EFFECT_ERASE || node->stroke.effect == EFFECT_ERASE ||
            (clips_count && node->clip > 0))
            return true;
    }
    return false;
}

static void add_to_bounds(const struct polylines *lines, const struct mapping *mapping,
                          struct bounds *bounds)
{
    for (uint32_t i = 0; i < lines->vertices.count; i++) {
        const struct point at = minus(lines->vertices.items[i].at, mapping->offset);
        bounds_add(bounds, plus(mapping->origin,
                                (struct point){at.x / mapping->scale.x, at.y / mapping->scale.y}));
    }
}

/* Paints in the view that fits `bounds`, and replaces them by those of the result if it has any. */
static bool refine_bounds(struct painting painting, const struct resources *resources,
                          struct bounds *bounds, struct error *error)
{
    painting.placement.view = view_fit(&painting.placement, *bounds, false);
    struct tracer tracer;
    start(&tracer, painting, resources, error);
    const bool good =
        painting.measuring ? painting_make(&tracer.work, &tracer.painting) : trace(&tracer);
    const struct mapping mapping = view_mapping(&painting.placement, painting.placement.view);
    struct bounds found = painting.measuring ? tracer.painting.bounds : EMPTY_BOUNDS;
    add_to_bounds(&tracer.paint.region, &mapping, &found);
    add_to_bounds(&tracer.paint.lines, &mapping, &found);
    *bounds = found.min.x <= found.max.x ? found : *bounds;
    if (painting.measuring)
        painting_free(resources->arena, &tracer.painting);
    finish(&tracer);
    return good;
}

static double diagonal(struct bounds bounds)
{
    return norm(minus(bounds.max, bounds.min));
}

bool outline_bounds(const struct drawing *drawing, enum fill fill,
                    const struct placement *placement, const struct resources *resources,
                    struct bounds *bounds, struct error *error)
{
    /* Flattening needs the scale, and the scale needs the bounds. So the bounds are found roughly
     * first, and then finely. */
    *bounds = EMPTY_BOUNDS;
    if (!refine_bounds((struct painting){drawing, fill, *placement, INFINITY, true}, resources,
                       bounds, error) ||
        !refine_bounds((struct painting){drawing, fill, *placement, CURVE_TOLERANCE / 8, true},
                       resources, bounds, error))
        return false;
    /* Only tracing shows what cuts leave. If that is much smaller, it is traced again up close. */
    double before = has_cuts(drawing, true) ? INFINITY : 0;
    for (int pass = 0; pass < 3 && 2 * diagonal(*bounds) < before; pass++) {
        before = diagonal(*bounds);
        if (!refine_bounds((struct painting){drawing, fill, *placement, CURVE_TOLERANCE}, resources,
                           bounds, error))
            return false;
    }
    return true;
}

bool outline_uncut_bounds(const struct drawing *drawing, struct bounds box,
                          const struct resources *resources, struct bounds *bounds,
                          struct error *error)
{
    *bounds = box;
    return refine_bounds(
        (struct painting){drawing, FILL_AUTO, {AREA_CANVAS, AREA_CANVAS}, AREA_TOLERANCE, true},
        resources, bounds, error);
}

static bool clip_to_canvas(struct tracer *tracer)
{
    const double low = -0.5, high = AREA_CANVAS - 0.5;
    struct vertex corners[] = {
        {{low, low}}, {{high, low}}, {{high, high}}, {{low, high}}, {{low, low}}};
    uint32_t count = COUNT_OF(corners);
    const struct polylines square = {{corners, count}, {&count, 1}};
    return region_combine(&tracer->sweep, &tracer->paint.region, REGION_INTERSECTION, &square);
}

bool outline_area(const struct drawing *drawing, const struct drawing *outer, struct bounds box,
                  const struct resources *resources, double *area, struct error *error)
{
    *area = 0;
    if (!(box.min.x < box.max.x && box.min.y < box.max.y))
        return true;
    const struct placement placement = {
        AREA_CANVAS, AREA_CANVAS, 0, {VIEW_GIVEN, box.min.x, box.min.y, box.max.x, box.max.y}};
    struct tracer figure, limit;
    start(&figure, (struct painting){drawing, FILL_AUTO, placement, AREA_TOLERANCE}, resources,
          error);
    start(&limit, (struct painting){outer, FILL_AUTO, placement, AREA_TOLERANCE}, resources, error);
    const bool good =
        trace(&figure) && clip_to_canvas(&figure) &&
        (outer == NULL || (trace(&limit) && region_fill_holes(&limit.sweep, &limit.paint.region) &&
                           region_combine(&figure.sweep, &figure.paint.region, REGION_INTERSECTION,
                                          &limit.paint.region)));
    const struct point pixel = times(minus(box.max, box.min), 1.0 / AREA_CANVAS);
    for (uint32_t i = 0; good && i < figure.paint.region.ends.count; i++)
        *area += ring_area(&figure.paint.region, i) * pixel.x * pixel.y;
    finish(&figure);
    finish(&limit);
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

static bool refuse_emptiness(const struct painting *painting, struct error *error)
{
    const bool erases = has_cuts(painting->drawing, false);
    fail(error, ERROR_BAD_SHAPE,
         "shape paints nothing: all of it is empty, hidden, unpainted or without area. %s",
         erases ? "Paint of the background's colour erases, unless you add background=none."
                : "Give it a fill or a stroke, or add fill=none to measure to its lines.");
    return (erases || painting->fill != FILL_NONE) &&
           error_offer(error, erases ? "background" : "fill", "none");
}

static bool make_segments(const struct tracer *tracer, struct outline *outline)
{
    const struct workspace *const work = &tracer->work;
    const struct laid_paint *const paint = &tracer->paint;
    outline->ring_segments = segment_count(&paint->region);
    outline->count = outline->ring_segments + segment_count(&paint->lines);
    if (outline->count == 0)
        return refuse_emptiness(&tracer->painting, work->error);
    if (!check_segment_count(work, outline->count))
        return false;
    outline->segments =
        arena_alloc(work->arena, outline->count, sizeof(struct segment), work->error);
    if (outline->segments != NULL)
        copy_segments(&paint->lines, true, copy_segments(&paint->region, false, outline->segments));
    return outline->segments != NULL;
}

static bool make_tangents(const struct tracer *tracer, struct outline *outline)
{
    outline->tangents = arena_alloc(tracer->work.arena, outline->ring_segments,
                                    sizeof *outline->tangents, tracer->work.error);
    if (outline->tangents != NULL)
        find_corners(&tracer->paint.region, tracer->painting.curves.items, outline->tangents);
    return outline->tangents != NULL;
}

static bool trace_outline(struct painting painting, const struct resources *resources,
                          struct outline *outline, struct error *error)
{
    const struct placement *const placement = &painting.placement;
    if (placement->view.kind == VIEW_FIT) {
        struct bounds bounds;
        if (!outline_bounds(painting.drawing, painting.fill, placement, resources, &bounds, error))
            return false;
        painting.placement.view = view_fit(placement, bounds, false);
    }
    *outline = (struct outline){.view = placement->view};
    struct tracer tracer;
    start(&tracer, painting, resources, error);
    const bool good = trace(&tracer) && make_segments(&tracer, outline) &&
                      (!painting.keeps_curves || make_tangents(&tracer, outline));
    finish(&tracer);
    return good;
}

bool outline_trace(const struct drawing *drawing, enum fill fill, const struct placement *placement,
                   const struct resources *resources, struct outline *outline, struct error *error)
{
    return trace_outline((struct painting){drawing, fill, *placement, CURVE_TOLERANCE}, resources,
                         outline, error);
}

bool outline_trace_corners(const struct drawing *drawing, enum fill fill,
                           const struct placement *placement, const struct resources *resources,
                           struct outline *outline, struct error *error)
{
    return trace_outline(
        (struct painting){drawing, fill, *placement, CURVE_TOLERANCE, .keeps_curves = true},
        resources, outline, error);
}
