#include "source/region/layers.h"

#include "source/region/boolean.h"
#include "source/region/lines.h"

/* The halves of a run with at least so many vertices are laid side by side. */
enum { PARALLEL_VERTICES = 16384 };

struct paint_layer {
    const struct painted_part *parts;
    uint32_t count;
    const struct clip_region *applied; /* the clip that the caller applies, with its outer ones */
    bool has_paint_under;              /* If not, `erased` is not wanted. */
    bool close_gaps;
    bool is_crowded; /* It is half of a run whose sweep gave up, so it is split with no try. */

    struct polylines erased;
    struct laid_paint added;
};

static bool lay(struct sweep *sweep, struct paint_layer *layer);

static const struct clip_region *common_clip(const struct clip_region *a,
                                             const struct clip_region *b)
{
    while (a != b && a != NULL && b != NULL) {
        if (a > b)
            a = a->outer;
        else
            b = b->outer;
    }
    return a == b ? a : NULL;
}

/* Whether two parts can be united in any order. */
static bool act_alike(const struct painted_part *a, const struct painted_part *b)
{
    return a->clip == b->clip && (a->role == PART_ERASES) == (b->role == PART_ERASES);
}

/* The index nearest to the middle at which the parts stop acting alike, or 0 if they all do. */
static uint32_t find_change(const struct painted_part *parts, uint32_t count)
{
    for (uint32_t up = (count + 1) / 2; up < count; up++) {
        if (!act_alike(&parts[up - 1], &parts[up]))
            return up;
        if (!act_alike(&parts[count - up - 1], &parts[count - up]))
            return count - up;
    }
    return 0;
}

/* Unites parts that act alike in one sweep, unless that gives up. */
static bool unite(struct sweep *sweep, struct paint_layer *layer, bool *gave_up)
{
    const struct painted_part *const parts = layer->parts;
    const bool erases = parts->role == PART_ERASES;
    struct polylines *const output = erases ? &layer->erased : &layer->added.region;
    if (erases && !layer->has_paint_under)
        return true;
    bool good = true;
    if (layer->count == 1) {
        good = parts->role == PART_LINES || polylines_append(sweep->work, output, parts->range);
    } else {
        for (uint32_t i = 0; good && i < layer->count; i++)
            good = parts[i].role == PART_LINES || sweep_add(sweep, parts[i].range, 1);
        const bool closing = layer->close_gaps && parts->clip == NULL;
        good =
            good && sweep_try(sweep, closing ? SWEEP_CLOSE_GAPS : SWEEP_POSITIVE, output, gave_up);
        layer->added.upright_gaps_closed = closing && !*gave_up;
    }
    for (uint32_t i = 0; good && !*gave_up && i < layer->count; i++)
        good = parts[i].role != PART_LINES ||
               polylines_append(sweep->work, &layer->added.lines, parts[i].range);
    return good;
}

/* Lays `upper` on `lower`, which then stands for both. */
static bool merge(struct sweep *sweep, struct paint_layer *lower, struct paint_layer *upper)
{
    struct polylines *const region = &lower->added.region;
    if ((lower->has_paint_under &&
         !region_combine(sweep, &lower->erased, REGION_UNION, &upper->erased)) ||
        !polylines_append(sweep->work, &lower->added.lines, all_polylines(&upper->added.lines)))
        return false;
    if (upper->erased.ends.count == 0 || region->ends.count == 0)
        return region_combine(sweep, region, REGION_UNION, &upper->added.region);
    /* One sweep takes the difference and then the union, since what is added outweighs the rest. */
    region_mark(&upper->erased, CUT_ERASED);
    return sweep_add(sweep, all_polylines(&upper->erased), -1) &&
           sweep_add(sweep, all_polylines(&upper->added.region), 2) &&
           region_sweep(sweep, region, SWEEP_POSITIVE);
}

static bool lay_half(struct workspace *work, void *halves, uint32_t index)
{
    struct sweep sweep = {work};
    const bool good = lay(&sweep, (struct paint_layer *)halves + index);
    sweep_free(&sweep);
    return good;
}

static bool lay_by_halves(struct sweep *sweep, struct paint_layer *layer, uint32_t split,
                          const struct clip_region *clip, bool is_crowded)
{
    struct paint_layer halves[2] = {{layer->parts, split, clip, layer->has_paint_under},
                                    {layer->parts + split, layer->count - split, clip, true}};
    halves[0].is_crowded = halves[1].is_crowded = is_crowded;
    size_t vertices = 0;
    for (uint32_t i = 0; i < layer->count && vertices < PARALLEL_VERTICES; i++)
        vertices += vertex_count(layer->parts[i].range);
    const bool good =
        (vertices < PARALLEL_VERTICES ? lay(sweep, &halves[0]) && lay(sweep, &halves[1])
                                      : workspace_run(sweep->work, lay_half, halves, 2)) &&
        merge(sweep, &halves[0], &halves[1]);
    layer->erased = halves[0].erased;
    layer->added = halves[0].added;
    polylines_free(sweep->work->arena, &halves[1].erased);
    laid_paint_free(sweep->work->arena, &halves[1].added);
    return good;
}

static bool lay(struct sweep *sweep, struct paint_layer *layer)
{
    /* A clip that all the parts share is applied once, to what they make together. */
    const struct clip_region *clip = layer->parts->clip;
    for (uint32_t i = 1; i < layer->count; i++)
        clip = common_clip(clip, layer->parts[i].clip);
    const uint32_t change = find_change(layer->parts, layer->count);
    bool good = true, gave_up = false;
    const bool is_tried = change == 0 && (!layer->is_crowded || layer->count == 1);
    if (is_tried)
        good = unite(sweep, layer, &gave_up);
    if (!is_tried || gave_up)
        good = lay_by_halves(sweep, layer, change > 0 ? change : layer->count / 2, clip, gave_up);
    for (; good && clip != layer->applied; clip = clip->outer)
        good = region_combine(sweep, &layer->erased, REGION_INTERSECTION, &clip->region) &&
               region_combine(sweep, &layer->added.region, REGION_INTERSECTION, &clip->region) &&
               lines_clip(sweep, &layer->added.lines, &clip->region, SWEEP_LINES_INSIDE);
    return good;
}

bool lay_parts(struct sweep *sweep, const struct painted_part *parts, uint32_t count,
               bool close_gaps, struct laid_paint *paint)
{
    struct paint_layer layer = {parts, count, .close_gaps = close_gaps};
    const bool good = count == 0 || lay(sweep, &layer);
    *paint = layer.added;
    return good;
}

void laid_paint_free(struct arena *arena, struct laid_paint *paint)
{
    polylines_free(arena, &paint->region);
    polylines_free(arena, &paint->lines);
}
