/* A stroke is the sum of pieces that each wind positively: a quadrilateral between the normals of
 * each two vertices, the joins and the caps. The edges that they share cancel, which leaves one
 * line along each side of the path. */
#include "source/region/stroke.h"

/* The inner side of each join runs in to the path and out again, and so crosses that of every other
 * join within the stroke's width. A part has at most this many joins. */
enum { JOINS_PER_PART = 16 };

/* Adds an edge whose true curve has these tangents at its ends. */
static bool add_curved(struct stroker *stroker, struct point to, struct point start,
                       struct point end)
{
    ARRAY_LAST(stroker->rings.vertices).leaving = start;
    return path_add_vertex(&stroker->rings, (struct path_vertex){to, end});
}

static bool add_line(struct stroker *stroker, struct point to)
{
    return path_add_vertex(&stroker->rings, (struct path_vertex){to});
}

/* From the path to the side of the stroke. */
static struct point normal(const struct stroker *stroker, struct point tangent)
{
    return rotated(tangent, (struct point){0, -stroker->path->half_width});
}

static bool add_arc(struct stroker *stroker, struct point centre, struct point radius, double angle,
                    struct point to)
{
    const struct path *const path = stroker->path;
    const double steps = ceil(angle * fmax(sqrt(path->half_width / (8 * path->tolerance)), 0.6));
    bool good = check_segment_count(path->work, steps);
    const struct point step = direction_of(angle / steps), right_angle = {0, 1};
    for (uint32_t i = 1; good && i <= steps; i++) {
        const struct point before = radius;
        radius = rotated(radius, step);
        good = add_curved(stroker, i < steps ? plus(centre, radius) : to,
                          rotated(before, right_angle), rotated(radius, right_angle));
    }
    return good;
}

static bool add_outer_join(struct stroker *stroker, const struct path_vertex *vertex,
                           struct point after)
{
    const struct point in = vertex->arriving, out = vertex->leaving;
    const enum join join = vertex->in_curve ? JOIN_ROUND : stroker->stroke->join;
    const double limit = stroker->stroke->miter_limit, half_width = stroker->path->half_width;
    /* These are of half the turn. The miter's tip is 1 / cosine half widths from the vertex. */
    const double cosine = norm(plus(in, out)) / 2, sine = norm(minus(in, out)) / 2;
    const struct point before = plus(vertex->at, normal(stroker, in));
    if (join == JOIN_ROUND)
        return add_arc(stroker, vertex->at, normal(stroker, in), 2 * atan2(sine, cosine), after);
    bool good = true;
    if (join != JOIN_BEVEL && cosine * limit >= 1) {
        good = add_line(stroker, plus(before, times(in, half_width * sine / cosine)));
    } else if (join == JOIN_MITER_CLIP) {
        const double length = half_width * (limit - cosine) / sine;
        good = add_line(stroker, plus(before, times(in, length))) &&
               add_line(stroker, minus(after, times(out, length)));
    }
    return good && add_line(stroker, after);
}

/* Adds the side of the edge that arrives at `vertex`, and the join to the one that leaves. */
static bool add_join(struct stroker *stroker, const struct path_vertex *vertex)
{
    const struct point in = vertex->arriving, out = vertex->leaving;
    if (!add_curved(stroker, plus(vertex->at, normal(stroker, in)), vertex[-1].leaving, in))
        return false;
    const struct point after = plus(vertex->at, normal(stroker, out));
    return norm(minus(out, in)) * stroker->path->half_width <= 8 * stroker->path->negligible ||
           (cross(in, out) >= 0 ? add_outer_join(stroker, vertex, after)
                                : add_line(stroker, vertex->at) && add_line(stroker, after));
}

static bool add_cap(struct stroker *stroker, const struct path_vertex *end, enum cap cap)
{
    const struct point side = normal(stroker, end->arriving);
    const struct point beyond = plus(end->at, times(end->arriving, stroker->path->half_width));
    if (cap == CAP_ROUND)
        return add_arc(stroker, end->at, side, M_PI, minus(end->at, side));
    return cap == CAP_BUTT ||
           (add_line(stroker, plus(beyond, side)) && add_line(stroker, minus(beyond, side)));
}

/* Whether the normals of `vertex` and of the one before meet within the stroke, as they do where a
 * curve is tighter than the stroke is wide. */
static bool normals_meet(const struct stroker *stroker, const struct path_vertex *vertex,
                         struct point *meeting)
{
    const struct point first = normal(stroker, vertex[-1].leaving);
    const struct point second = normal(stroker, vertex->arriving);
    const struct point chord = minus(vertex->at, vertex[-1].at);
    const double area = cross(first, second), a = cross(chord, second), b = cross(chord, first);
    if (!(area < 0 && MIN(a, b) > area))
        return false;
    *meeting = plus(vertex[-1].at, times(first, MAX(a / area, 0)));
    return true;
}

