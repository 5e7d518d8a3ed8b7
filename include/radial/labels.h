/* The nearest object of a label image, and the nearest other one. The distance to the nearest
 * change of label is a mask's: see mask.h.
 *
 * Each column offers its two nearest objects, which is enough to leave out any one label. With a
 * label left out or not, the nearest column never moves left as a sample moves right (the distances
 * form a Monge array). So a sample searches only between the answers of a sample on each side of
 * it, and a row is solved by halving, in O(n log n) whatever the number of objects.
 *
 * Distances are compared without rounding. A tie goes to the lowest label, and then to the leftmost
 * column, so the result does not depend on the order of the search. */
#ifndef RADIAL_LABELS_H
#define RADIAL_LABELS_H

#include "radial/sample.h"

struct label_column {
    double dy, other_dy; /* to its nearest object, and to the nearest with another label */
    uint32_t label;      /* of the nearest */
};

/* The same for many, by column. */
struct label_columns {
    double dy[MASK_MAX_SIDE + 1], other_dy[MASK_MAX_SIDE + 1];
    uint32_t label[MASK_MAX_SIDE + 1];
};

/* One row of samples. */
struct label_row {
    struct mask_grid grid;
    struct mask_row row;
    const struct label_cell *cells;
    const struct label_run *runs;
    bool finds_second;
    /* Columns that have been worked out ahead, from `first_known` on. */
    const struct label_columns *known;
    uint32_t first_known, known_count;
};

/* What a sample has found. */
struct label_answer {
    uint32_t label; /* 0 if there are no objects */
    uint16_t column, second_column;
};

HOST_DEVICE uint32_t greatest_common_divisor(uint32_t a, uint32_t b)
{
    while (b != 0) {
        const uint32_t rest = a % b;
        a = b, b = rest;
    }
    return a;
}

/* As mask_grid_of(), but with the sizes in their lowest terms. Both axes then have the same unit
 * unless the image is stretched, so that objects which are equally near do tie. */
HOST_DEVICE struct mask_grid label_grid_of(const struct scene *scene, uint32_t left, uint32_t top)
{
    struct mask mask = scene->source.sites.mask;
    const uint32_t width = mask.width, height = mask.height;
    const uint32_t across = greatest_common_divisor(width, mask.drawn_width);
    const uint32_t down = greatest_common_divisor(height, mask.drawn_height);
    mask.width /= across, mask.drawn_width /= across;
    mask.height /= down, mask.drawn_height /= down;
    struct mask_grid grid =
        mask_grid_of(&mask, left, top, scene->samples, scene->x.pitch, scene->y.pitch);
    grid.cells_across = mask_cells_across(&scene->source.sites.mask);
    grid.x.last_line = width, grid.y.last_line = height;
    return grid;
}

HOST_DEVICE struct label_row label_row_of(const struct scene *scene, const struct mask_grid *grid,
                                          int32_t sample)
{
    const struct mask *const mask = &scene->source.sites.mask;
    const struct mask_row cells = mask_row_of(grid, sample);
    const struct label_row row = {*grid,
                                  cells,
                                  mask->label_cells + (cells.cells - grid->cells),
                                  mask->runs,
                                  (scene->reads & READS_SECOND) != 0 && mask->object_count > 1,
                                  NULL,
                                  0,
                                  0};
    return row;
}

HOST_DEVICE uint32_t count_bits(uint32_t bits)
{
#ifdef __CUDA_ARCH__
    return (uint32_t)__popc(bits);
#else
    return (uint32_t)__builtin_popcount(bits);
#endif
}

HOST_DEVICE double label_gap_above(const struct label_row *row, int32_t end)
{
    const double gap = row->row.place - end * row->grid.y.mask_pixel + row->grid.y.overshoot;
    return end == NO_RUN_ABOVE ? INFINITY : MAX(gap, 0.0);
}

HOST_DEVICE double label_gap_below(const struct label_row *row, int32_t top)
{
    const double gap = top * row->grid.y.mask_pixel - row->row.place + row->grid.y.overshoot;
    return top == NO_RUN_BELOW ? INFINITY : gap;
}

/* The column's last run that starts at or above the row. */
HOST_DEVICE const struct label_run *label_run_of(const struct label_row *row, uint32_t column)
{
    const struct label_cell *const cell = &row->cells[column + 1];
    /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): only a label image is searched. */
    return &row->runs[cell->run_above +
                      count_bits(cell->run_tops << (MASK_CELL_ROWS - 1 - row->row.bit))];
}

/* What a column has on one side of the row: the nearest run's label, its nearer end, and the nearer
 * end of the next run of another label. */
struct label_side {
    uint32_t label;
    int32_t line, other_line;
};

HOST_DEVICE struct label_column label_column_of(const struct label_row *row,
                                                struct label_side upper, struct label_side lower)
{
    const double up = label_gap_above(row, upper.line), down = label_gap_below(row, lower.line);
    const double beyond_up = label_gap_above(row, upper.other_line);
    const double beyond_down = label_gap_below(row, lower.other_line);
    const double beyond = MIN(beyond_up, beyond_down);
    const double farther = upper.label != lower.label ? MAX(up, down) : INFINITY;
    const bool upper_wins = (up < down) | ((up == down) & (upper.label < lower.label));
    const struct label_column found = {MIN(up, down), MIN(farther, beyond),
                                       upper_wins ? upper.label : lower.label};
    return found;
}

HOST_DEVICE struct label_column label_column_at(const struct label_row *row, uint32_t column)
{
    if (column - row->first_known >= row->known_count) {
        const struct label_run *const run = label_run_of(row, column);
        const struct label_side upper = {run[0].label, run[0].end, run[0].other_end},
                                lower = {run[1].label, run[1].top, run[1].other_top};
        return label_column_of(row, upper, lower);
    }
    const struct label_column known = {row->known->dy[column], row->known->other_dy[column],
                                       row->known->label[column]};
    return known;
}

