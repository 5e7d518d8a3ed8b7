/* The outline of a path's stroke, as SVG defines it. */
#ifndef SERVER_SOURCE_REGION_STROKE_H
#define SERVER_SOURCE_REGION_STROKE_H

#include "source/region/path.h"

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

/* Scratch for any number of strokes. Starts as all zeros but for `take_part` and `context`. */
struct stroker {
    /* Gets the stroke in parts that overlap, so that a long one need not cross itself in one sweep.
     * Once the subpaths of `rings` are closed, their winding number is positive in the part and 0
     * elsewhere. They may cross, and a straight edge has tangents of 0. */
    bool (*take_part)(void *context, const struct path *rings);
    void *context;

    const struct path *path;
    const struct stroke *stroke;
    ARRAY(struct path_vertex) vertices; /* of the present part */
    struct path rings;
};

/* The path must have been built for the stroke's width, and cut into any dashes. */
bool stroke_path(struct stroker *stroker, const struct path *path, const struct stroke *stroke);

void stroker_free(struct arena *arena, struct stroker *stroker);

#endif
