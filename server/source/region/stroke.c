/* A stroke is the sum of pieces that each wind positively: a quadrilateral between the normals of
 * each two vertices, the joins and the caps. The edges that they share cancel, which leaves one
 * line along each side of the path. */
#include "source/region/stroke.h"

struct stroker {
    const struct path *path;
    const struct stroke *stroke;
    struct polylines *rings;
};

static void add(const struct stroker *stroker, struct point point)
{
    polyline_add(stroker->path->reading, stroker->rings, point);
}

/* From the path to the side of the stroke. */
static struct point normal(const struct stroker *stroker, struct point tangent)
{
    return rotated(tangent, (struct point){0, -stroker->path->half_width});
}

/* Without its ends. */
static void add_arc(const struct stroker *stroker, struct point centre, struct point radius,
                    double angle)
{
    const struct path *const path = stroker->path;
    const double steps = ceil(angle * fmax(sqrt(path->half_width / (8 * path->tolerance)), 0.6));
    if (!(steps + stroker->rings->points.count <= 8 * MAX_SEGMENTS)) {
        refuse_segment_count(path->reading);
        return;
    }
    const struct point step = direction_of(angle / steps);
    for (uint32_t i = 1; i < steps; i++) {
        radius = rotated(radius, step);
        add(stroker, plus(centre, radius));
    }
}

static void add_outer_join(const struct stroker *stroker, const struct vertex *vertex)
{
    const struct point in = vertex->arriving, out = vertex->leaving;
    const enum join join = vertex->in_curve ? JOIN_ROUND : stroker->stroke->join;
    const double limit = stroker->stroke->miter_limit, half_width = stroker->path->half_width;
    /* Of half the turn. The miter's tip is 1 / cosine half widths from the vertex. */
    const double cosine = norm(plus(in, out)) / 2, sine = norm(minus(in, out)) / 2;
    const struct point before = plus(vertex->at, normal(stroker, in));
    if (join == JOIN_ROUND) {
        add_arc(stroker, vertex->at, normal(stroker, in), 2 * atan2(sine, cosine));
    } else if (join != JOIN_BEVEL && cosine * limit >= 1) {
        add(stroker, plus(before, times(in, half_width * sine / cosine)));
    } else if (join == JOIN_MITER_CLIP) {
        const double length = half_width * (limit - cosine) / sine;
        add(stroker, plus(before, times(in, length)));
        add(stroker, minus(plus(vertex->at, normal(stroker, out)), times(out, length)));
    }
}

static void add_join(const struct stroker *stroker, const struct vertex *vertex)
{
    const struct point turn = minus(vertex->leaving, vertex->arriving);
    if (norm(turn) * stroker->path->half_width <= 8 * stroker->path->negligible)
        return;
    if (cross(vertex->arriving, vertex->leaving) >= 0)
        add_outer_join(stroker, vertex);
    else
        add(stroker, vertex->at);
    add(stroker, plus(vertex->at, normal(stroker, vertex->leaving)));
}

static void add_cap(const struct stroker *stroker, const struct vertex *end)
{
    const struct point side = normal(stroker, end->arriving);
    const struct point beyond = plus(end->at, times(end->arriving, stroker->path->half_width));
    if (stroker->stroke->cap == CAP_ROUND) {
        add_arc(stroker, end->at, side, M_PI);
    } else if (stroker->stroke->cap == CAP_SQUARE) {
        add(stroker, plus(beyond, side));
        add(stroker, minus(beyond, side));
    }
}

/* Whether the normals of `vertex` and of the one before meet within the stroke, as they do where a
 * curve is tighter than the stroke is wide. */
static bool normals_meet(const struct stroker *stroker, const struct vertex *vertex,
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
 * that it too winds positively. Returns the last vertex that it has dealt with. */
static const struct vertex *add_tight_curve(const struct stroker *stroker,
                                            const struct vertex *first, const struct vertex *end)
{
    const struct vertex *at = first;
    struct point meeting;
    for (; at < end && (at == first || same_point(at[-1].arriving, at[-1].leaving)) &&
           normals_meet(stroker, at, &meeting);
         at++)
        add(stroker, meeting);
    if (at == first)
        return first;
    for (const struct vertex *back = at - 1; back >= first; back--)
        add(stroker, plus(back->at, normal(stroker, back->arriving)));
    add(stroker, plus(first[-1].at, normal(stroker, first[-1].leaving)));
    for (const struct vertex *again = first; again < at; again++)
        if (normals_meet(stroker, again, &meeting))
            add(stroker, meeting);
    return at - 1;
}

static void add_side(const struct stroker *stroker, const struct vertex *first, uint32_t count)
{
    add(stroker, plus(first->at, normal(stroker, first->leaving)));
    for (const struct vertex *at = first + 1; at < first + count; at++) {
        at = add_tight_curve(stroker, at, first + count);
        add(stroker, plus(at->at, normal(stroker, at->arriving)));
        add_join(stroker, at);
    }
}

static struct vertex reversed(struct vertex vertex)
{
    return (struct vertex){vertex.at, times(vertex.leaving, -1), times(vertex.arriving, -1),
                           vertex.in_curve};
}

static void stroke_subpath(const struct stroker *stroker, struct vertex *first, uint32_t count,
                           bool closed)
{
    struct vertex *const last = first + count - 1;
    first->arriving = closed ? last->arriving : first->leaving;
    last->leaving = closed ? first->leaving : last->arriving;
    for (int side = 0; side < 2; side++) {
        add_side(stroker, first, count);
        if (!closed)
            add_cap(stroker, last);
        if (closed || side == 1) {
            polyline_close(stroker->path->reading, stroker->rings);
            polyline_end(stroker->path->reading, stroker->rings, false);
        }
        for (struct vertex *a = first, *b = last; side == 0 && a <= b; a++, b--) {
            const struct vertex vertex = reversed(*a);
            *a = reversed(*b);
            *b = vertex;
        }
    }
}

void stroke_path(struct path *path, const struct stroke *stroke, struct polylines *rings)
{
    const struct stroker stroker = {path, stroke, rings};
    for (uint32_t i = 0; i < path->subpaths.count && may_go_on(path->reading); i++) {
        const struct subpath subpath = path->subpaths.items[i];
        if (subpath.count > 1 || stroke->cap != CAP_BUTT)
            stroke_subpath(&stroker, path->vertices.items + subpath.first, subpath.count,
                           subpath.closed && subpath.count > 1);
    }
}
