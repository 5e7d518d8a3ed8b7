/* The outline of a path's stroke, as SVG defines it. */
#ifndef SERVER_SOURCE_REGION_STROKE_H
#define SERVER_SOURCE_REGION_STROKE_H

#include "source/region/path.h"
#include "source/region/polylines.h"

struct stroke {
    double width;
    enum cap { CAP_BUTT, CAP_ROUND, CAP_SQUARE } cap;
    enum join { JOIN_MITER, JOIN_MITER_CLIP, JOIN_ROUND, JOIN_BEVEL } join;
    double miter_limit;
    /* A run of the drawing's `dashes`, which is empty for a solid line. It has an even number of
     * lengths, of a dash and a gap in turn. None is negative, and their sum is positive. */
    uint32_t first_dash, dash_count;
    double dash_offset;
    double path_length; /* if positive, the length of the whole path in the units of the dashes */
};

/* Adds rings whose winding number is positive in the stroke and 0 elsewhere. They may cross. The
 * path must have been built for this width, and is left reversed. */
bool stroke_path(struct path *path, const struct stroke *stroke, struct polylines *rings);

#endif
