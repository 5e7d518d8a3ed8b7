/* What becomes of GeoJSON at 180 degrees. */
#ifndef SERVER_SOURCE_VECTOR_ANTIMERIDIAN_H
#define SERVER_SOURCE_VECTOR_ANTIMERIDIAN_H

#include "base/input.h"
#include "base/resources.h"
#include "source/vector/drawing.h"

enum antimeridian { ANTIMERIDIAN_AUTO, ANTIMERIDIAN_NONE, ANTIMERIDIAN_CROSSED };

struct antimeridian_options {
    enum antimeridian rule;
    bool on_earth;       /* longitudes that differ by whole turns are then one place */
    bool rings_as_lines; /* nothing will be filled, so a ring that is cut gets no edge along the cut
                          */
};

/* Applies the rule to a drawing that geojson_decode() has just made. With ANTIMERIDIAN_CROSSED, or
 * on the Earth, it is then cut to lie from -180 to 180, and it fails for coordinates that cannot be
 * degrees. The edges that close a cut ring run along 180 and along a pole, and may be doubled. */
bool antimeridian_apply(struct drawing *drawing, const struct antimeridian_options *options,
                        const struct input *input, const struct resources *resources,
                        struct error *error);

#endif
