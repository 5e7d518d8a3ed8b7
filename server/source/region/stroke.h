/* The outline of a path's stroke, as SVG defines it. */
#ifndef SERVER_SOURCE_REGION_STROKE_H
#define SERVER_SOURCE_REGION_STROKE_H

#include "source/region/path.h"
#include "source/region/polylines.h"

struct stroke {
    double width; /* 0 for no stroke */
    enum cap { CAP_BUTT, CAP_ROUND, CAP_SQUARE } cap;
    enum join { JOIN_MITER, JOIN_MITER_CLIP, JOIN_ROUND, JOIN_BEVEL } join;
    double miter_limit;
};

/* Adds rings whose winding number is positive in the stroke and 0 elsewhere. They may cross. The
 * path must have been built for this width, and is left reversed. */
void stroke_path(struct path *path, const struct stroke *stroke, struct polylines *rings);

#endif
