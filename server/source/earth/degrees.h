/* From longitudes and latitudes to places on the ellipsoid. */
#ifndef SERVER_SOURCE_EARTH_DEGREES_H
#define SERVER_SOURCE_EARTH_DEGREES_H

#include "base/input.h"
#include "radial/earth/ellipsoid.h"

#define RADIANS_PER_DEGREE (M_PI / 180)

/* Fails, with the likely cause, unless `bounds` could be of longitudes and latitudes, or is empty.
 */
bool check_are_degrees(struct bounds bounds, const struct input *input, struct error *error);

/* From south to north. */
void sort_latitudes(double *latitudes, size_t count);

/* Longitudes that differ by whole turns give the same bits. */
static inline struct meridian meridian_of(double degrees)
{
    const double radians = (degrees - 360 * floor(degrees / 360 + 0.5)) * RADIANS_PER_DEGREE;
    return (struct meridian){degrees, cos(radians), sin(radians)};
}

static inline struct parallel parallel_of(double degrees)
{
    const bool is_pole = fabs(degrees) >= 90;
    const double cosine = is_pole ? 0 : cos(degrees * RADIANS_PER_DEGREE);
    const double sine = is_pole ? copysign(1, degrees) : sin(degrees * RADIANS_PER_DEGREE);
    /* The radius of curvature in the prime vertical. */
    const double n = EQUATORIAL_RADIUS / sqrt(cosine * cosine + sine * sine / AXIS_RATIO2);
    return (struct parallel){degrees, cosine, sine, n * cosine, n * sine / AXIS_RATIO2};
}

/* x is the longitude, and y the latitude. */
static inline struct xyz place_of(struct point degrees)
{
    const struct meridian meridian = meridian_of(degrees.x);
    const struct parallel parallel = parallel_of(degrees.y);
    return surface_place(&meridian, &parallel);
}

static inline struct point degrees_of(struct xyz place)
{
    const double latitude = atan2(place.z * AXIS_RATIO2, hypot(place.x, place.y));
    return (struct point){atan2(place.y, place.x) / RADIANS_PER_DEGREE,
                          latitude / RADIANS_PER_DEGREE};
}

#endif
