#include "source/raster/mask_cells.h"

#include "base/simd.h"

enum { LAST_BIT = MASK_CELL_ROWS - 1 };

static inline uint32_t spread_bit(uint32_t bits, uint32_t bit)
{
    return -(bits >> bit & 1);
}

static void copy_edges_to_frame(const struct mask *mask, struct mask_cell *cells)
{
    const size_t across = mask_cells_across(mask);
    const uint32_t width = mask->width, height = mask->height;
    const uint32_t frame_bit = (height + 1) % MASK_CELL_ROWS;
    const struct mask_cell *const last = cells + height / MASK_CELL_ROWS * across;
    struct mask_cell *const bottom = cells + (height + 1) / MASK_CELL_ROWS * across;
    for (uint32_t x = 1; x <= width; x++) {
        cells[x].inside |= cells[x].inside >> 1 & 1;
        bottom[x].inside |= spread_bit(last[x].inside, height % MASK_CELL_ROWS) << frame_bit;
    }
    for (struct mask_cell *row = cells; row <= bottom; row += across) {
        row[0].inside = row[1].inside;
        row[width + 1].inside = row[width].inside;
    }
}

struct node_bits {
    uint32_t any, all;
};

/* Builds the subtree over the leaves from `first` to `end`, in one row of cells. Returns the OR and
 * the AND of the columns beside their lines. */
static struct node_bits build_node(struct mask_cell *row, uint32_t width, uint32_t first,
                                   uint32_t end)
{
    if (end - first == 1) {
        struct node_bits leaf = {0, ~0U};
        for (uint32_t x = first * MASK_LEAF_LINES; x <= MIN(end * MASK_LEAF_LINES, width + 1); x++)
            leaf = (struct node_bits){leaf.any | row[x].inside, leaf.all & row[x].inside};
        return leaf;
    }
    const uint32_t split = (first + end) / 2;
    const struct node_bits left = build_node(row, width, first, split);
    const struct node_bits right = build_node(row, width, split, end);
    struct mask_cell *const node = &row[width + 2 + 2 * split];
    node[0].inside = left.any | right.any;
    node[1].inside = left.all & right.all;
    return (struct node_bits){node[0].inside, node[1].inside};
}

VECTORISED static void measure_above(struct mask_cell *cells, const struct mask_cell *upper,
                                     size_t count)
{
    FOR_EACH (x, count) {
        const uint32_t unlike = upper[x].inside ^ spread_bit(cells[x].inside, 0);
        const int32_t rows = unlike >> LAST_BIT != 0 ? 0 : LAST_BIT - highest_bit(unlike);
        const int32_t further = MIN(upper[x].above + MASK_CELL_ROWS, MASK_NO_CHANGE);
        cells[x].above = (uint16_t)(unlike != 0 ? rows : further);
    }
}

VECTORISED static void measure_below(struct mask_cell *cells, const struct mask_cell *lower,
                                     size_t count)
{
    FOR_EACH (x, count) {
        const uint32_t unlike = lower[x].inside ^ spread_bit(cells[x].inside, LAST_BIT);
        const int32_t further = MIN(lower[x].below + MASK_CELL_ROWS, MASK_NO_CHANGE);
        cells[x].below = (uint16_t)(unlike != 0 ? lowest_bit(unlike) : further);
    }
}

/* Fills in the lengths of the vertical runs that leave each cell at the top and at the bottom. */
static void measure_runs(struct mask_cell *cells, size_t across, size_t down)
{
    struct mask_cell *const last = cells + (down - 1) * across;
    for (size_t x = 0; x < across; x++)
        cells[x].above = last[x].below = MASK_NO_CHANGE;
    for (struct mask_cell *row = cells; row < last; row += across)
        measure_above(row + across, row, across);
    for (struct mask_cell *row = last; row > cells; row -= across)
        measure_below(row - across, row, across);
}

bool mask_place(const struct mask_data *data, struct mask_outline_options options,
                const struct placement *placement, struct arena *arena, struct mask *mask,
                struct error *error)
{
    const uint32_t width = data->width, margin = placement->margin;
    *mask = (struct mask){NULL,
                          width,
                          data->height,
                          placement->width - 2 * margin,
                          placement->height - 2 * margin,
                          margin,
                          options.to_centres};
    const size_t across = mask_cells_across(mask), down = mask_cell_count(mask) / across;
    struct mask_cell *const cells = arena_alloc(arena, across * down, sizeof *cells, error);
    if (cells == NULL)
        return false;
    for (size_t y = 0; y < down; y++) {
        struct mask_cell *const row = memset(cells + y * across, 0, across * sizeof *row);
        FOR_EACH (x, width)
            row[1 + x].inside = data->inside[y * width + x];
    }
    if (!options.closed && margin == 0)
        copy_edges_to_frame(mask, cells);
    for (size_t y = 0; y < down && mask_leaf_count(mask) > 0; y++)
        build_node(cells + y * across, width, 0, mask_leaf_count(mask));
    measure_runs(cells, across, down);
    mask->cells = cells;
    return true;
}
