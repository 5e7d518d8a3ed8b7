/* Rings are cut into splines at their corners. Splines that meet get different colours, and so
 * share just one channel. That leaves a choice, which goes to the two sides of thin parts and gaps:
 * in different colours, each side has a channel of its own, and the median draws them both even
 * when no texel lies between them. */
#include "source/index/colouring.h"

#include "base/array.h"
#include "radial/msdf/texel.h"
#include "source/index/tree.h"

enum { UNCOLOURED = EDGE_COLOURS, MOST_PROBES = 12 };

struct colourer {
    struct source source;
    const struct edge_tangents *tangents;
    struct ring_edge *edges;
    struct spline *splines;
    uint32_t spline_count;
};

/* Edges from `first` up to `end`, which close. */
struct ring_range {
    uint32_t first, end;
};

static uint32_t edge_after(struct ring_range ring, uint32_t edge, uint32_t steps)
{
    return edge + steps < ring.end ? edge + steps : edge + steps - (ring.end - ring.first);
}

static double edge_length(const struct edge *edge)
{
    return norm(minus(edge->to, edge->from));
}

/* Both a chord and a reader's bilinear filter cut a curve short: on average by a twelfth of its
 * curvature times the square of their step. The channels make up for as much of that as leaves them
 * within 1/256 pixel of the curve. A ring with no corner keeps the plain field. */
static float bulge_of(const struct edge *edge, const struct edge_tangents *tangents)
{
    const double length = edge_length(edge), most = 1.0 / 320;
    const double curvature = cross(tangents->start, tangents->end) / length;
    return (float)fmin(fmax(curvature * (length * length + 1) / 12, -most), most);
}

/* A ring with a single corner is cut in three, so that the corner's two sides can differ. */
static void cut_ring(struct colourer *colourer, struct ring_range ring)
{
    const struct edge_tangents *const tangents = colourer->tangents;
    const uint32_t count = ring.end - ring.first, first_spline = colourer->spline_count;
    uint32_t corners = 0, start = ring.first;
    for (uint32_t i = ring.end; i-- > ring.first;)
        if (tangents[i].starts_at_corner)
            corners++, start = i;

    for (uint32_t k = 0; k < count; k++) {
        const uint32_t i = edge_after(ring, start, k), next = colourer->spline_count;
        if (k == 0 || tangents[i].starts_at_corner ||
            (corners == 1 && (k == count / 3 || k == 2 * count / 3)))
            colourer->splines[colourer->spline_count++] = (struct spline){
                corners > 0 ? colourer->source.sites.edges[i].from
                            : (struct point){INFINITY, INFINITY},
                tangents[edge_after(ring, i, count - 1)].end,
                tangents[i].start,
                next - 1,
                next + 1,
                UNCOLOURED,
            };
        colourer->edges[i] = (struct ring_edge){
            tangents[i].start,
            corners > 0 ? bulge_of(&colourer->source.sites.edges[i], &tangents[i]) : 0,
            colourer->spline_count - 1};
    }
    colourer->splines[first_spline].previous = colourer->spline_count - 1;
    colourer->splines[colourer->spline_count - 1].next = first_spline;
}

/* Counts the colours that lie within two pixels of `place`, on either side, but for those of its
 * own spline and the two that it meets. */
static void probe_sides(const struct colourer *colourer, uint32_t edge, struct point place,
                        uint32_t counts[UNCOLOURED + 1])
{
    const struct sites *const sites = &colourer->source.sites;
    const struct point normal = rotated(colourer->edges[edge].tangent, (struct point){0, 1});
    const uint32_t own = colourer->edges[edge].spline;
    for (int side = -1; side <= 1; side += 2) {
        const uint32_t found =
            nearest_edge_in(&colourer->source, &sites->tree, plus(place, times(normal, side)));
        const uint32_t index = found < sites->ring_edge_count ? colourer->edges[found].spline : own;
        const struct spline *const other = &colourer->splines[index];
        counts[other->colour] += index != own && other->previous != own && other->next != own;
    }
}

/* Of the colours that the spline's ends leave, the one that is counted least. */
static void choose_colour(const struct colourer *colourer, struct spline *spline,
                          const uint32_t counts[UNCOLOURED + 1])
{
    const uint32_t before = colourer->splines[spline->previous].colour;
    const uint32_t after = colourer->splines[spline->next].colour;
    /* Other things being equal, the colours take turns. */
    for (uint32_t k = 1; k <= EDGE_WHITE; k++) {
        const uint32_t colour = (before + k) % EDGE_WHITE;
        if (colour != before && colour != after &&
            (spline->colour == UNCOLOURED || counts[colour] < counts[spline->colour]))
            spline->colour = colour;
    }
}

