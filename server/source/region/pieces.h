/* The boundary that a sweep finds, as pieces of its input's chains. Each piece is linked to the
 * next as soon as the sweep line has passed both, so the boundary comes out as rings. */
#ifndef SERVER_SOURCE_REGION_PIECES_H
#define SERVER_SOURCE_REGION_PIECES_H

#include "source/region/chain.h"
#include "source/region/sort.h"

/* A piece runs upwards if the region is on its right, and otherwise downwards. */
struct boundary_piece {
    const struct vertex *first, *last; /* the bottoms of its highest and its lowest edge */
    double top, bottom;                /* where it starts and ends on those */
    struct boundary_piece *next;       /* in its ring; NULL for a part of a bare line */
    const struct vertex *level; /* the end of the input's level edge that leads there, or NULL */
    const struct ring_fragment *fragment; /* that starts with this piece, or NULL */
    int8_t step;                          /* as its chain's */
    bool upwards, has_previous, copied;
};

enum { PIECES_PER_BLOCK = 128 };

/* Pieces never move. Starts as all zeros. */
struct piece_store {
    ARRAY(void *) blocks; /* each of PIECES_PER_BLOCK */
    uint32_t count;

    /* What copy_in_advance() makes. */
    struct polylines rings, fragment_vertices;
    ARRAY(struct ring_fragment) fragments;
};

/* Returns NULL on failure. */
struct boundary_piece *piece_new(const struct workspace *work, struct piece_store *store);

void piece_store_free(struct arena *arena, struct piece_store *store);

/* A place on the sweep line where a piece ends, or else the left end of a level edge. */
struct joint {
    double x;
    struct boundary_piece *piece;
    const struct vertex *level; /* where that edge ends, if there is no piece */
    bool from_above;            /* The piece lies above the line. */
};

/* Starts as all zeros. */
struct joints {
    ARRAY(struct joint) list;
};

/* Links the pieces that end on one line, and empties `joints`. Where parts touch in a point, the
 * rings keep to the outside, so each hole has a ring of its own and none crosses another. */
void link_pieces(struct joints *joints);

/* For the pieces of one band, before they are linked to those of others. It does nearly all the
 * work of copy_pieces(), so that bands can do theirs side by side. */
bool copy_in_advance(const struct workspace *work, struct piece_store *store);

/* Adds to `output` each ring or line that has a piece in the store and is not yet copied. */
bool copy_pieces(const struct workspace *work, const struct piece_store *store,
                 struct polylines *output);

#endif