/* Beyond where they meet, the normals sweep backwards. This goes round that part the other way, so
 * that it too winds positively. It moves `*next` to the last vertex that it has dealt with. */
static bool add_tight_curve(struct stroker *stroker, const struct path_vertex **next,
                            const struct path_vertex *end)
{
    const struct path_vertex *const first = *next, *at = first;
    struct point meeting;
    bool good = true;
    for (; at < end && (at == first || same_point(at[-1].arriving, at[-1].leaving)) &&
           normals_meet(stroker, at, &meeting);
         at++)
        good = good && add_line(stroker, meeting);
    if (at == first)
        return true;
    for (const struct path_vertex *back = at - 1; back >= first; back--)
        good =
            good && add_curved(stroker, plus(back->at, normal(stroker, back->arriving)),
                               back + 1 < at ? back[1].arriving : back->arriving, back->arriving);
    good = good && add_curved(stroker, plus(first[-1].at, normal(stroker, first[-1].leaving)),
                              first->arriving, first[-1].leaving);
    for (const struct path_vertex *again = first; again < at; again++)
        if (normals_meet(stroker, again, &meeting))
            good = good && add_line(stroker, meeting);
    *next = at - 1;
    return good;
}

static bool add_side(struct stroker *stroker, const struct path_vertex *first, uint32_t count,
                     bool starts_ring)
{
    const struct path_vertex start = {plus(first->at, normal(stroker, first->leaving))};
    bool good = (starts_ring ? path_start_subpath : path_add_vertex)(&stroker->rings, start);
    for (const struct path_vertex *at = first + 1; good && at < first + count; at++)
        good = add_tight_curve(stroker, &at, first + count) && add_join(stroker, at);
    return good;
}

static struct path_vertex reversed(struct path_vertex vertex)
{
    return (struct path_vertex){vertex.at, times(vertex.leaving, -1), times(vertex.arriving, -1),
                                vertex.in_curve};
}

/* Strokes `stroker->vertices`, with the caps at their end and at their start, or NULL if they are
 * closed. */
static bool stroke_part(struct stroker *stroker, const enum cap caps[2])
{
    const uint32_t count = stroker->vertices.count;
    struct path_vertex *const first = stroker->vertices.items, *const last = first + count - 1;
    const bool closed = caps == NULL;
    first->arriving = closed ? last->arriving : first->leaving;
    last->leaving = closed ? first->leaving : last->arriving;
    path_reset(&stroker->rings, 0, 0);
    for (int side = 0; side < 2; side++) {
        if (!add_side(stroker, first, count, closed || side == 0) ||
            (!closed && !add_cap(stroker, last, caps[side])))
            return false;
        for (struct path_vertex *a = first, *b = last; side == 0 && a <= b; a++, b--) {
            const struct path_vertex vertex = reversed(*a);
            *a = reversed(*b);
            *b = vertex;
        }
    }
    return stroker->take_part(stroker->context, &stroker->rings);
}

/* Each part starts with the last edge of the one before. If a closed subpath needs several, the
 * last goes on over its first edge. */
static bool stroke_subpath(struct stroker *stroker, const struct path_vertex *vertices,
                           uint32_t edges, bool closed)
{
    const struct workspace *const work = stroker->path->work;
    const enum cap cap = closed ? CAP_BUTT : stroker->stroke->cap;
    for (uint32_t start = 0, end = 0;; start = --end) {
        stroker->vertices.count = 0;
        const uint32_t last = edges + (closed && start > 0);
        for (uint32_t joins = 0;; end++) {
            struct path_vertex vertex = vertices[end <= edges ? end : 1];
            vertex.leaving = closed && end == edges ? vertices[0].leaving : vertex.leaving;
            if (!ARRAY_APPEND(work->arena, stroker->vertices, work->error, vertex))
                return false;
            joins += !vertex.in_curve;
            if (end == last || joins == JOINS_PER_PART + 2)
                break;
        }
        const enum cap caps[2] = {end == last ? cap : CAP_BUTT, start == 0 ? cap : CAP_BUTT};
        if (!stroke_part(stroker, closed && start == 0 && end == last ? NULL : caps))
            return false;
        if (end == last)
            return true;
    }
}

bool stroke_path(struct stroker *stroker, const struct path *path, const struct stroke *stroke)
{
    stroker->path = path;
    stroker->rings.work = path->work;
    stroker->stroke = stroke;
    bool good = true;
    for (uint32_t i = 0; good && i < path->subpaths.count; i++) {
        const struct subpath subpath = path->subpaths.items[i];
        if (subpath.count > (stroke->cap == CAP_BUTT))
            good = stroke_subpath(stroker, path->vertices.items + subpath.first, subpath.count - 1,
                                  subpath.closed && subpath.count > 1);
    }
    return good;
}

void stroker_free(struct arena *arena, struct stroker *stroker)
{
    arena_free(arena, stroker->vertices.items);
    path_free(arena, &stroker->rings);
}
