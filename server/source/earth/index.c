#include "source/earth/index.h"

#include "source/earth/bands.h"
#include "source/earth/degrees.h"
#include "source/earth/edges.h"
#include "source/earth/tree.h"

/* The most that an arc runs in longitude and latitude together. It then stays within a millimetre
 * of its edge, and its chord within 0.05 degree of the edge's direction. */
#define ARC_DEGREES 0.1

enum { MAX_ARCS = 1 << 27, CANCEL_ARCS = 1 << 14 };

static uint32_t arcs_in(struct segment edge)
{
    return 1 + (uint32_t)((fabs(edge.to.x - edge.from.x) + fabs(edge.to.y - edge.from.y)) /
                          ARC_DEGREES);
}

static struct xyz place_along(struct segment edge, double t)
{
    return place_of((struct point){edge.from.x * (1 - t) + edge.to.x * t,
                                   edge.from.y * (1 - t) + edge.to.y * t});
}

static struct earth_arc arc_through(struct xyz from, struct xyz middle, struct xyz to)
{
    const struct xyz chord = xyz_minus(to, from), rise = xyz_minus(middle, from);
    const double length2 = xyz_dot(chord, chord);
    /* Below a micrometre, rounding is all that gives a chord its direction. */
    if (length2 < 1e-12)
        return (struct earth_arc){from};
    return (struct earth_arc){
        from, chord, xyz_add_scaled(rise, -xyz_dot(rise, chord) / length2, chord), 1 / length2};
}

static bool build_tree(const struct segment *edges, uint32_t count,
                       const struct resources *resources, struct earth_tree *tree,
                       struct error *error)
{
    uint64_t total = 0;
    for (uint32_t i = 0; i < count; i++)
        total += arcs_in(edges[i]);
    if (total > MAX_ARCS)
        return fail(error, ERROR_TOO_LARGE,
                    "shape: on the Earth its edges make more than %d pieces of a tenth of a "
                    "degree. Send fewer long edges.",
                    MAX_ARCS);
    struct earth_arc *const arcs = arena_alloc(resources->arena, total, sizeof *arcs, error);
    if (arcs == NULL)
        return false;
    for (uint32_t i = 0, made = 0; i < count; i++) {
        const uint32_t pieces = arcs_in(edges[i]);
        struct xyz from = place_of(edges[i].from);
        for (uint32_t k = 0; k < pieces; k++, made++) {
            if (made % CANCEL_ARCS == 0 && !cancel_check(resources->cancel, error))
                return false;
            const struct xyz to = place_along(edges[i], (k + 1.0) / pieces);
            arcs[made] = arc_through(from, place_along(edges[i], (k + 0.5) / pieces), to);
            from = to;
        }
    }
    const bool built = earth_tree_of_arcs(arcs, (uint32_t)total, resources, tree, error);
    arena_free(resources->arena, arcs);
    return built;
}

bool earth_index_drawing(const struct drawing *drawing, enum fill fill,
                         const struct resources *resources, struct earth_index *earth,
                         struct error *error)
{
    struct earth_edges edges;
    if (!earth_edges_trace(drawing, fill, resources, &edges, error) ||
        !build_tree(edges.outline.items, edges.outline.count, resources, &earth->tree, error))
        return false;
    arena_free(resources->arena, edges.outline.items);
    return earth_bands_build(edges.rings.items, edges.rings.count, resources, &earth->rings, error);
}