HOST_DEVICE double label_dx(const struct mask_axis *x, int32_t column, double place)
{
    const double gap =
        fabs(place - (column + 0.5) * x->mask_pixel) - (x->mask_pixel / 2 - x->overshoot);
    return MAX(gap, 0.0);
}

struct label_candidate {
    double dx, dy2;
    uint64_t rank; /* the label above the column; it breaks ties */
};

HOST_DEVICE bool label_is_better(struct label_candidate a, struct label_candidate b)
{
    return a.rank < b.rank ? a.dy2 < INFINITY && !mask_is_nearer(b.dx, b.dy2, a.dx, a.dy2)
                           : mask_is_nearer(a.dx, a.dy2, b.dx, b.dy2);
}

/* The best candidate so far, and a squared distance that no better one can pass. */
struct label_search {
    struct label_candidate best;
    double bound;
};

/* `excluded` is the label to leave out, or 0. Returns false if the column is too far to the side.
 */
HOST_DEVICE bool label_try_column(const struct label_row *row, double place, uint32_t excluded,
                                  int32_t column, struct label_search *search)
{
    const double dx = label_dx(&row->grid.x, column, place);
    if (dx * dx > search->bound)
        return false;
    const struct label_column found = label_column_at(row, (uint32_t)column);
    const struct label_candidate candidate = {
        dx, mask_dy_squared(&row->grid, found.label == excluded ? found.other_dy : found.dy),
        (uint64_t)(excluded == 0 ? found.label : 0) << 32 | (uint32_t)column};
    const double distance2 = dx * dx + candidate.dy2;
    if (distance2 * (1 + 1e-11) < search->bound ||
        (distance2 <= search->bound && label_is_better(candidate, search->best))) {
        search->best = candidate;
        search->bound = distance2 * (1 + 1e-12);
    }
    return true;
}

/* Threads that search for one sample together: a whole warp, or one thread. */
struct label_team {
    int32_t member, size;
};

/* Tries the columns from `first` to `last`, outwards from the sample, and gives the best's rank. */
HOST_DEVICE uint64_t label_search_columns(const struct label_row *row, double place,
                                          uint32_t excluded, int32_t first, int32_t last,
                                          struct label_team team)
{
    struct label_search search = {{0, INFINITY, UINT64_MAX}, INFINITY};
    const int32_t own = mask_index_at(&row->grid.x, place) - 1, start = MAX(first, MIN(own, last));
    int32_t left = start - team.member, right = start + 1 + team.member;
    while (left >= first || right <= last) {
        if (left >= first)
            left = label_try_column(row, place, excluded, left, &search) ? left - team.size : -1;
        if (right <= last)
            right = label_try_column(row, place, excluded, right, &search) ? right + team.size
                                                                           : INT32_MAX;
    }
#ifdef __CUDA_ARCH__
    for (int32_t step = team.size / 2; step > 0; step /= 2) {
        const struct label_candidate other = {__shfl_xor_sync(~0U, search.best.dx, step),
                                              __shfl_xor_sync(~0U, search.best.dy2, step),
                                              __shfl_xor_sync(~0U, search.best.rank, step)};
        search.best = label_is_better(other, search.best) ? other : search.best;
    }
#endif
    return search.best.rank;
}

/* Stands for a sample to the left of all others, or to the right. */
HOST_DEVICE struct label_answer label_row_end(const struct label_row *row, bool right)
{
    const uint16_t column = (uint16_t)(right ? row->grid.x.last_line - 1 : 0);
    const struct label_answer end = {0, column, column};
    return end;
}

/* The nearest column to an answered sample, among the objects other than `excluded`. */
HOST_DEVICE int32_t label_column_without(struct label_answer answer, uint32_t excluded)
{
    return answer.label == excluded && excluded != 0 ? answer.second_column : answer.column;
}

/* For a sample that lies between two whose answers are known. The image must have an object. */
HOST_DEVICE struct label_answer label_answer_between(const struct label_row *row, double place,
                                                     struct label_answer left,
                                                     struct label_answer right,
                                                     struct label_team team)
{
    const uint64_t rank = label_search_columns(row, place, 0, left.column, right.column, team);
    /* NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): the rank has 64 bits. */
    struct label_answer answer = {(uint32_t)(rank >> 32), (uint16_t)rank, 0};
    if (row->finds_second)
        answer.second_column = (uint16_t)label_search_columns(
            row, place, answer.label, label_column_without(left, answer.label),
            label_column_without(right, answer.label), team);
    return answer;
}

/* The unit of the grid's x axis, in the units of the pitch. */
HOST_DEVICE double label_unit(const struct scene *scene, const struct label_row *row)
{
    return scene->x.pitch / row->grid.x.canvas_pixel;
}

/* As the `second2` of a sample. */
HOST_DEVICE double label_second2(const struct scene *scene, const struct label_row *row,
                                 double place, struct label_answer answer)
{
    if (!row->finds_second)
        return INFINITY;
    const struct label_column found = label_column_at(row, answer.second_column);
    const double dx = label_dx(&row->grid.x, answer.second_column, place);
    const double dy2 = mask_dy_squared(&row->grid,
                                       found.label == answer.label ? found.other_dy : found.dy),
                 unit = label_unit(scene, row);
    return (dx * dx + dy2) * unit * unit;
}

/* Whether the scene needs this search. */
HOST_DEVICE bool searches_labels(const struct scene *scene)
{
    return scene->source.sites.mask.run_count > 0 &&
           (scene->reads & (READS_LABEL | READS_SECOND)) != 0;
}

#endif
