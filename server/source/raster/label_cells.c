#include "source/raster/label_cells.h"

static const struct label_run COLUMN_SEPARATOR = {0, NO_RUN_BELOW, NO_RUN_ABOVE, NO_RUN_ABOVE,
                                                  NO_RUN_BELOW};

/* Goes down the image, with the frame's columns at 0 and `width + 1`. */
struct label_sweep {
    uint32_t width, height;
    struct mask_cell *cells; /* the current row of them */
    struct label_cell *label_cells;
    struct label_run *runs;
    struct sweep_column {
        uint32_t label, last_run;
    } * columns;
};

/* Gives each column a stretch of the runs, after a separator. Returns how many that makes in all.
 */
static size_t share_out_runs(const struct labels_data *data, struct sweep_column *columns)
{
    memset(columns, 0, (data->width + 2) * sizeof *columns);
    for (uint32_t i = 0; i < data->change_count; i++)
        columns[data->changes[i].x + 1].last_run += data->changes[i].label != 0;
    size_t total = 0;
    for (uint32_t x = 1; x <= data->width; x++) {
        const uint32_t count = columns[x].last_run;
        columns[x].last_run = (uint32_t)total;
        total += 1 + count;
    }
    return total + 1;
}

static inline uint32_t last_bit_spread(uint32_t bits)
{
    return -(bits >> (MASK_CELL_ROWS - 1));
}

/* A new row of cells starts as the last row of pixels went on. */
static void start_cells(struct label_sweep *sweep, bool is_first)
{
    const size_t across = sweep->width + 2;
    for (size_t x = 0; x < across; x++) {
        const struct label_cell above =
            is_first ? (struct label_cell){0} : (sweep->label_cells - across)[x];
        sweep->cells[x].inside = is_first ? 0 : last_bit_spread((sweep->cells - across)[x].inside);
        sweep->label_cells[x] =
            (struct label_cell){last_bit_spread(above.objects), last_bit_spread(above.sides), 0,
                                sweep->columns[x].last_run};
    }
}

static inline uint32_t with_bits(uint32_t word, uint32_t bits, bool set)
{
    return (word & ~bits) | (-(uint32_t)set & bits);
}

/* Writes `bits`, which are those of the change's row and of the later rows in its cell. For now
 * `sides` says where a pixel differs from the one on its left. */
static inline void apply_change(struct label_sweep *sweep, struct label_change change,
                                uint32_t bits)
{
    const size_t x = change.x + 1U;
    struct sweep_column *const column = &sweep->columns[x];
    struct label_cell *const cell = &sweep->label_cells[x];
    struct label_run *const last = &sweep->runs[column->last_run];
    /* Without branches, which noise would defeat. */
    const uint32_t is_object = change.label != 0;
    struct label_run unused, *const targets[2] = {&unused, last + 1};
    const uint16_t ends[2] = {last->end, change.y}, end = ends[column->label != 0];
    const uint16_t other_ends[2] = {last->other_end, end};
    last->end = end;
    *targets[is_object] = (struct label_run){change.label, change.y, (uint16_t)sweep->height,
                                             other_ends[last->label != change.label]};
    column->last_run += is_object;
    cell->run_tops |= is_object << (change.y + 1U) % MASK_CELL_ROWS;
    column->label = change.label;
    sweep->cells[x].inside ^= bits;
    cell[0].objects = with_bits(cell[0].objects, bits, change.label != 0);
    cell[0].sides = with_bits(cell[0].sides, bits, change.label != column[-1].label);
    cell[1].sides = with_bits(cell[1].sides, bits, change.label != column[1].label);
}

/* Below a closed border, every column changes to the background. */
static void close_bottom(struct label_sweep *sweep)
{
    const uint32_t bits = UINT32_MAX << (sweep->height + 1) % MASK_CELL_ROWS;
    for (uint32_t x = 0; x < sweep->width; x++)
        if (sweep->columns[x + 1].label != 0)
            apply_change(sweep, (struct label_change){(uint16_t)x, (uint16_t)sweep->height, 0},
                         bits);
}

/* Turns the differences along a row of cells into their parity, and copies the edges of an open
 * border to the frame. */
static void finish_cells(struct mask_cell *cells, struct label_cell *label_cells, size_t width,
                         bool closed)
{
    for (size_t x = 1; x <= width + 1; x++)
        label_cells[x].sides ^= label_cells[x - 1].sides;
    if (closed)
        return;
    cells[0] = cells[1], cells[width + 1] = cells[width];
    label_cells[0] = label_cells[1], label_cells[width + 1] = label_cells[width];
}

static bool sweep_changes(struct label_sweep sweep, const struct labels_data *data, bool closed,
                          const struct cancel_token *cancel, struct error *error)
{
    for (uint32_t x = 1; x <= data->width; x++)
        sweep.runs[sweep.columns[x].last_run] = COLUMN_SEPARATOR;
    for (uint32_t top = 0, next = 0; top < data->height + 2; top += MASK_CELL_ROWS) {
        if (!cancel_check(cancel, error))
            return false;
        start_cells(&sweep, top == 0);
        for (; next < data->change_count && data->changes[next].y + 1U < top + MASK_CELL_ROWS;
             next++) {
            const struct label_change change = data->changes[next];
            apply_change(&sweep, change,
                         UINT32_MAX << (change.y == 0 && !closed ? 0 : change.y + 1 - top));
        }
        if (closed && data->height + 1 < top + MASK_CELL_ROWS)
            close_bottom(&sweep);
        sweep.cells += data->width + 2, sweep.label_cells += data->width + 2;
    }
    return true;
}

bool labels_place(const struct labels_data *data, struct mask_outline_options options,
                  const struct placement *placement, const struct resources *resources,
                  struct mask *mask, struct error *error)
{
    struct arena *const arena = resources->arena;
    const bool closed = options.closed || placement->margin > 0;
    const size_t across = data->width + 2,
                 count = across * DIVIDE_UP(data->height + 2, MASK_CELL_ROWS);
    struct label_sweep sweep = {data->width, data->height};
    sweep.columns = arena_alloc(arena, across, sizeof *sweep.columns, error);
    if (sweep.columns == NULL)
        return false;
    const size_t run_count = share_out_runs(data, sweep.columns);
    sweep.runs = arena_alloc(arena, run_count, sizeof *sweep.runs, error);
    sweep.cells = sweep.runs ? arena_alloc(arena, count, sizeof *sweep.cells, error) : NULL;
    sweep.label_cells =
        sweep.cells ? arena_alloc(arena, count, sizeof *sweep.label_cells, error) : NULL;
    if (sweep.label_cells == NULL || !sweep_changes(sweep, data, closed, resources->cancel, error))
        return false;
    arena_free(arena, sweep.columns);

    struct label_run *const runs = sweep.runs;
    runs[run_count - 1] = COLUMN_SEPARATOR;
    for (size_t i = run_count - 1; i-- > 0;)
        if (runs[i].label != 0)
            runs[i].other_top =
                runs[i + 1].label != runs[i].label ? runs[i + 1].top : runs[i + 1].other_top;
    for (size_t start = 0; start < count; start += across)
        finish_cells(sweep.cells + start, sweep.label_cells + start, data->width, closed);
    mask_measure_runs(sweep.cells, across, count / across, resources->threads);
    *mask = mask_on_canvas(data->width, data->height, options, placement);
    mask->cells = sweep.cells;
    mask->label_cells = sweep.label_cells;
    mask->runs = runs;
    mask->run_count = (uint32_t)run_count;
    mask->object_count = data->object_count;
    return true;
}
