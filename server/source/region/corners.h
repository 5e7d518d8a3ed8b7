/* The true tangents and corners of an outline, which flattening hides. Each edge of the outline is
 * a part of the chord of a known piece of a curve, whose tangents it takes. */
#ifndef SERVER_SOURCE_REGION_CORNERS_H
#define SERVER_SOURCE_REGION_CORNERS_H

#include "source/region/polylines.h"

/* What one edge stood for when it was flattened, on the canvas. */
struct curve_piece {
    struct segment chord;
    struct point start, end; /* unit tangents, which are equal if it is straight */
};

/* The tangents need not be of length 1, and are 0 for a straight edge. */
struct curve_piece curve_piece_of(struct segment chord, struct point start, struct point end);

struct edge_tangents {
    struct point start, end; /* of length 1, in the direction in which the edge runs */
    bool starts_ring;
    bool starts_at_corner; /* The true outline turns by more than 8.1 degrees there. */
};

/* Fills an entry of `edges` for each edge of `rings`, whose curves are indexes of `pieces`. */
void find_corners(const struct polylines *rings, const struct curve_piece *pieces,
                  struct edge_tangents *edges);

#endif
