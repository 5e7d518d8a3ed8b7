/* Places on the WGS 84 ellipsoid in geocentric coordinates, and the distances between them. These
 * coordinates have no seam and no pole. Only arithmetic and square roots are used, so both back
 * ends get the same bits. */
#ifndef RADIAL_EARTH_ELLIPSOID_H
#define RADIAL_EARTH_ELLIPSOID_H

#include "radial/geometry.h"

#define EQUATORIAL_RADIUS 6378137.0
#define POLAR_RADIUS      (EQUATORIAL_RADIUS * (1 - 1 / 298.257223563))
/* The square of the equatorial radius over the polar one. */
#define AXIS_RATIO2 (EQUATORIAL_RADIUS / POLAR_RADIUS * (EQUATORIAL_RADIUS / POLAR_RADIUS))

/* Places this near to 180 degrees, or to a pole, count as lying on it. */
#define SEAM_DEGREES 1e-6

/* In metres from the Earth's centre: x towards longitude 0, and z towards the north pole. */
struct xyz {
    double x, y, z;
};

HOST_DEVICE struct xyz xyz_minus(struct xyz a, struct xyz b)
{
    const struct xyz difference = {a.x - b.x, a.y - b.y, a.z - b.z};
    return difference;
}

HOST_DEVICE struct xyz xyz_add_scaled(struct xyz a, double scale, struct xyz b)
{
    const struct xyz sum = {a.x + scale * b.x, a.y + scale * b.y, a.z + scale * b.z};
    return sum;
}

HOST_DEVICE double xyz_dot(struct xyz a, struct xyz b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

/* A longitude, with its cosine and sine. */
struct meridian {
    double degrees, cosine, sine;
};

/* A latitude. Beyond a pole, all but `degrees` are those of the pole. */
struct parallel {
    double degrees, cosine, sine;
    double radius, z; /* of its circle */
};

HOST_DEVICE bool is_beyond_pole(const struct parallel *parallel)
{
    return fabs(parallel->degrees) > 90;
}

HOST_DEVICE struct xyz surface_place(const struct meridian *meridian,
                                     const struct parallel *parallel)
{
    const struct xyz place = {parallel->radius * meridian->cosine,
                              parallel->radius * meridian->sine, parallel->z};
    return place;
}

/* The length of a circular arc over that of its chord, from the cosine of the arc's angle a. That
 * is (a/2) / sin(a/2). Halving the angle twice more lets a short series give it to 1e-9. */
HOST_DEVICE double arc_per_chord(double cosine)
{
    const double once = 1 + sqrt(MAX((1 + cosine) / 2, 0.0)); /* 1 + cos(a/2) */
    const double twice = 1 + sqrt(2 / once);                  /* 1 + sec(a/4) */
    const double inverse = 1 / (once * twice);
    const double u = (1 - cosine) / 2 * inverse * inverse; /* tan(a/8)^2 */
    const double tail = 1 / 11.0 - u * (1 / 13.0 - u * (1 / 15.0 - u * (1 / 17.0 - u / 19)));
    return 4 * inverse * (1 - u * (1 / 3.0 - u * (0.2 - u * (1 / 7.0 - u * (1 / 9.0 - u * tail)))));
}

/* A sample's offset along the surface from a site, in metres east and south at the sample. `chord`
 * runs from the site to the sample. The geodesic is taken for the circular arc over that chord
 * which turns as far as the surface's normal does. That is right to 2e-8 at 1,000 km, to 1e-5 at
 * 5,000 km, and to 2e-3 anywhere. */
HOST_DEVICE struct point surface_offset(struct meridian meridian, struct parallel parallel,
                                        struct xyz chord)
{
    const struct xyz up = {parallel.cosine * meridian.cosine, parallel.cosine * meridian.sine,
                           parallel.sine};
    struct xyz site_up = xyz_minus(surface_place(&meridian, &parallel), chord);
    site_up.z *= AXIS_RATIO2;
    const double ratio = arc_per_chord(xyz_dot(up, site_up) / sqrt(xyz_dot(site_up, site_up)));

    const double east = chord.y * meridian.cosine - chord.x * meridian.sine;
    const double south = (chord.x * meridian.cosine + chord.y * meridian.sine) * parallel.sine -
                         chord.z * parallel.cosine;
    /* From the place opposite a site, every direction is as good as east. */
    const double level2 = east * east + south * south;
    const bool has_direction = level2 > 0;
    const double scale = ratio * sqrt(xyz_dot(chord, chord) / (has_direction ? level2 : 1));
    /* Adding 0 turns -0 into 0, which theta would otherwise tell apart. */
    const struct point offset = {(has_direction ? east : 1) * scale + 0.0, south * scale + 0.0};
    return offset;
}

#endif
