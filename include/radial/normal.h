/* The outward normal of an outline, for a sample that lies on it. Anywhere else the sample's offset
 * from the outline gives the normal, and none of this runs. */
#ifndef RADIAL_NORMAL_H
#define RADIAL_NORMAL_H

#include "radial/nearest.h"

/* In pixels. Within this of an edge, rounding could put a sample on either side of it. */
#define ON_OUTLINE_DISTANCE 1e-7

/* Adds the normals of the edges through `place`, so that a corner gets their bisector. The inside
 * is on an edge's right. This walks the tree depth first. */
HOST_DEVICE struct point edges_normal(const struct source *source, struct point place)
{
    const struct box_tree *const tree = &source->sites.tree;
    const double reach = 2 * ON_OUTLINE_DISTANCE;
    struct point sum = {0, 0};
    for (uint32_t node = 1; node > 0;) {
        const struct bounds box = tree->boxes[node];
        const bool touches = place.x >= box.min.x - reach && place.x <= box.max.x + reach &&
                             place.y >= box.min.y - reach && place.y <= box.max.y + reach;
        if (touches && node >> tree->depth == 0) {
            node *= 2;
            continue;
        }
        for (uint32_t i = leaf_start(tree, node); touches && i < leaf_start(tree, node + 1); i++) {
            const struct edge *const edge = &source->sites.edges[tree->order[i]];
            const struct point offset = edge_offset(source, edge, place);
            if (offset.x * offset.x + offset.y * offset.y <= reach * reach)
                sum.x += edge->direction.y, sum.y -= edge->direction.x;
        }
        node = (node + 1) >> trailing_zeros(node + 1);
        node = node == 1 ? 0 : node;
    }
    return sum;
}

/* Looks which of the four quadrants round `place` are outside the mask. */
HOST_DEVICE struct point mask_normal(const struct mask *mask, struct point place)
{
    struct mask_grid grid = mask_grid_of(mask, 0, 0, 1, 1, 1);
    /* The place in the grid's units, of which one is far more than the sample is off the outline.
     */
    const double x = round(grid.x.first_sample + place.x * grid.x.sample_step);
    const double y = round(grid.y.first_sample + place.y * grid.y.sample_step);
    struct point sum = {0, 0};
    for (int quadrant = 0; quadrant < 4; quadrant++) {
        const double across = quadrant % 2 ? 1 : -1, down = quadrant / 2 ? 1 : -1;
        grid.y.first_sample = y + down;
        const struct mask_row row = mask_row_of(&grid, 0);
        if (mask_column_of(&grid, &row, mask_index_at(&grid.x, x + across)).sign > 0)
            sum.x += across, sum.y += down;
    }
    return sum;
}

/* The normal's x or y, for an `axis` of 0 or 1. It is 0 for a `column` that is NaN, and where the
 * normals cancel, as where two parts touch at a corner. */
HOST_DEVICE double outline_normal(const struct source *source, double column, double row, int axis)
{
    const struct point place = {column, row};
    const bool has_edges = source->sites.edge_count > 0 && source->sites.tree.site_count > 0;
    if (column != column || !(has_edges || source->sites.mask.width > 0))
        return 0;
    const struct point sum =
        has_edges ? edges_normal(source, place) : mask_normal(&source->sites.mask, place);
    const double length = sqrt(sum.x * sum.x + sum.y * sum.y);
    return length > 1e-9 ? (axis == 0 ? sum.x : sum.y) / length + 0.0 : 0;
}

#endif
