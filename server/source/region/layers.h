/* Lays paint in order. Erasing, clip paths and masks are all Boolean operations on its regions.
 *
 * Any run of paint acts on what lies under it as a layer: it erases one region, and then adds
 * another. Two layers make one, so a run is laid by halves, as a merge sort works. What is buried
 * within a half is then gone before it can cross the other. */
#ifndef SERVER_SOURCE_REGION_LAYERS_H
#define SERVER_SOURCE_REGION_LAYERS_H

#include "source/region/sweep.h"

/* A clip path or a mask. What names it acts only inside its region, and inside that of `outer`. */
struct clip_region {
    struct polylines region;         /* marked as CUT_CLIPPED */
    const struct clip_region *outer; /* an earlier one of the same array, or NULL */
};

/* A fill, a part of a stroke, or bare lines. */
struct painted_part {
    struct polyline_range range;    /* a region, or the lines */
    const struct clip_region *clip; /* or NULL */
    uint32_t node;                  /* of the drawing */
    enum part_role { PART_ADDS, PART_ERASES, PART_LINES } role;
};

/* What is left when parts have been laid. Starts as all zeros. */
struct laid_paint {
    struct polylines region, lines; /* The lines are clipped, but never erased or covered. */
    bool upright_gaps_closed;       /* as region_finish() takes it */
};

/* With `close_gaps`, it closes the upright gaps if that costs no sweep of its own. */
bool lay_parts(struct sweep *sweep, const struct painted_part *parts, uint32_t count,
               bool close_gaps, struct laid_paint *paint);

void laid_paint_free(struct arena *arena, struct laid_paint *paint);

#endif
