#include "source/region/path.h"

/* How often a step is halved before a sharp turn in it is taken for a cusp. */
enum { MAX_HALVINGS = 12 };

/* The steps of a curve where the tolerance is infinite. They span over half of its extent. */
enum { ROUGH_STEPS = 3 };

/* Its parameter runs from 0 to 1. */
struct curve {
    bool is_arc, is_circular;
    struct point controls[4];
    struct transform ellipse; /* from the unit circle */
    double start, sweep;      /* radians on that circle */
    double acceleration;      /* at most */
    double turn;              /* of the tangent, in radians, at most */
};

struct curve_point {
    double t;
    struct point at, tangent;
};

static struct curve_point curve_at(const struct curve *curve, double t)
{
    if (curve->is_arc) {
        const struct point radial = direction_of(curve->start + t * curve->sweep);
        const struct point along = rotated(radial, (struct point){0, curve->sweep});
        return (struct curve_point){t, transform_point(&curve->ellipse, radial),
                                    unit_vector(transform_vector(&curve->ellipse, along))};
    }
    const struct point *const p = curve->controls;
    const struct point a = minus(p[1], p[0]), b = minus(p[2], p[1]), c = minus(p[3], p[2]);
    const struct point moved = plus(
        plus(times(a, t * (3 - t * (3 - t))), times(b, t * t * (3 - 2 * t))), times(c, t * t * t));
    /* The derivative is 0 at a repeated control point, so the tangent is taken just beside t. */
    const double v = 1e-9 + t * (1 - 3e-9), u = 1 - v;
    const struct point along = plus(plus(times(a, u * u), times(b, 2 * u * v)), times(c, v * v));
    return (struct curve_point){t, plus(p[0], moved), unit_vector(along)};
}

bool path_start_subpath(struct path *path, struct path_vertex vertex)
{
    path->state = PEN_DRAWING;
    return ARRAY_APPEND(path->work->arena, path->subpaths, path->work->error,
                        (struct subpath){.first = path->vertices.count}) &&
           path_add_vertex(path, vertex);
}

static bool add_vertex(struct path *path, struct point at, struct point tangent, bool in_curve)
{
    return path_add_vertex(path, (struct path_vertex){at, tangent, tangent, in_curve});
}

/* Starts a subpath at the pen if none is open. */
static bool lower_pen(struct path *path)
{
    return path->state == PEN_DRAWING ||
           path_start_subpath(path, (struct path_vertex){path->pen, {1, 0}, {1, 0}});
}

/* A chord strays from its curve by an eighth of the acceleration times the step squared, and the
 * edge of its stroke by a further eighth of the half width times the turn squared. A circle turns
 * evenly, so its steps are short enough already. */
static bool add_step(struct path *path, const struct curve *curve, const struct curve_point *from,
                     const struct curve_point *to, int halvings)
{
    if (path->half_width > 0 && !curve->is_circular) {
        const double step = to->t - from->t;
        const struct curve_point middle = curve_at(curve, from->t + step / 2);
        const struct point early = minus(middle.tangent, from->tangent);
        const struct point late = minus(to->tangent, middle.tangent);
        const double turn_squared = 4 * MAX(dot(early, early), dot(late, late));
        if (curve->acceleration * step * step + path->half_width * turn_squared >
            8 * path->tolerance) {
            if (halvings < MAX_HALVINGS)
                return add_step(path, curve, from, &middle, halvings + 1) &&
                       add_step(path, curve, &middle, to, halvings + 1);
            ARRAY_LAST(path->vertices).leaving = to->tangent;
        }
    }
    return add_vertex(path, to->at, to->tangent, to->t < 1);
}

static bool add_curve(struct path *path, const struct curve *curve, struct point to)
{
    const double error = (curve->acceleration + path->half_width * curve->turn * curve->turn) / 8;
    const double steps = ceil(fmax(sqrt(error / path->tolerance), curve->turn));
    if (!check_segment_count(path->work, steps) || !lower_pen(path))
        return false;
    const uint32_t count = isinf(path->tolerance) ? ROUGH_STEPS : (uint32_t)MAX(steps, 1);
    struct curve_point from = curve_at(curve, 0);
    ARRAY_LAST(path->vertices).leaving = from.tangent;
    for (uint32_t i = 1; i <= count; i++) {
        struct curve_point next = curve_at(curve, (double)i / count);
        if (i == count)
            next.at = to;
        if (!add_step(path, curve, &from, &next, 0))
            return false;
        from = next;
    }
    path->pen = to;
    return true;
}

