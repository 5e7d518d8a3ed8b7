/* What `r` is measured to, ready for either back end. Places are in pixels of the canvas. */
#ifndef RADIAL_SOURCE_H
#define RADIAL_SOURCE_H

#include "radial/earth/earth.h"
#include "radial/geometry.h"
#include "radial/mask.h"

/* The back ends get labels as SOURCE_MASK, and a mask's smooth edge as SOURCE_SHAPE. */
enum source_kind { SOURCE_CENTRE, SOURCE_POINTS, SOURCE_SHAPE, SOURCE_MASK, SOURCE_LABELS };
enum combine { COMBINE_NEAREST, COMBINE_SUM, COMBINE_MAX, COMBINE_MIN };

struct edge {
    struct point from, to;
    struct point direction; /* of length 1 after scaling by the pitch; 0 if the ends are one */
};

enum { MAX_LEAF_SITES = 4 };

/* A bounding volume hierarchy over the points or the edges, as a complete binary tree. The root is
 * node 1, and node n has the children 2n and 2n + 1. The leaves divide `order` evenly. */
struct box_tree {
    uint32_t depth; /* of the leaves; 0 where the root is one */
    uint32_t site_count;
    const struct bounds *boxes; /* by node; NULL where there is no tree */
    const uint32_t *order;      /* the numbers of the sites, leaf by leaf */
    double rounding_error;      /* more than any offset to a site is off by */
};

/* For a multi-channel field. The first three each lack the channel of their own number. */
enum { EDGE_CYAN, EDGE_MAGENTA, EDGE_YELLOW, EDGE_WHITE, EDGE_COLOURS };

/* The edges of a ring from one corner to the next, which have one colour. */
struct spline {
    struct point start;             /* infinite for a whole ring that has no corner */
    struct point arriving, leaving; /* the ring's true unit tangents there */
    uint32_t previous, next, colour;
};

struct ring_edge {
    struct point tangent; /* the true one, at its start */
    float bulge;          /* how far outwards the channels take the edge to lie */
    uint32_t spline;
};

/* All zeros but for a multi-channel field. */
struct colouring {
    uint32_t spline_count;
    const struct spline *splines;
    const struct ring_edge *edges;
    struct box_tree trees[EDGE_COLOURS]; /* of the edges of each colour */
};

/* The most samples that the CPU treats together. */
enum { PATCH_COLUMNS = 32, PATCH_ROWS = 16 };

/* The most pixels across and down that a patch of adjacent samples reaches into. */
HOST_DEVICE uint32_t patch_pixel_columns(uint32_t samples)
{
    return PATCH_COLUMNS / samples;
}

HOST_DEVICE uint32_t patch_pixel_rows(uint32_t samples)
{
    return MAX(PATCH_ROWS / samples, 1U);
}

/* A grid over the window. Each bin lists, in the order sent, the points that may reach a patch
 * whose top left pixel is in it. */
struct bins {
    uint32_t left, top;        /* the window's first column and row */
    uint32_t x_shift, y_shift; /* the base-2 logarithms of a bin's sides */
    uint32_t columns, count, entry_count;
    const uint32_t *starts; /* `count + 1` places in `entries` */
    const uint32_t *entries;
};

/* Lets a back end keep its own copy of sites that outlive a job. It starts as all zeros, and only
 * the back end writes to it. Once no job uses the sites, their owner calls `release`, if it is set,
 * with `copy`. That never blocks, and is safe from any thread, even after the back end has closed.
 */
struct backend_slot {
    void *copy;
    void (*release)(void *copy);
};

/* The places that distances are measured to, with their index. They depend on the canvas and on
 * nothing else of a request, so several jobs may share them. */
struct sites {
    uint32_t point_count;
    const struct point *points;

    uint32_t edge_count;
    uint32_t ring_edge_count; /* the first so many bound the inside, by the even-odd rule */
    const struct edge *edges;
    struct colouring colouring;

    struct mask mask;
    struct earth_index earth; /* on the Earth, in place of all but `slot` */

    struct box_tree tree;              /* for a shape, or points with COMBINE_NEAREST */
    struct point scale, inverse_scale; /* the pitch over its larger part: 1, 1 keeps ties exact */
    struct backend_slot *slot;         /* NULL for sites that serve only one job */
};

/* The sites, as one request uses them. */
struct source {
    enum source_kind kind;
    enum combine combine;
    double reach;        /* in the units of the pitch; may be infinite */
    struct point period; /* the canvas's side on an axis that repeats, and otherwise infinity */
    double msdf_range;   /* of msdf() or mtsdf(), which are drawn in place of the tape; else 0 */

    /* The rest comes from the upload. */
    struct sites sites;
    struct earth_grid grid;
    uint32_t column_count;
    const double *columns; /* for each point, the columns that the formula reads */
    struct bins bins;      /* for points that are combined */
    double reach_squared;  /* the greatest r^2 whose root is within `reach` */

    double search_cost_ns;   /* about what finding one sample's site takes on one CPU core */
    double points_per_pixel; /* how many combined points have a pixel in their reach's square */
};

HOST_DEVICE bool is_on_earth(const struct source *source)
{
    return source->grid.meridian_count > 0;
}

