#include "source/painter.h"

#include <string.h>

#include "source/region/boolean.h"
#include "source/region/dashes.h"
#include "source/region/lines.h"

/* A batch ends with the node that brings it to so many commands. */
enum { BATCH_COMMANDS = 4096 };

struct painter {
    struct workspace *work;
    const struct painting *painting;
    struct paint_batch *batch;
    struct mapping mapping; /* from the drawing to the canvas */

    struct painted_part part;   /* the present one, but for its range */
    struct transform transform; /* from the present node's path to the drawing */

    struct path path, dashed;
    struct stroker stroker;
    struct polylines placed;        /* on the canvas; rings may cross */
    struct polylines region, holes; /* what they enclose */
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

static bool flatten(struct painter *painter, const struct drawing_node *node, double stroke_width)
{
    const struct drawing *const drawing = painter->painting->drawing;
    const struct transform transform = painter->transform = node_transform(drawing, node);
    /* The most that the way to the canvas stretches any length is its larger singular value. */
    const struct point scale = painter->mapping.scale;
    const double a = scale.x * transform.x.x, b = scale.y * transform.x.y,
                 c = scale.x * transform.y.x, d = scale.y * transform.y.y;
    const double stretch = (hypot(a + d, b - c) + hypot(a - d, b + c)) / 2;
    path_reset(&painter->path, painter->painting->tolerance / stretch, stroke_width / 2);
    struct path_command command;
    for (struct path_range rest = node->path; path_next(drawing, &rest, &command);)
        if (!add_command(&painter->path, &command))
            return false;
    return true;
}

/* Records the curve of an edge on the canvas, from its tangents in the path. */
static bool add_curve_piece(struct painter *painter, struct segment chord, struct point start,
                            struct point end)
{
    const struct point scale = painter->mapping.scale;
    const struct transform way =
        compose((struct transform){{scale.x, 0}, {0, scale.y}}, painter->transform);
    return ARRAY_APPEND(
        painter->work->arena, painter->batch->curves, painter->work->error,
        curve_piece_of(chord, transform_vector(&way, start), transform_vector(&way, end)));
}

/* Starts a polyline of `placed` with the subpath, or only adds that to the bounds. A ring is closed
 * by a straight edge, and goes on the grid. */
static bool place_subpath(struct painter *painter, const struct path *path, uint32_t index)
{
    const struct workspace *const work = painter->work;
    const struct painting *const painting = painter->painting;
    const uint32_t count = path->subpaths.items[index].count;
    const struct path_vertex *const vertices =
        path->vertices.items + path->subpaths.items[index].first;
    const struct transform transform = painter->transform;
    if (painting->measuring) {
        for (uint32_t i = 0; i < count; i++)
            bounds_add(&painter->batch->bounds, transform_point(&transform, vertices[i].at));
        return true;
    }
    struct polylines *const placed = &painter->placed;
    if (!ARRAY_RESERVE(work->arena, placed->vertices, work->error,
                       (size_t)placed->vertices.count + count + 1))
        return false;
    const struct mapping mapping = painter->mapping;
    const bool is_ring = painter->part.role != PART_LINES, keeps_curves = painting->keeps_curves;
    const uint32_t first_curve = painter->batch->curve_count;
    struct vertex *next = placed->vertices.items + placed->vertices.count;
    for (uint32_t i = 0; i < count + is_ring; i++) {
        const struct path_vertex *const to = &vertices[i < count ? i : 0];
        struct point at = map_point(&mapping, transform_point(&transform, to->at));
        if (!(fabs(at.x) + fabs(at.y) < 0x1p29) &&
            !check_near_canvas(&painting->placement, at, work->error))
            return false;
        at = is_ring ? on_grid(at) : at;
        const struct point straight = {0, 0};
        if (keeps_curves &&
            !add_curve_piece(painter, (struct segment){i > 0 ? next[-1].at : at, at},
                             to > vertices ? to[-1].leaving : straight,
                             to > vertices ? to->arriving : straight))
            return false;
        if (i == 0 || !same_point(next[-1].at, at))
            *next++ = (struct vertex){at, first_curve + i};
    }
    placed->vertices.count = (uint32_t)(next - placed->vertices.items);
    painter->batch->curve_count += count + is_ring;
    return true;
}

/* Makes `placed` the rings of the subpaths from `first` up to `end`. */
static bool place_rings(struct painter *painter, const struct path *path, uint32_t first,
                        uint32_t end)
{
    polylines_clear(&painter->placed);
    for (uint32_t i = first; i < end; i++) {
        const struct subpath subpath = path->subpaths.items[i];
        if (subpath.count >= 3U + subpath.closed &&
            !(place_subpath(painter, path, i) && polyline_end(painter->work, &painter->placed)))
            return false;
    }
    return true;
}

/* Moves `polylines` into a part of the batch. */
static bool add_part(struct painter *painter, struct polylines *polylines)
{
    const struct workspace *const work = painter->work;
    struct paint_batch *const batch = painter->batch;
    const uint32_t first = batch->polylines.ends.count;
    if (!polylines_append(work, &batch->polylines, all_polylines(polylines)))
        return false;
    polylines_clear(polylines);
    painter->part.range =
        (struct polyline_range){&batch->polylines, first, batch->polylines.ends.count};
    return first == batch->polylines.ends.count ||
           ARRAY_APPEND(work->arena, batch->parts, work->error, painter->part);
}

static bool add_region(struct painter *painter)
{
    return region_trim(&painter->sweep, &painter->region) && add_part(painter, &painter->region);
}

static bool enclose(struct painter *painter, struct polyline_range rings, int weight,
                    enum sweep_rule rule, struct polylines *output)
{
    return rings.first == rings.end ||
           (sweep_add(&painter->sweep, rings, weight) && sweep_run(&painter->sweep, rule, output));
}

/* For rings that cross each other often. If none of them winds against the first, as with the
 * markers of a plot, the nonzero rule gives their union, which can be taken in stages. */
static bool fill_crowded_rings(struct painter *painter)
{
    const struct polylines *const rings = &painter->placed;
    struct polylines *const region = &painter->region;
    const int against = ring_area(rings, 0) > 0 ? -1 : 1;
    bool good = true;
    for (uint32_t i = 0; good && i < rings->ends.count && region->ends.count == 0; i++)
        good = enclose(painter, (struct polyline_range){rings, i, i + 1}, against, SWEEP_POSITIVE,
                       region);
    const uint32_t step = region->ends.count == 0 ? 1 : rings->ends.count;
    polylines_clear(region);
    for (uint32_t i = 0; good && i < rings->ends.count; i += step)
        good = enclose(painter, (struct polyline_range){rings, i, i + step}, 1, SWEEP_NONZERO,
                       region) &&
               add_region(painter);
    return good;
}

static bool paint_fill(struct painter *painter, enum sweep_rule rule)
{
    if (!place_rings(painter, &painter->path, 0, painter->path.subpaths.count))
        return false;
    const struct polyline_range rings = all_polylines(&painter->placed);
    if (rule == SWEEP_EVENODD || rings.end <= 1)
        return enclose(painter, rings, 1, rule, &painter->region) && add_region(painter);
    bool gave_up;
    return sweep_add(&painter->sweep, rings, 1) &&
           sweep_try(&painter->sweep, rule, &painter->region, &gave_up) &&
           (gave_up ? fill_crowded_rings(painter) : add_region(painter));
}

static bool paint_polygon(struct painter *painter, enum sweep_rule rule)
{
    polylines_clear(&painter->holes);
    for (uint32_t i = 0; i < painter->path.subpaths.count; i++)
        if (!place_rings(painter, &painter->path, i, i + 1) ||
            !enclose(painter, all_polylines(&painter->placed), 1, rule,
                     i == 0 ? &painter->region : &painter->holes))
            return false;
    const bool good =
        region_combine(&painter->sweep, &painter->region, REGION_DIFFERENCE, &painter->holes);
    /* A difference removes the hairlines that it finds. */
    painter->sweep.found_hairline &= painter->holes.ends.count == 0;
    return good && add_region(painter);
}

static bool paint_stroke_part(void *context, const struct path *rings)
{
    struct painter *const painter = context;
    const struct point scale = painter->mapping.scale;
    const bool mirrored = cross(painter->transform.x, painter->transform.y) * scale.x * scale.y < 0;
    return place_rings(painter, rings, 0, rings->subpaths.count) &&
           enclose(painter, all_polylines(&painter->placed), mirrored ? -1 : 1, SWEEP_POSITIVE,
                   &painter->region) &&
           add_region(painter);
}

/* The path, cut into the stroke's dashes if it has any. NULL on failure. */
static const struct path *dashed_path(struct painter *painter, const struct stroke *stroke)
{
    if (stroke == NULL || stroke->dash_count == 0)
        return &painter->path;
    const double *const lengths = painter->painting->drawing->dashes.items + stroke->first_dash;
    return dash_path(&painter->path, stroke, lengths, &painter->dashed) ? &painter->dashed : NULL;
}

static bool paint_lines(struct painter *painter, const struct stroke *stroke)
{
    const struct path *const path = dashed_path(painter, stroke);
    struct polylines *const lines = &painter->placed;
    painter->part.role = PART_LINES;
    polylines_clear(lines);
    bool good = path != NULL;
    for (uint32_t i = 0; good && i < path->subpaths.count; i++) {
        const uint32_t start = lines->vertices.count;
        good = place_subpath(painter, path, i);
        if (good && lines->vertices.count == start + 1) {
            const struct point point = ARRAY_LAST(lines->vertices).at;
            const double y = nextafter(point.y + POINT_LENGTH, INFINITY);
            good = polyline_add(painter->work, lines, (struct vertex){{point.x, y}, NO_CURVE});
        }
        good = good && polyline_end(painter->work, lines);
    }
    return good && add_part(painter, lines);
}

/* Makes the next parts add or erase, as the paint does. False if the paint can be passed over. */
static bool take_paint(struct painter *painter, struct paint paint)
{
    painter->part.role = paint.effect == EFFECT_ERASE ? PART_ERASES : PART_ADDS;
    return paint.effect == EFFECT_ADD ||
           (paint.effect == EFFECT_ERASE && !painter->painting->measuring);
}

static bool paint_stroke(struct painter *painter, const struct stroke *stroke, struct paint paint)
{
    if (stroke == NULL || !take_paint(painter, paint))
        return true;
    const struct path *const path = dashed_path(painter, stroke);
    return path != NULL && stroke_path(&painter->stroker, path, stroke);
}

static bool paint_node(struct painter *painter, const struct drawing_node *node, enum fill fill)
{
    const bool filled = node->fill.effect != EFFECT_NONE;
    const struct stroke *const stroke =
        node->pen > 0 && node->stroke.effect != EFFECT_NONE
            ? &painter->painting->drawing->strokes.items[node->pen - 1]
            : NULL;
    if (!filled && stroke == NULL)
        return true;
    if (node->kind == NODE_LINES || fill == FILL_NONE) {
        /* The edge of a fill shows between the dashes of its stroke. */
        const bool is_whole =
            stroke == NULL ||
            (filled && path_may_have_area(painter->painting->drawing, node->path));
        return flatten(painter, node, 0) && paint_lines(painter, is_whole ? NULL : stroke);
    }
    const bool is_polygon = node->kind == NODE_POLYGON;
    const bool evenodd = fill == FILL_AUTO ? node->evenodd || is_polygon : fill == FILL_EVENODD;
    return flatten(painter, node, stroke != NULL ? stroke->width : 0) &&
           (!node->stroke_first || paint_stroke(painter, stroke, node->stroke)) &&
           (!take_paint(painter, node->fill) ||
            (is_polygon ? paint_polygon : paint_fill)(painter,
                                                      evenodd ? SWEEP_EVENODD : SWEEP_NONZERO)) &&
           (node->stroke_first || paint_stroke(painter, stroke, node->stroke));
}

static bool paint_batch(struct workspace *work, void *context, uint32_t index)
{
    const struct painting *const painting = context;
    struct paint_batch *const batch = &painting->batches.items[index];
    struct painter painter = {work,
                              painting,
                              batch,
                              view_mapping(&painting->placement, painting->placement.view),
                              .path = {work},
                              .dashed = {work},
                              .stroker = {paint_stroke_part, &painter},
                              .sweep = {work}};
    bool good = true;
    for (uint32_t i = batch->first_node, clip_end = batch->clip_end; good && i < batch->end_node;
         i++) {
        const struct drawing_node *const node = &painting->drawing->nodes.items[i];
        painter.part = (struct painted_part){
            .clip = node->clip > 0 ? &painting->clips[node->clip - 1] : NULL, .node = i};
        if (node->kind == NODE_CLIP)
            clip_end = MAX(clip_end, i + 1 + node->descendants);
        else if (i >= clip_end || !painting->measuring)
            good = paint_node(&painter, node, i < clip_end ? FILL_AUTO : painting->fill);
    }
    ARRAY_TRIM(work->arena, batch->polylines.vertices);
    path_free(work->arena, &painter.path);
    path_free(work->arena, &painter.dashed);
    stroker_free(work->arena, &painter.stroker);
    polylines_free(work->arena, &painter.placed);
    polylines_free(work->arena, &painter.region);
    polylines_free(work->arena, &painter.holes);
    sweep_free(&painter.sweep);
    return good;
}

static bool plan_batches(const struct workspace *work, struct painting *painting)
{
    const uint32_t count = painting->drawing->nodes.count;
    uint32_t clip_end = 0;
    for (uint32_t i = 0; i < count;) {
        struct paint_batch batch = {i, .clip_end = clip_end, .bounds = EMPTY_BOUNDS};
        for (size_t commands = 0; i < count && commands < BATCH_COMMANDS; i++) {
            const struct drawing_node *const node = &painting->drawing->nodes.items[i];
            commands += 1 + (size_t)node->path.verb_count;
            clip_end =
                node->kind == NODE_CLIP ? MAX(clip_end, i + 1 + node->descendants) : clip_end;
        }
        batch.end_node = i;
        if (!ARRAY_APPEND(work->arena, painting->batches, work->error, batch))
            return false;
    }
    if (clip_end == 0)
        return true;
    painting->clips = arena_alloc(work->arena, count, sizeof *painting->clips, work->error);
    if (painting->clips != NULL)
        memset(painting->clips, 0, count * sizeof *painting->clips);
    return painting->clips != NULL;
}

bool painting_make(struct workspace *work, struct painting *painting)
{
    if (!plan_batches(work, painting) ||
        !workspace_run(work, paint_batch, painting, painting->batches.count))
        return false;
    /* Each batch has numbered its curves from 0. */
    painting->bounds = EMPTY_BOUNDS;
    for (uint32_t i = 0, curves = 0; i < painting->batches.count; i++) {
        const struct paint_batch *const batch = &painting->batches.items[i];
        struct vertex *const vertices = batch->polylines.vertices.items;
        for (uint32_t k = 0; curves > 0 && k < batch->polylines.vertices.count; k++)
            vertices[k].curve += vertices[k].curve != NO_CURVE ? curves : 0;
        curves += batch->curve_count;
        for (uint32_t k = 0; k < batch->curves.count; k++)
            if (!ARRAY_APPEND(work->arena, painting->curves, work->error, batch->curves.items[k]))
                return false;
        if (batch->bounds.min.x <= batch->bounds.max.x) {
            bounds_add(&painting->bounds, batch->bounds.min);
            bounds_add(&painting->bounds, batch->bounds.max);
        }
    }
    return true;
}

void painting_free(struct arena *arena, struct painting *painting)
{
    for (uint32_t i = 0; i < painting->batches.count; i++) {
        arena_free(arena, painting->batches.items[i].parts.items);
        arena_free(arena, painting->batches.items[i].curves.items);
        polylines_free(arena, &painting->batches.items[i].polylines);
    }
    for (uint32_t i = 0; painting->clips != NULL && i < painting->drawing->nodes.count; i++)
        polylines_free(arena, &painting->clips[i].region);
    arena_free(arena, painting->batches.items);
    arena_free(arena, painting->clips);
}
