/* What a request says of its source, for the steps from the bytes to the search. */
#ifndef SERVER_SOURCE_OPTIONS_H
#define SERVER_SOURCE_OPTIONS_H

#include "radial/source.h"
#include "source/points/points.h"
#include "source/raster/label_cells.h"
#include "source/vector/shape.h"

struct decode_options {
    enum source_kind kind;
    bool on_earth; /* The index then knows no canvas, and its options are all zeros. */
    struct points_options points;
    struct shape_options shape;
    struct mask_options mask;
    struct labels_options labels;
};

struct index_options {
    struct placement placement;
    struct point pitch;
    struct point period; /* of points, as in struct source */
    bool finds_nearest;  /* or else points are combined, which needs no tree */
    struct mask_outline_options mask;
    bool colours_edges; /* of a shape, for a multi-channel field */
};

#endif
