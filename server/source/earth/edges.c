#include "source/earth/edges.h"

#include "source/earth/degrees.h"
#include "source/vector/geojson.h"

/* Parts are united on a plane with this many pixels to a degree. The gaps of 1/128 pixel that the
 * union may close are then under 7 mm. Being a power of two, it keeps 180 exact. */
enum { PIXELS_PER_DEGREE = 1 << 17 };

/* About a centimetre. */
#define JOINED_DEGREES 9e-8

struct edge_sorter {
    struct earth_edges *edges;
    ARRAY(double) cut_ends; /* the latitudes of both ends of each polygon's edge along 180 */
    struct arena *arena;
    struct error *error;
};

static bool is_on_pole(double latitude)
{
    return fabs(latitude) >= 90 - SEAM_DEGREES;
}

static bool add_cut_end(struct edge_sorter *sorter, double latitude)
{
    return ARRAY_APPEND(sorter->arena, sorter->cut_ends, sorter->error,
                        is_on_pole(latitude) ? copysign(90, latitude) : latitude);
}

static bool add_edge(struct edge_sorter *sorter, struct segment edge, bool of_polygon)
{
    const struct point from = edge.from, to = edge.to;
    if (of_polygon && is_on_pole(from.y) && is_on_pole(to.y) && from.y * to.y > 0)
        return true;
    if (of_polygon && fabs(from.x + to.x) >= 360 - JOINED_DEGREES)
        return add_cut_end(sorter, from.y) && add_cut_end(sorter, to.y);
    return ARRAY_APPEND(sorter->arena, sorter->edges->outline, sorter->error, edge);
}

/* A stretch of the cut is outline where just one of its two sides has an edge. Those stretches lie
 * between the first and the second of all ends, the third and the fourth, and so on. */
static bool add_cut(struct edge_sorter *sorter)
{
    double *const ends = sorter->cut_ends.items;
    sort_latitudes(ends, sorter->cut_ends.count);
    for (uint32_t i = 0; i < sorter->cut_ends.count; i += 2)
        if (ends[i + 1] - ends[i] > JOINED_DEGREES &&
            !add_edge(sorter, (struct segment){{180, ends[i]}, {180, ends[i + 1]}}, false))
            return false;
    arena_free(sorter->arena, ends);
    return true;
}

static struct point to_degrees(struct point pixels)
{
    return (struct point){(pixels.x + 0.5) / PIXELS_PER_DEGREE,
                          (pixels.y + 0.5) / PIXELS_PER_DEGREE};
}

static bool add_union(struct edge_sorter *sorter, const struct drawing *drawing, enum fill fill,
                      const struct resources *resources)
{
    const struct placement plane = {
        PIXELS_PER_DEGREE, PIXELS_PER_DEGREE, 0, {VIEW_GIVEN, 0, 0, 1, 1}};
    struct earth_edges *const edges = sorter->edges;
    struct outline outline;
    if (!outline_trace(drawing, fill, &plane, resources, &outline, sorter->error) ||
        !ARRAY_RESERVE(sorter->arena, edges->rings, sorter->error, outline.ring_segments) ||
        !ARRAY_RESERVE(sorter->arena, edges->outline, sorter->error, outline.count))
        return false;
    for (uint32_t i = 0; i < outline.count; i++) {
        const struct segment edge = {to_degrees(outline.segments[i].from),
                                     to_degrees(outline.segments[i].to)};
        if (i < outline.ring_segments && edge.from.y != edge.to.y)
            edges->rings.items[edges->rings.count++] = edge;
        if (!add_edge(sorter, edge, i < outline.ring_segments))
            return false;
    }
    arena_free(sorter->arena, outline.segments);
    return true;
}

/* Unlike a traced outline, the drawing still tells a polygon's edge along 180 from a line. */
static bool add_all_lines(struct edge_sorter *sorter, const struct drawing *drawing,
                          const struct drawing_node *node)
{
    struct path_range path = node->path;
    for (struct position_run run; geojson_next_run(drawing, &path, &run);) {
        const struct point *const points = drawing->points.items + run.first;
        for (uint32_t i = 0; i + 1 < run.count + run.is_ring; i++) {
            const struct segment edge = {points[i], points[i + 1 < run.count ? i + 1 : 0]};
            if ((i == 0 || !same_point(edge.from, edge.to)) &&
                !add_edge(sorter, edge, node->kind == NODE_POLYGON))
                return false;
        }
    }
    return true;
}

bool earth_edges_trace(const struct drawing *drawing, enum fill fill,
                       const struct resources *resources, struct earth_edges *edges,
                       struct error *error)
{
    *edges = (struct earth_edges){0};
    struct edge_sorter sorter = {edges, .arena = resources->arena, .error = error};
    if (fill != FILL_NONE || drawing->nodes.count == 0)
        return add_union(&sorter, drawing, fill, resources) && add_cut(&sorter);
    for (uint32_t i = 0; i < drawing->nodes.count; i++)
        if (!cancel_check(resources->cancel, error) ||
            !add_all_lines(&sorter, drawing, &drawing->nodes.items[i]))
            return false;
    return add_cut(&sorter);
}
