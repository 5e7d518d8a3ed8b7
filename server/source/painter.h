/* Places the nodes of a drawing on a canvas, and turns each fill and stroke into regions. Nodes are
 * taken in batches that run side by side. */
#ifndef SERVER_SOURCE_PAINTER_H
#define SERVER_SOURCE_PAINTER_H

#include "source/region/corners.h"
#include "source/region/layers.h"
#include "source/vector/drawing.h"
#include "source/view.h"

struct paint_batch {
    uint32_t first_node, end_node;
    uint32_t clip_end; /* The nodes before this one belong to a clip. */

    ARRAY(struct painted_part) parts; /* in the order in which they are painted */
    struct polylines polylines;       /* of the parts */
    uint32_t curve_count;
    ARRAY(struct curve_piece) curves;
    struct bounds bounds;
};

struct painting {
    const struct drawing *drawing;
    enum fill fill;
    struct placement placement; /* with VIEW_GIVEN */
    double tolerance;           /* of curves, in pixels */
    bool measuring;             /* Only `bounds` is wanted. */
    bool keeps_curves;          /* `curves` is wanted. */

    /* The rest starts as zeros. */
    ARRAY(struct paint_batch) batches;
    ARRAY(struct curve_piece) curves; /* by their numbers */
    struct clip_region *clips; /* by node, for the caller to fill; NULL if there is no clip */
    /* What `measuring` finds: the bounds of the paint that adds, unclipped, in the drawing's
     * coordinates. */
    struct bounds bounds;
};

bool painting_make(struct workspace *work, struct painting *painting);

/* Frees all but `curves`. */
void painting_free(struct arena *arena, struct painting *painting);

#endif