void path_reset(struct path *path, double tolerance, double half_width)
{
    path->tolerance = tolerance;
    path->half_width = half_width;
    path->negligible = isfinite(tolerance) ? tolerance * 1e-5 : 0;
    path->vertices.count = path->subpaths.count = 0;
    path_move(path, (struct point){0, 0});
}

bool path_move(struct path *path, struct point to)
{
    path->pen = to;
    path->state = PEN_MOVED;
    return true;
}

bool path_line(struct path *path, struct point to)
{
    if (!lower_pen(path))
        return false;
    const struct point along = minus(to, ARRAY_LAST(path->vertices).at);
    path->pen = to;
    if (norm(along) <= path->negligible)
        return true;
    ARRAY_LAST(path->vertices).leaving = unit_vector(along);
    return add_vertex(path, to, unit_vector(along), false);
}

static double angle_between(struct point a, struct point b)
{
    return dot(a, a) * dot(b, b) > 0 ? atan2(fabs(cross(a, b)), dot(a, b)) : 0;
}

bool path_cubic(struct path *path, struct point first, struct point second, struct point to)
{
    const struct point a = minus(first, path->pen), b = minus(second, first), c = minus(to, second);
    if (norm(a) + norm(b) + norm(c) <= path->negligible)
        return path_line(path, to);
    const struct curve curve = {
        .controls = {path->pen, first, second, to},
        .acceleration = 6 * fmax(norm(minus(b, a)), norm(minus(c, b))),
        .turn = path->half_width > 0 ? angle_between(a, b) + angle_between(b, c) : 0,
    };
    return add_curve(path, &curve, to);
}

bool path_arc(struct path *path, struct point radii, double degrees, bool large, bool positive,
              struct point to)
{
    const struct point chord = minus(to, path->pen);
    if (radii.x == 0 || radii.y == 0 || norm(chord) <= path->negligible)
        return path_line(path, to);
    /* Worked out where the ellipse is the unit circle. Radii that are too small grow to fit. */
    const struct point axis = direction_of(degrees * (M_PI / 180));
    radii = (struct point){fabs(radii.x), fabs(radii.y)};
    const struct point half = {dot(axis, chord) / (2 * radii.x),
                               cross(axis, chord) / (2 * radii.y)};
    const double sine = MIN(norm(half), 1), sign = positive ? 1 : -1;
    const double cosine = sine > 1 - 1e-14 ? 0 : sqrt(1 - sine * sine) * (large ? -1 : 1);
    radii = times(radii, MAX(norm(half), 1));
    const struct point start = rotated(unit_vector(half), (struct point){-sine, -sign * cosine});

    struct curve curve = {
        .is_arc = true,
        .is_circular = radii.x == radii.y,
        .ellipse = {times(axis, radii.x), rotated(axis, (struct point){0, radii.y})},
        .start = atan2(start.y, start.x),
        .sweep = sign * 2 * atan2(sine, cosine),
    };
    curve.ellipse.origin = minus(path->pen, transform_vector(&curve.ellipse, start));
    curve.turn = fabs(curve.sweep);
    curve.acceleration = MAX(radii.x, radii.y) * curve.sweep * curve.sweep;
    return add_curve(path, &curve, to);
}

bool path_close(struct path *path)
{
    if (path->state == PEN_CLOSED)
        return true;
    if (!lower_pen(path))
        return false;
    const struct point start = path->vertices.items[ARRAY_LAST(path->subpaths).first].at;
    if (!path_line(path, start))
        return false;
    ARRAY_LAST(path->vertices).at = start;
    ARRAY_LAST(path->subpaths).closed = true;
    path->state = PEN_CLOSED;
    return true;
}

void path_free(struct arena *arena, struct path *path)
{
    arena_free(arena, path->vertices.items);
    arena_free(arena, path->subpaths.items);
}
