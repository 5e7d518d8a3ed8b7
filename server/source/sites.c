#include "source/sites.h"

#include <float.h>

#include "source/index/bins.h"
#include "source/index/tree.h"

static void set_scale(struct job *job)
{
    /* Below this, one axis only breaks the other's ties. */
    const double least_scale = 1e-100;
    const double larger = MAX(job->x.pitch, job->y.pitch);
    const struct point scale = {MAX(job->x.pitch / larger, least_scale),
                                MAX(job->y.pitch / larger, least_scale)};
    job->source.sites.scale = scale;
    job->source.sites.inverse_scale = (struct point){1 / scale.x, 1 / scale.y};
}

/* A patch meets about the sites that lie in it, and as many again around it. Far from a dense
 * outline, it meets those on the part that it faces. */
static double search_cost_ns(const struct job *job, double sites)
{
    const double pixels = (double)job->x.count * job->y.count;
    const double patch_pixels = MIN(PATCH_COLUMNS * PATCH_ROWS, pixels);
    return 5 + 4 * sites * patch_pixels / MAX(pixels, patch_pixels) + sites / 1000;
}

/* Lets `r <= reach` be tested with no root, and still as the formula would see it. */
static double greatest_square_within(double reach)
{
    double square = MIN(reach * reach, DBL_MAX);
    while (sqrt(square) > reach)
        square = nextafter(square, 0);
    while (square < INFINITY && sqrt(nextafter(square, INFINITY)) <= reach)
        square = nextafter(square, INFINITY);
    return square;
}

/* From 0 to the period. */
static double first_copy(double place, double period)
{
    const double remainder = period < INFINITY ? fmod(place, period) : place;
    return period < INFINITY && remainder < 0 ? remainder + period : remainder;
}

bool source_set_points(struct job *job, struct point *points, uint32_t count, const double *columns,
                       uint32_t column_count, const struct resources *resources,
                       struct error *error)
{
    struct source *const source = &job->source;
    for (uint32_t i = 0; i < count && MIN(source->period.x, source->period.y) < INFINITY; i++)
        points[i] = (struct point){first_copy(points[i].x, source->period.x),
                                   first_copy(points[i].y, source->period.y)};
    source->sites.points = points;
    source->sites.point_count = count;
    source->columns = columns;
    source->column_count = column_count;
    set_scale(job);
    if (source->combine == COMBINE_NEAREST) {
        source->search_cost_ns = search_cost_ns(job, count);
        return tree_build(job, resources, error);
    }

    const double pixels = (double)job->x.count * job->y.count;
    source->reach_squared = greatest_square_within(source->reach);
    source->points_per_pixel = (double)count_reached_pixels(job) / pixels;
    source->search_cost_ns = 1 + source->points_per_pixel + 300 * (count / pixels);
    return bins_build(job, resources, error);
}

bool source_set_outline(struct job *job, const struct segment *segments, uint32_t count,
                        uint32_t ring_count, const struct resources *resources, struct error *error)
{
    struct source *const source = &job->source;
    struct edge *const edges = arena_alloc(resources->arena, count, sizeof *edges, error);
    if (edges == NULL)
        return false;
    set_scale(job);
    for (uint32_t i = 0; i < count; i++) {
        const struct point from = segments[i].from, to = segments[i].to;
        const double x = (to.x - from.x) * source->sites.scale.x,
                     y = (to.y - from.y) * source->sites.scale.y;
        const double length = hypot(x, y);
        edges[i] = (struct edge){from, to};
        if (length > 0)
            edges[i].direction = (struct point){x / length, y / length};
    }
    source->sites.edges = edges;
    source->sites.edge_count = count;
    source->sites.ring_edge_count = ring_count;
    source->search_cost_ns = 2 * search_cost_ns(job, count);
    return tree_build(job, resources, error);
}

void source_set_mask(struct job *job, const struct mask *mask)
{
    job->source.sites.mask = *mask;
    job->source.search_cost_ns = 8 + MIN(4.0 * mask->width / job->x.count, 400);
}
