/* The exact share of a sample's rectangle that a disc round the origin covers. */
#ifndef RADIAL_DISC_H
#define RADIAL_DISC_H

#include "radial/maths.h"
#include "radial/scene.h"

/* A sample's own part of its pixel. Lengths are multiplied by `scale`, which makes the longer half
 * side 1, so that no pitch can make their squares overflow. */
struct sample_area {
    double scale, half_width, half_height;
};

HOST_DEVICE struct sample_area sample_area_of(const struct scene *scene)
{
    const double longer = MAX(scene->x.pitch, scene->y.pitch);
    const struct sample_area sample = {2.0 * scene->samples / longer, scene->x.pitch / longer,
                                       scene->y.pitch / longer};
    return sample;
}

/* Half of the circle's chord at `offset` from its centre; 0 beyond the circle. */
HOST_DEVICE double half_chord(double radius, double offset)
{
    return sqrt(greatest((radius - offset) * (radius + offset), 0));
}

/* The area that the disc shares with a rectangle in the first quadrant: a polygon up to where the
 * circle crosses its sides, and the circular segment on top. Unlike differences of the circle's
 * integral, these are no larger than the rectangle, so a large radius costs few digits. */
HOST_DEVICE double disc_area_in(double radius, double x0, double x1, double y0, double y1)
{
    const double enters_x = clamp(half_chord(radius, y1), x0, x1);
    const double enters_y = clamp(half_chord(radius, x0), y0, y1);
    const double leaves_x = clamp(half_chord(radius, y0), x0, x1);
    const double leaves_y = clamp(half_chord(radius, x1), y0, y1);
    const double run = leaves_x - enters_x;
    const double drop = enters_y - leaves_y;
    const double polygon = (enters_x - x0) * (y1 - y0) + run * (leaves_y - y0 + drop / 2);
    const double sine = sqrt(run * run + drop * drop) / (2 * radius);
    return polygon + radius * radius * (asin(sine) - sine * sqrt(1 - sine * sine));
}

#define DISC_CROSSES_SAMPLE (-1.0)

/* 0, 1, NaN or DISC_CROSSES_SAMPLE, without branches. `x` and `y` are not negative. */
HOST_DEVICE double disc_share_if_whole(struct sample_area sample, double radius, double x, double y)
{
    const double r = greatest(radius * sample.scale, 0);
    const double near_x = greatest(x * sample.scale - sample.half_width, 0);
    const double near_y = greatest(y * sample.scale - sample.half_height, 0);
    const double far_x = x * sample.scale + sample.half_width;
    const double far_y = y * sample.scale + sample.half_height;
    const double within = far_x * far_x + far_y * far_y <= r * r ? 1 : DISC_CROSSES_SAMPLE;
    const double share = near_x * near_x + near_y * near_y >= r * r ? 0 : within;
    return r == r ? share : r;
}

/* For a sample that the circle crosses. One that lies across an axis is folded into two parts. */
HOST_DEVICE double disc_share_of_crossed(struct sample_area sample, double radius, double x,
                                         double y)
{
    /* The larger offset comes first, so that swapping x and y changes no bit. */
    const double a = x < y ? sample.half_height : sample.half_width;
    const double b = x < y ? sample.half_width : sample.half_height;
    const double along = MAX(x, y) * sample.scale;
    const double across = MIN(x, y) * sample.scale;
    double area = 0;
    for (int part = 0; part < 4; part++) {
        const double middle_x = part & 1 ? -along : along;
        const double middle_y = part & 2 ? -across : across;
        if (middle_x + a > 0 && middle_y + b > 0)
            area += disc_area_in(radius * sample.scale, greatest(middle_x - a, 0), middle_x + a,
                                 greatest(middle_y - b, 0), middle_y + b);
    }
    return clamp(area / (4 * a * b), 0, 1);
}

HOST_DEVICE double disc_share(struct sample_area sample, double radius, double x, double y)
{
    const double whole = disc_share_if_whole(sample, radius, x, y);
    return whole == DISC_CROSSES_SAMPLE ? disc_share_of_crossed(sample, radius, x, y) : whole;
}

#endif