/* Colours the spline of `count` edges from `start` on, if it faces another closely. */
static void colour_if_thin(const struct colourer *colourer, struct ring_range ring, uint32_t start,
                           uint32_t count)
{
    const struct edge *const edges = colourer->source.sites.edges;
    double length = 0;
    for (uint32_t k = 0; k < count; k++)
        length += edge_length(&edges[edge_after(ring, start, k)]);
    const double spacing = length / MIN(ceil(length / 2), MOST_PROBES);
    uint32_t counts[UNCOLOURED + 1] = {0};
    double along = spacing / 2;
    for (uint32_t k = 0; k < count; k++) {
        const uint32_t i = edge_after(ring, start, k);
        while (along < edge_length(&edges[i])) {
            probe_sides(colourer, i, plus(edges[i].from, times(edges[i].direction, along)), counts);
            along += spacing;
        }
        along -= edge_length(&edges[i]);
    }
    if (counts[EDGE_CYAN] + counts[EDGE_MAGENTA] + counts[EDGE_YELLOW] + counts[UNCOLOURED] > 0)
        choose_colour(colourer, &colourer->splines[colourer->edges[start].spline], counts);
}

static void colour_thin_parts(const struct colourer *colourer, struct ring_range ring,
                              const struct cancel_token *cancel)
{
    const struct ring_edge *const edges = colourer->edges;
    const uint32_t total = ring.end - ring.first;
    uint32_t start = ring.first;
    while (start < ring.end && !colourer->tangents[start].starts_at_corner)
        start++;
    start = edge_after(ring, start, 0);
    for (uint32_t done = 0, count; done < total && !is_cancelled(cancel); done += count) {
        const uint32_t first = edge_after(ring, start, done), spline = edges[first].spline;
        for (count = 1; count < total && edges[edge_after(ring, first, count)].spline == spline;)
            count++;
        colour_if_thin(colourer, ring, first, count);
    }
}

/* A ring with no corner is white. */
static void colour_the_rest(const struct colourer *colourer)
{
    for (uint32_t i = 0; i < colourer->spline_count; i++) {
        struct spline *const spline = &colourer->splines[i];
        if (spline->colour == UNCOLOURED && spline->next == i)
            spline->colour = EDGE_WHITE;
        else if (spline->colour == UNCOLOURED)
            choose_colour(colourer, spline, (const uint32_t[UNCOLOURED + 1]){0});
    }
}

static struct ring_range ring_from(const struct colourer *colourer, uint32_t first)
{
    uint32_t end = first + 1;
    while (end < colourer->source.sites.ring_edge_count && !colourer->tangents[end].starts_ring)
        end++;
    return (struct ring_range){first, end};
}

/* Lines with no width are white. */
static uint32_t colour_of(const struct sites *sites, uint32_t edge)
{
    return edge < sites->ring_edge_count
               ? sites->colouring.splines[sites->colouring.edges[edge].spline].colour
               : EDGE_WHITE;
}

static bool build_colour_tree(struct sites *sites, uint32_t colour,
                              const struct placement *placement, const struct resources *resources,
                              struct error *error)
{
    ARRAY(uint32_t) order = {0};
    for (uint32_t i = 0; i < sites->edge_count; i++)
        if (colour_of(sites, i) == colour && !ARRAY_APPEND(resources->arena, order, error, i))
            return false;
    ARRAY_TRIM(resources->arena, order);
    struct sites some = *sites;
    const bool built = tree_build_of(&some, order.items, order.count, placement, resources, error);
    sites->colouring.trees[colour] = some.tree;
    return built;
}

bool colour_edges(struct sites *sites, const struct edge_tangents *tangents,
                  const struct placement *placement, const struct resources *resources,
                  struct error *error)
{
    const uint32_t count = sites->ring_edge_count;
    if (count == 0) {
        fail(error, ERROR_BAD_SHAPE,
             "shape has only lines or points, and a multi-channel field needs an inside. Give it a "
             "fill or a stroke, or measure to the lines with f=0.5-d/8.");
        return error_set_parameter(error, "shape");
    }
    size_t most_splines = 0;
    for (uint32_t i = 0; i < count; i++)
        most_splines += tangents[i].starts_at_corner + 2U * tangents[i].starts_ring;
    struct colourer colourer = {{.sites = *sites}, tangents};
    struct arena *const arena = resources->arena;
    if (!(colourer.edges = arena_alloc(arena, count, sizeof *colourer.edges, error)) ||
        !(colourer.splines = arena_alloc(arena, most_splines, sizeof *colourer.splines, error)))
        return false;

    for (struct ring_range ring = {0}; ring.end < count;)
        cut_ring(&colourer, ring = ring_from(&colourer, ring.end));
    for (struct ring_range ring = {0}; ring.end < count;)
        colour_thin_parts(&colourer, ring = ring_from(&colourer, ring.end), resources->cancel);
    if (!cancel_check(resources->cancel, error))
        return false;
    colour_the_rest(&colourer);
    sites->colouring = (struct colouring){colourer.spline_count, colourer.splines, colourer.edges};
    for (uint32_t colour = 0; colour < EDGE_COLOURS; colour++)
        if (!build_colour_tree(sites, colour, placement, resources, error))
            return false;
    return true;
}
