#include "source/region/corners.h"

#include "source/region/chain.h"

/* The cosine of 8.1 degrees. */
#define CORNER_COSINE 0.99002365772

/* More stubs than this in a row are the outline's own fine detail. */
enum { MOST_STUBS = 8 };

/* A step of flattening turns by less than 120 degrees, so a tangent that strays further from the
 * chord lies at a cusp. One that opposes it is of a stroke's side that runs backwards. */
static struct point along_chord(struct point tangent, struct point chord)
{
    const struct point unit = norm(tangent) > 0 ? unit_vector(tangent) : chord;
    const double cosine = dot(unit, chord);
    return fabs(cosine) < 0.5 ? chord : times(unit, cosine < 0 ? -1 : 1);
}

struct curve_piece curve_piece_of(struct segment chord, struct point start, struct point end)
{
    const struct point along = unit_vector(minus(chord.to, chord.from));
    return (struct curve_piece){chord, along_chord(start, along), along_chord(end, along)};
}

/* At the place of the piece that lies beside `point`, in the direction of `edge`. */
static struct point tangent_at(const struct curve_piece *piece, struct point point,
                               struct point edge)
{
    const struct point chord = minus(piece->chord.to, piece->chord.from);
    const double share =
        fmin(fmax(dot(minus(point, piece->chord.from), chord) / dot(chord, chord), 0), 1);
    const struct point tangent =
        unit_vector(plus(piece->start, times(minus(piece->end, piece->start), share)));
    return times(tangent, dot(chord, edge) < 0 ? -1 : 1);
}

/* Whether the edge that ends at `to` is too short for its direction to mean anything: a bridge over
 * a closed gap, what is left of that gap's side, or the last step of a path whose numbers were
 * rounded. The whole steps of a small curve are not. */
static bool is_stub(const struct vertex *to, const struct curve_piece *pieces)
{
    const double length = norm(minus(to->at, to[-1].at));
    if (length > GAP_WIDTH || to->curve == NO_CURVE)
        return length <= 2 * GAP_WIDTH && to->curve == NO_CURVE;
    const struct curve_piece *const piece = &pieces[to->curve];
    return same_point(piece->start, piece->end) ||
           2 * length < norm(minus(piece->chord.to, piece->chord.from));
}

static bool is_corner(struct point arriving, struct point leaving)
{
    return dot(arriving, leaving) < CORNER_COSINE;
}

/* Judges the turn from edge `at` to the one after the `stubs` that follow it. Those take the
 * tangents of the two, with any corner where the first of them turns away. */
static void judge_turn(struct edge_tangents *edges, uint32_t count, uint32_t at, uint32_t stubs)
{
    struct edge_tangents *const next = &edges[(at + stubs + 1) % count];
    const struct point arriving = edges[at].end;
    const bool has_corner = is_corner(arriving, next->start);
    bool turned = false;
    for (uint32_t i = 1; i <= stubs; i++) {
        struct edge_tangents *const stub = &edges[(at + i) % count];
        stub->starts_at_corner = has_corner && !turned && is_corner(arriving, stub->start);
        turned |= stub->starts_at_corner;
        stub->start = stub->end = turned ? next->start : arriving;
    }
    next->starts_at_corner = has_corner && !turned;
}

/* Edge i of the ring ends at `ends[i]`. */
static void find_ring_corners(const struct vertex *ends, uint32_t count,
                              const struct curve_piece *pieces, struct edge_tangents *edges)
{
    uint32_t first = 0;
    for (uint32_t i = 0; i < count; i++) {
        const struct vertex *const to = &ends[i];
        const struct point edge = minus(to->at, to[-1].at);
        edges[i] = (struct edge_tangents){unit_vector(edge), unit_vector(edge), i == 0};
        if (to->curve != NO_CURVE) {
            edges[i].start = tangent_at(&pieces[to->curve], to[-1].at, edge);
            edges[i].end = tangent_at(&pieces[to->curve], to->at, edge);
        }
        first = is_stub(to, pieces) ? first : i;
    }
    for (uint32_t at = first; at < first + count;) {
        uint32_t stubs = 0;
        while (stubs <= MOST_STUBS && is_stub(&ends[(at + stubs + 1) % count], pieces))
            stubs++;
        stubs =
            stubs > MOST_STUBS || (at > first && is_stub(&ends[at % count], pieces)) ? 0 : stubs;
        judge_turn(edges, count, at % count, stubs);
        at += stubs + 1;
    }
}

void find_corners(const struct polylines *rings, const struct curve_piece *pieces,
                  struct edge_tangents *edges)
{
    for (uint32_t i = 0; i < rings->ends.count; i++) {
        const uint32_t start = polyline_start(rings, i);
        find_ring_corners(&rings->vertices.items[start + 1], rings->ends.items[i] - start - 1,
                          pieces, &edges[start - i]);
    }
}
