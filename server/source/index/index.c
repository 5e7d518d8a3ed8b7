#include "source/index/index.h"

#include "source/earth/index.h"
#include "source/earth/tree.h"
#include "source/index/colouring.h"
#include "source/index/tree.h"
#include "source/points/place.h"

static void set_scale(struct sites *sites, struct point pitch)
{
    /* Below this, one axis only breaks the other's ties. */
    const double least_scale = 1e-100;
    const double larger = MAX(pitch.x, pitch.y);
    sites->scale =
        (struct point){MAX(pitch.x / larger, least_scale), MAX(pitch.y / larger, least_scale)};
    sites->inverse_scale = (struct point){1 / sites->scale.x, 1 / sites->scale.y};
}

/* The copy of `place` that lies from 0 to the period. */
static double first_copy(double place, double period)
{
    const double remainder = period < INFINITY ? fmod(place, period) : place;
    return period < INFINITY && remainder < 0 ? remainder + period : remainder;
}

static bool index_points(const struct point_list *list, const struct index_options *options,
                         const struct resources *resources, struct source_index *index,
                         struct error *error)
{
    const struct point period = options->period;
    struct point *points;
    if (!points_place(list, &options->placement, resources, &points, &index->facts.view, error))
        return false;
    for (uint32_t i = 0; i < list->count && MIN(period.x, period.y) < INFINITY; i++)
        points[i] =
            (struct point){first_copy(points[i].x, period.x), first_copy(points[i].y, period.y)};
    index->sites.points = points;
    index->sites.point_count = list->count;
    return !options->finds_nearest ||
           tree_build(&index->sites, &options->placement, resources, error);
}

static struct edge edge_of(struct segment segment, struct point scale)
{
    const double x = (segment.to.x - segment.from.x) * scale.x;
    const double y = (segment.to.y - segment.from.y) * scale.y;
    const double length = hypot(x, y);
    return (struct edge){segment.from, segment.to,
                         length > 0 ? (struct point){x / length, y / length} : (struct point){0}};
}

enum { EDGES_PER_TASK = 1 << 15 };

struct edge_job {
    const struct outline *outline;
    struct point scale;
    struct edge *edges;
};

static bool make_edges(void *context, uint32_t task, void *scratch)
{
    (void)scratch;
    const struct edge_job *const job = context;
    const uint32_t first = task * EDGES_PER_TASK;
    for (uint32_t i = first; i < MIN(first + EDGES_PER_TASK, job->outline->count); i++)
        job->edges[i] = edge_of(job->outline->segments[i], job->scale);
    return true;
}

static bool index_outline(struct outline *outline, const struct placement *placement,
                          const struct resources *resources, struct source_index *index,
                          struct error *error)
{
    struct edge *const edges = arena_alloc(resources->arena, outline->count, sizeof *edges, error);
    if (edges == NULL)
        return false;
    thread_pool_run(resources->threads, make_edges,
                    &(struct edge_job){outline, index->sites.scale, edges},
                    DIVIDE_UP(outline->count, EDGES_PER_TASK), NULL);
    arena_free(resources->arena, outline->segments);
    index->sites.edges = edges;
    index->sites.edge_count = outline->count;
    index->sites.ring_edge_count = outline->ring_segments;
    index->facts.view = outline->view;
    const bool built = tree_build(&index->sites, placement, resources, error) &&
                       (outline->tangents == NULL || colour_edges(&index->sites, outline->tangents,
                                                                  placement, resources, error));
    arena_free(resources->arena, outline->tangents);
    return built;
}

static bool index_on_earth(const struct source_data *data, const struct decode_options *decoded,
                           const struct resources *resources, struct source_index *index,
                           struct error *error)
{
    struct earth_index *const earth = &index->sites.earth;
    const struct point_list *const list = &data->points;
    if (decoded->kind == SOURCE_POINTS) {
        index->facts.bounds = list->bounds;
        return earth_tree_of_points(list->x, list->y, list->count, resources, &earth->tree, error);
    }
    index->facts.bounds = data->drawing.frame;
    return earth_index_drawing(&data->drawing, decoded->shape.fill, resources, earth, error) ||
           error_set_parameter(error, "shape");
}

/* A smooth mask that has no contour is all inside or all outside, which its pixels tell. */
static bool index_mask(const struct mask_data *mask, const struct index_options *options,
                       const struct resources *resources, struct source_index *index,
                       struct error *error)
{
    const struct placement *const placement = &options->placement;
    struct outline outline = {0};
    index->facts.mask = mask->facts;
    index->sites.mask = (struct mask){.width = mask->width, .height = mask->height};
    if (mask->contour.first_row != NULL &&
        !contour_place(&mask->contour, options->mask.closed, placement, options->pitch,
                       resources->arena, &outline, error))
        return false;
    return outline.count > 0
               ? index_outline(&outline, placement, resources, index, error)
               : mask_place(mask, options->mask, placement, resources, &index->sites.mask, error);
}

bool source_index_build(const struct source_data *data, const struct decode_options *decoded,
                        const struct index_options *options, const struct resources *resources,
                        struct source_index *index, struct error *error)
{
    const struct placement *const placement = &options->placement;
    index->sites.slot = &index->slot;
    if (decoded->kind == SOURCE_POINTS) {
        index->facts.xy[0] = data->points.x_column;
        index->facts.xy[1] = data->points.y_column;
    }
    if (decoded->on_earth)
        return index_on_earth(data, decoded, resources, index, error);
    set_scale(&index->sites, options->pitch);
    if (decoded->kind == SOURCE_POINTS)
        return index_points(&data->points, options, resources, index, error);
    if (decoded->kind == SOURCE_SHAPE) {
        struct outline outline;
        index->facts.background = data->drawing.background;
        return shape_trace(&data->drawing, decoded->shape.fill, options->colours_edges, placement,
                           resources, &outline, error) &&
               index_outline(&outline, placement, resources, index, error);
    }
    if (decoded->kind == SOURCE_LABELS)
        return labels_place(&data->labels, options->mask, placement, resources, &index->sites.mask,
                            error);
    return index_mask(&data->mask, options, resources, index, error);
}

void source_index_finish(void *index)
{
    const struct backend_slot *const slot = &((struct source_index *)index)->slot;
    if (slot->release != NULL)
        slot->release(slot->copy);
}