HOST_DEVICE bool is_msdf(const struct source *source)
{
    return source->msdf_range > 0;
}

HOST_DEVICE uint32_t count_points(const struct source *source)
{
    return source->sites.point_count + source->sites.earth.tree.point_count;
}

/* As SCENE_ARRAYS, for the sites of the scene `s`, and for the rest of its source. */
#define SITES_ARRAYS(ARRAY, s)                                                                     \
    EARTH_INDEX_ARRAYS(ARRAY, s)                                                                   \
    ARRAY(source.sites.points, (s).source.sites.point_count)                                       \
    ARRAY(source.sites.edges, (s).source.sites.edge_count)                                         \
    ARRAY(source.sites.mask.cells,                                                                 \
          (s).source.kind == SOURCE_MASK ? mask_cell_count(&(s).source.sites.mask) : 0)            \
    ARRAY(source.sites.mask.label_cells,                                                           \
          (s).source.sites.mask.run_count > 0 ? mask_cell_count(&(s).source.sites.mask) : 0)       \
    ARRAY(source.sites.mask.runs, (s).source.sites.mask.run_count)                                 \
    TREE_ARRAYS(ARRAY, s, source.sites.tree)                                                       \
    ARRAY(source.sites.colouring.splines, (s).source.sites.colouring.spline_count)                 \
    ARRAY(source.sites.colouring.edges,                                                            \
          is_msdf(&(s).source) ? (s).source.sites.ring_edge_count : 0)                             \
    TREE_ARRAYS(ARRAY, s, source.sites.colouring.trees[EDGE_CYAN])                                 \
    TREE_ARRAYS(ARRAY, s, source.sites.colouring.trees[EDGE_MAGENTA])                              \
    TREE_ARRAYS(ARRAY, s, source.sites.colouring.trees[EDGE_YELLOW])                               \
    TREE_ARRAYS(ARRAY, s, source.sites.colouring.trees[EDGE_WHITE])
/* NOLINTBEGIN(bugprone-macro-parentheses): `tree` is a member's name. */
#define TREE_ARRAYS(ARRAY, s, tree)                                                                \
    ARRAY(tree.boxes, (s).tree.site_count > 0 ? 2U << (s).tree.depth : 0)                          \
    ARRAY(tree.order, (s).tree.site_count)
/* NOLINTEND(bugprone-macro-parentheses) */
#define SOURCE_ARRAYS(ARRAY, s)                                                                    \
    EARTH_GRID_ARRAYS(ARRAY, s)                                                                    \
    ARRAY(source.columns, (size_t)count_points(&(s).source) * (s).source.column_count)             \
    ARRAY(source.bins.starts, (s).source.bins.count > 0 ? (s).source.bins.count + 1 : 0)           \
    ARRAY(source.bins.entries, (s).source.bins.entry_count)

/* Whether each sample has one nearest place, which is found before the tape runs. */
HOST_DEVICE bool has_nearest_search(const struct source *source)
{
    return source->kind != SOURCE_CENTRE && source->combine == COMBINE_NEAREST && !is_msdf(source);
}

/* A column of the point `index`. That is NaN where there are no points, and may be anything after a
 * GPU's search was cancelled. */
HOST_DEVICE double point_column(const struct source *source, double index, double column)
{
    return index >= 0 && index < count_points(source)
               ? source->columns[(size_t)index * source->column_count + (size_t)column]
               : NAN;
}

/* `offset`, which is within one and a half periods of 0, to the nearest copy. */
HOST_DEVICE double wrap_offset(double offset, double period)
{
    /* Without nested choices, which keep some loops from being vectorised. */
    const double over = offset >= period / 2 ? period : 0,
                 under = offset < -period / 2 ? -period : 0;
    return offset - (over + under);
}

/* From the nearest copy of `point` to `place`. */
HOST_DEVICE struct point point_offset(const struct source *source, struct point point,
                                      struct point place)
{
    const struct point offset = {wrap_offset(place.x - point.x, source->period.x),
                                 wrap_offset(place.y - point.y, source->period.y)};
    return offset;
}

/* From the nearest place on `edge` to `place`. It is exact beside an edge that follows an axis. */
HOST_DEVICE struct point edge_offset(const struct source *source, const struct edge *edge,
                                     struct point place)
{
    const struct point u = edge->direction, scale = source->sites.scale;
    const struct point from = {place.x - edge->from.x, place.y - edge->from.y};
    const struct point to = {place.x - edge->to.x, place.y - edge->to.y};
    const bool before = from.x * (u.x * scale.x) + from.y * (u.y * scale.y) <= 0;
    const bool after = to.x * (u.x * scale.x) + to.y * (u.y * scale.y) >= 0;
    const double across = from.x * (u.y * scale.x) - from.y * (u.x * scale.y);
    /* Adding 0 turns -0 into 0, which theta would otherwise tell apart. */
    const double x = across * (u.y * source->sites.inverse_scale.x) + 0.0;
    const double y = across * (-u.x * source->sites.inverse_scale.y) + 0.0;
    const struct point offset = {before  ? from.x
                                 : after ? to.x
                                         : x,
                                 before  ? from.y
                                 : after ? to.y
                                         : y};
    return offset;
}

#endif
