/* A source on the Earth, ready for either back end: an index that knows no canvas, and the grid of
 * one job's samples. */
#ifndef RADIAL_EARTH_EARTH_H
#define RADIAL_EARTH_EARTH_H

#include "radial/earth/ellipsoid.h"

struct earth_point {
    struct xyz place;
    uint32_t index; /* in the order sent */
};

/* A short piece of an edge, as the parabola through its ends and its middle. */
struct earth_arc {
    struct xyz from, chord;
    struct xyz bulge;       /* from the chord to the parabola, halfway along and at right angles */
    double inverse_length2; /* of the chord; 0 where the arc is a point */
};

/* An oriented bounding box. One axis points up, so the box is thin where the ground is flat, and
 * another follows its sites. Boxes along the coordinate axes would rule out little for a far
 * sample, and nothing for one on the other side of the Earth. */
struct oriented_box {
    struct xyz axes[3];
    double middles[3], halves[3]; /* along each axis */
    bool repeats_sibling; /* its sites are copies of those of the box before it, and lose ties */
};

/* A bounding volume hierarchy, as a complete binary tree. The root is node 1, and node n has the
 * children 2n and 2n + 1. The sites are in the order of the leaves, which divide them evenly. */
struct earth_tree {
    uint32_t depth;                  /* of the leaves; 0 where the root is one */
    uint32_t point_count, arc_count; /* at least one of them is 0 */
    const struct oriented_box *boxes;
    const struct earth_point *points;
    const struct earth_arc *arcs;
};

/* The edges that bound the inside by the even-odd rule, in degrees, and cut at 180. Each band of
 * latitude lists those that enter it. */
struct earth_rings {
    uint32_t edge_count, band_count, entry_count;
    const struct segment *edges;
    const double *souths;   /* each band's southern limit; the first has none */
    const uint32_t *starts; /* `band_count + 1` places in `entries` */
    const uint32_t *entries;
};

/* It knows no canvas, so it serves every tile, view and size. */
struct earth_index {
    struct earth_tree tree;
    struct earth_rings rings;
};

/* In both projections a sample's longitude depends only on its column, and its latitude only on its
 * row. These are tables of them, for every sample of the window. */
struct earth_grid {
    double west, pixel_degrees;       /* the longitude of the canvas's left edge, and its step */
    uint32_t first_column, first_row; /* of the window, in pixels */
    uint32_t samples;                 /* per side of a pixel */
    uint32_t meridian_count, parallel_count; /* both 0 on the plane */
    const struct meridian *meridians;
    const struct parallel *parallels;
};

HOST_DEVICE uint32_t earth_site_count(const struct earth_tree *tree)
{
    return tree->point_count + tree->arc_count;
}

/* As SCENE_ARRAYS: those of the index, which may be kept, and those of one job. */
#define EARTH_INDEX_ARRAYS(ARRAY, s)                                                               \
    ARRAY(source.sites.earth.tree.boxes, earth_site_count(&(s).source.sites.earth.tree) > 0        \
                                             ? 2U << (s).source.sites.earth.tree.depth             \
                                             : 0)                                                  \
    ARRAY(source.sites.earth.tree.points, (s).source.sites.earth.tree.point_count)                 \
    ARRAY(source.sites.earth.tree.arcs, (s).source.sites.earth.tree.arc_count)                     \
    ARRAY(source.sites.earth.rings.edges, (s).source.sites.earth.rings.edge_count)                 \
    ARRAY(source.sites.earth.rings.souths, (s).source.sites.earth.rings.band_count)                \
    ARRAY(source.sites.earth.rings.starts, (s).source.sites.earth.rings.band_count > 0             \
                                               ? (s).source.sites.earth.rings.band_count + 1       \
                                               : 0)                                                \
    ARRAY(source.sites.earth.rings.entries, (s).source.sites.earth.rings.entry_count)

#define EARTH_GRID_ARRAYS(ARRAY, s)                                                                \
    ARRAY(source.grid.meridians, (s).source.grid.meridian_count)                                   \
    ARRAY(source.grid.parallels, (s).source.grid.parallel_count)

/* The table's entry for the sample at `place` on the canvas, where the window starts at `first`. */
HOST_DEVICE int32_t grid_entry(const struct earth_grid *grid, uint32_t first, double place)
{
    return (int32_t)((place - first + 0.5) * grid->samples);
}

HOST_DEVICE const struct meridian *meridian_at(const struct earth_grid *grid, double column)
{
    return &grid->meridians[grid_entry(grid, grid->first_column, column)];
}

HOST_DEVICE const struct parallel *parallel_at(const struct earth_grid *grid, double row)
{
    return &grid->parallels[grid_entry(grid, grid->first_row, row)];
}

#endif
