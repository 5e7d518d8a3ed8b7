/* Vectors and affine transforms. */
#ifndef SERVER_SOURCE_REGION_PLANE_H
#define SERVER_SOURCE_REGION_PLANE_H

#include <math.h>
#include <stdbool.h>

#include "radial/geometry.h"

static inline struct point plus(struct point a, struct point b)
{
    return (struct point){a.x + b.x, a.y + b.y};
}

static inline struct point minus(struct point a, struct point b)
{
    return (struct point){a.x - b.x, a.y - b.y};
}

static inline struct point times(struct point a, double factor)
{
    return (struct point){a.x * factor, a.y * factor};
}

static inline double dot(struct point a, struct point b)
{
    return a.x * b.x + a.y * b.y;
}

static inline double cross(struct point a, struct point b)
{
    return a.x * b.y - a.y * b.x;
}

static inline double norm(struct point a)
{
    return sqrt(dot(a, a));
}

/* The x axis stands in for a vector of no length. */
static inline struct point unit_vector(struct point a)
{
    const double length = norm(a);
    return length > 0 ? times(a, 1 / length) : (struct point){1, 0};
}

static inline bool same_point(struct point a, struct point b)
{
    return a.x == b.x && a.y == b.y;
}

/* `by` is the cosine and the sine of the angle. */
static inline struct point rotated(struct point a, struct point by)
{
    return (struct point){a.x * by.x - a.y * by.y, a.x * by.y + a.y * by.x};
}

static inline struct point direction_of(double radians)
{
    return (struct point){cos(radians), sin(radians)};
}

/* The images of the two axes and of the origin: SVG's matrix(a b c d e f), in that order. */
struct transform {
    struct point x, y, origin;
};

static inline struct transform translation(struct point by)
{
    return (struct transform){{1, 0}, {0, 1}, by};
}

#define IDENTITY_TRANSFORM translation((struct point){0, 0})

static inline struct point transform_vector(const struct transform *transform, struct point a)
{
    return plus(times(transform->x, a.x), times(transform->y, a.y));
}

static inline struct point transform_point(const struct transform *transform, struct point a)
{
    return plus(transform_vector(transform, a), transform->origin);
}

/* Applies `inner` first. */
static inline struct transform compose(struct transform outer, struct transform inner)
{
    return (struct transform){transform_vector(&outer, inner.x), transform_vector(&outer, inner.y),
                              transform_point(&outer, inner.origin)};
}

#endif
