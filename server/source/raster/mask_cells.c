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

/* Cells that the pool's threads work on, a part each. */
struct cell_work {
    struct mask_cell *cells;
    size_t across, down, parts;
    const struct mask_data *data;
};

static struct cell_work cell_work_of(struct mask_cell *cells, size_t across, size_t down)
{
    enum { PART_CELLS = 1 << 16 };
    return (struct cell_work){cells, across, down, DIVIDE_UP(across * down, PART_CELLS)};
}

static bool measure_columns(void *context, uint32_t part, void *scratch)
{
    (void)scratch;
    const struct cell_work *const work = context;
    const size_t across = work->across, first = across * part / work->parts,
                 count = across * (part + 1) / work->parts - first;
    struct mask_cell *const cells = work->cells + first, *const last =
                                                             cells + (work->down - 1) * across;
    for (size_t x = 0; x < count; x++)
        cells[x].above = last[x].below = MASK_NO_CHANGE;
    for (struct mask_cell *row = cells; row < last; row += across)
        measure_above(row + across, row, count);
    for (struct mask_cell *row = last; row > cells; row -= across)
        measure_below(row - across, row, count);
    return true;
}

void mask_measure_runs(struct mask_cell *cells, size_t across, size_t down,
                       struct thread_pool *threads)
{
    struct cell_work work = cell_work_of(cells, across, down);
    thread_pool_run(threads, measure_columns, &work, (uint32_t)work.parts, NULL);
}

static bool copy_rows(void *context, uint32_t part, void *scratch)
{
    (void)scratch;
    const struct cell_work *const work = context;
    const size_t width = work->data->width;
    for (size_t y = work->down * part / work->parts; y < work->down * (part + 1) / work->parts;
         y++) {
        struct mask_cell *const row =
            memset(work->cells + y * work->across, 0, work->across * sizeof *row);
        const uint32_t *const words = work->data->inside + y * width;
        FOR_EACH (x, width)
            row[1 + x].inside = words[x];
    }
    return true;
}

struct mask mask_on_canvas(uint32_t width, uint32_t height, struct mask_outline_options options,
                           const struct placement *placement)
{
    const uint32_t margin = placement->margin;
    return (struct mask){NULL,
                         width,
                         height,
                         placement->width - 2 * margin,
                         placement->height - 2 * margin,
                         margin,
                         options.to_centres};
}

bool mask_place(const struct mask_data *data, struct mask_outline_options options,
                const struct placement *placement, const struct resources *resources,
                struct mask *mask, struct error *error)
{
    const uint32_t width = data->width;
    *mask = mask_on_canvas(width, data->height, options, placement);
    const size_t across = mask_cells_across(mask), down = mask_cell_count(mask) / across;
    struct mask_cell *const cells =
        arena_alloc(resources->arena, across * down, sizeof *cells, error);
    if (cells == NULL)
        return false;
    struct cell_work work = cell_work_of(cells, across, down);
    work.data = data;
    thread_pool_run(resources->threads, copy_rows, &work, (uint32_t)work.parts, NULL);
    if (!options.closed && mask->margin == 0)
        copy_edges_to_frame(mask, cells);
    for (size_t y = 0; y < down && mask_leaf_count(mask) > 0; y++)
        build_node(cells + y * across, width, 0, mask_leaf_count(mask));
    mask_measure_runs(cells, across, down, resources->threads);
    mask->cells = cells;
    return true;
}
