/* The exact Euclidean distance transform of a binary mask: its data, and its definition.
 *
 * The transform is separable, as Meijster's is. Run lengths give each column the vertical distance
 * to its nearest change between inside and outside, and a search along the row then finds the best
 * column. Ours measures to the pixels' borders, so the search is over "lines", the vertical grid
 * lines between two columns. A sample takes its nearest line only if that is nearer than the change
 * in its own column. Lines are compared without rounding, and a tie goes to the leftmost. So every
 * algorithm finds the same line, and that line never moves left as a sample moves right. */
#ifndef RADIAL_MASK_H
#define RADIAL_MASK_H

#include <math.h>
#include <string.h>

#include "radial/portable.h"

enum { MASK_MAX_SIDE = 65535, MASK_CELL_ROWS = 32, MASK_NO_CHANGE = UINT16_MAX };

/* MASK_CELL_ROWS pixels of one column. */
struct mask_cell {
    uint32_t inside; /* a bit for each row, the lowest for the top one */
    /* The lengths of the vertical runs that leave this cell at the top and at the bottom. */
    uint16_t above, below; /* MASK_NO_CHANGE for a run that never ends */
};

/* A label image is searched as a mask is, for the nearest change of label. Its `inside` bits then
 * flip at each change down a column, and each cell has one of these beside it. */
struct label_cell {
    uint32_t objects;   /* the pixels that are not background */
    uint32_t sides;     /* bits that flip at each change along a row */
    uint32_t run_tops;  /* the pixels at which a run starts */
    uint32_t run_above; /* the last run that starts above the cell, or the column's separator */
};

enum { NO_RUN_ABOVE = 0, NO_RUN_BELOW = UINT16_MAX };

/* The rows from `top` up to `end` of one column, which belong to one object. The runs are listed
 * column by column, from the top, and each column's lie between two separators with the label 0. */
struct label_run {
    uint32_t label;
    uint16_t top, end;
    uint16_t other_end, other_top; /* of the nearest runs above and below with another label */
};

/* The cells hold a frame of one pixel round the mask, which stands for everything beyond it:
 * outside for a closed border, and a copy of its neighbour for an open one. So line `i`, the left
 * or top edge of the mask's pixel `i`, lies between the cells' columns or rows `i` and `i + 1`. */
struct mask {
    const struct mask_cell *cells; /* row by row */
    uint32_t width, height;
    uint32_t drawn_width, drawn_height, margin; /* in pixels of the canvas */
    bool to_centres;                            /* edge=centers */

    /* Only a label image has a `run_count`. On the GPU, not even an empty array is NULL. */
    const struct label_cell *label_cells;
    const struct label_run *runs;
    uint32_t run_count, object_count;
};

/* A mask that is drawn taller than it is can have too many rows of samples to visit every column
 * for each. So it gets a segment tree over its lines, with MASK_LEAF_LINES to a leaf. An inner node
 * is stored as two more columns of cells: the OR and the AND of the columns that it covers. The
 * node whose right child starts at leaf `i` has the columns 2i and 2i + 1, after the frame. */
enum { MASK_LEAF_LINES = 4 };

HOST_DEVICE uint32_t mask_leaf_count(const struct mask *mask)
{
    return mask->drawn_height > mask->height && mask->run_count == 0
               ? DIVIDE_UP(mask->width + 1, MASK_LEAF_LINES)
               : 0;
}

HOST_DEVICE size_t mask_cells_across(const struct mask *mask)
{
    return mask->width + 2 + 2 * mask_leaf_count(mask);
}

HOST_DEVICE size_t mask_cell_count(const struct mask *mask)
{
    return mask_cells_across(mask) * DIVIDE_UP(mask->height + 2, MASK_CELL_ROWS);
}

/* Samples and lines along one axis, from line 0. The unit is so small that all of these are whole
 * numbers, and they stay below 2^47, so doubles hold them and their sums exactly. */
struct mask_axis {
    double first_sample, sample_step;
    double mask_pixel, canvas_pixel;
    double overshoot; /* from the outline to the place that is measured to */
    uint32_t last_line;
};

struct mask_grid {
    const struct mask_cell *cells;
    const struct label_cell *label_cells;
    size_t cells_across;
    uint32_t leaf_count;
    struct mask_axis x, y;
    double aspect; /* the length of y's unit over that of x's, by the pitch */
};

HOST_DEVICE struct mask_axis mask_axis_of(const struct mask *mask, uint32_t size, uint32_t drawn,
                                          uint32_t first, uint32_t samples)
{
    const double mask_pixel = 2.0 * samples * drawn, canvas_pixel = 2.0 * samples * size;
    const struct mask_axis axis = {((double)first - mask->margin) * canvas_pixel + size,
                                   2.0 * size,
                                   mask_pixel,
                                   canvas_pixel,
                                   mask->to_centres ? mask_pixel / 2 : 0,
                                   size};
    return axis;
}

/* The samples from the canvas's pixel `left`, `top` on, with `samples` to the side of a pixel. */
HOST_DEVICE struct mask_grid mask_grid_of(const struct mask *mask, uint32_t left, uint32_t top,
                                          uint32_t samples, double pitch_x, double pitch_y)
{
    /* Past these bounds one axis only breaks the other's ties, and squares could overflow. */
    const double aspect = pitch_y / pitch_x * ((double)mask->width / mask->height);
    const struct mask_grid grid = {
        mask->cells,
        mask->run_count > 0 ? mask->label_cells : NULL,
        mask_cells_across(mask),
        mask_leaf_count(mask),
        mask_axis_of(mask, mask->width, mask->drawn_width, left, samples),
        mask_axis_of(mask, mask->height, mask->drawn_height, top, samples),
        MAX(1e-60, MIN(aspect, 1e60))};
    return grid;
}

HOST_DEVICE double mask_sample_place(const struct mask_axis *axis, int32_t sample)
{
    return axis->first_sample + sample * axis->sample_step;
}

/* The cells' column or row that holds `place`. Half a unit outweighs the rounding. */
HOST_DEVICE int32_t mask_index_at(const struct mask_axis *axis, double place)
{
    const double index = (place + axis->mask_pixel + 0.5) * (1 / axis->mask_pixel);
    return (int32_t)MAX(0.0, MIN(index, axis->last_line + 1.0));
}

HOST_DEVICE double mask_line_place(const struct mask_axis *axis, int32_t line)
{
    return line * axis->mask_pixel;
}

/* The offset of `place` from a line or, with edge=centers, from the pixel centres beyond it. */
HOST_DEVICE double mask_offset(const struct mask_axis *axis, double line_place, double place)
{
    const double offset = place - line_place;
    return offset + copysign(axis->overshoot, offset);
}

/* What all the samples of a row share. */
struct mask_row {
    const struct mask_cell *cells;
    const struct label_cell *label_cells;
    double place;
    int32_t top_line; /* the top edge of the cells */
    uint32_t bit;
};

HOST_DEVICE struct mask_row mask_row_of(const struct mask_grid *grid, int32_t sample)
{
    const double place = mask_sample_place(&grid->y, sample);
    const int32_t index = mask_index_at(&grid->y, place), bit = index % MASK_CELL_ROWS;
    const size_t start = index / MASK_CELL_ROWS * grid->cells_across;
    const struct mask_row row = {grid->cells + start,
                                 grid->label_cells != NULL ? grid->label_cells + start : NULL,
                                 place, index - bit - 1, (uint32_t)bit};
    return row;
}

/* The index of the highest set bit, for `bits` below 2^31. It is read from a float's exponent,
 * since every processor has that conversion as a vector instruction, unlike a count of leading
 * zeros. */
HOST_DEVICE int32_t highest_bit(uint32_t bits)
{
    const float value = (float)(int32_t)(bits & ~(bits >> 1)); /* so that it cannot round up */
    int32_t encoded = 0;
    memcpy(&encoded, &value, sizeof encoded);
    return (encoded >> 23 & 0xff) - 127;
}

/* The index of the lowest set bit. Bit 31 works too: alone it is -2^31, whose exponent is 31. */
HOST_DEVICE int32_t lowest_bit(uint32_t bits)
{
    return highest_bit(bits & (0 - bits));
}

struct mask_column {
    double dy; /* from the nearest change to the row, the upper of two; infinite with none */
    /* Negative inside. Neighbouring columns have the same value only if the row does not change
     * between them. */
    double sign;
};

HOST_DEVICE struct mask_column mask_column_of(const struct mask_grid *grid,
                                              const struct mask_row *row, int32_t index)
{
    const struct mask_cell *const cell = &row->cells[index];
    const int32_t above = cell->above, below = cell->below;
    const int32_t inside = (int32_t)(cell->inside >> row->bit & 1);
    const uint32_t unlike = cell->inside ^ (uint32_t)-inside;
    const uint32_t upper = unlike & ((1U << row->bit) - 1), lower = unlike ^ upper;
    const int32_t top = upper != 0 ? highest_bit(upper) + 1 : -above;
    const int32_t end = lower != 0 ? lowest_bit(lower) : MASK_CELL_ROWS + below;

    const double from_top = row->place - row->top_line * grid->y.mask_pixel;
    const double up = top == -MASK_NO_CHANGE ? INFINITY : from_top - top * grid->y.mask_pixel;
    const double down =
        end == MASK_CELL_ROWS + MASK_NO_CHANGE ? INFINITY : end * grid->y.mask_pixel - from_top;
    int32_t sign = 1 - 2 * inside;
    if (row->label_cells != NULL) {
        const struct label_cell *const labels = &row->label_cells[index];
        sign = (1 - 2 * (int32_t)(labels->objects >> row->bit & 1)) *
               (1 + (int32_t)(labels->sides >> row->bit & 1));
    }
    const struct mask_column column = {
        up <= down ? up + grid->y.overshoot : -down - grid->y.overshoot, (double)sign};
    return column;
}

/* The row's offset from the nearest point of the outline on the line between two columns. It is
 * infinite if both change equally far away: the outline then has no corner there to be nearest. */
HOST_DEVICE double mask_line_dy(struct mask_column left, struct mask_column right)
{
    const double nearer = fabs(left.dy) < fabs(right.dy) ? left.dy : right.dy;
    const double corner = fabs(left.dy) == fabs(right.dy) ? INFINITY : nearer;
    return left.sign != right.sign ? 0 : corner;
}

/* The square of `dy`, in x's unit. This is the only rounding that affects which line is chosen. */
HOST_DEVICE double mask_dy_squared(const struct mask_grid *grid, double dy)
{
    const double length = dy * grid->aspect;
    return length * length;
}

/* Whether dx^2 + dy2 < other_dx^2 + other_dy2, decided exactly. False if `dy2` is infinite. */
HOST_DEVICE bool mask_is_nearer(double dx, double dy2, double other_dx, double other_dy2)
{
    const double loss = dy2 - other_dy2;
    const double gain = (other_dx - dx) * (other_dx + dx);
    if (loss != gain)
        return loss < gain;
    /* Rounding keeps the order of unequal results. Equal ones differ by their rounding errors,
     * which Knuth's TwoSum and a fused multiply-add give exactly. */
    const double part = loss - dy2;
    const double loss_error = (dy2 - (loss - part)) - (other_dy2 + part);
    return loss_error < fma(other_dx - dx, other_dx + dx, -gain);
}

struct mask_nearest {
    double dx, dy; /* to the sample, in pixels of the canvas; infinity and 0 with no outline */
    double sign;   /* -1 inside, and 1 outside or on the outline */
};

/* Chooses between a sample's own column and its nearest line. */
HOST_DEVICE struct mask_nearest mask_nearest_of(const struct mask_grid *grid,
                                                struct mask_column own, double line_dx,
                                                double line_dy)
{
    const bool on_line =
        line_dx * line_dx < mask_dy_squared(grid, own.dy) - mask_dy_squared(grid, line_dy);
    const double dx = on_line ? line_dx : 0, dy = on_line ? line_dy : own.dy;
    const bool none = dy == INFINITY;
    const struct mask_nearest nearest = {(none ? INFINITY : dx) / grid->x.canvas_pixel,
                                         (none ? 0 : dy) / grid->y.canvas_pixel,
                                         fabs(dx) + fabs(dy) == 0 ? 1 : copysign(1.0, own.sign)};
    return nearest;
}

/* The plain version, which the back ends are judged by. It tries every line. */
HOST_DEVICE struct mask_nearest mask_nearest_at(const struct mask_grid *grid, int32_t sample_x,
                                                int32_t sample_y)
{
    const struct mask_row row = mask_row_of(grid, sample_y);
    const double place = mask_sample_place(&grid->x, sample_x);
    double best_dx = 0, best_dy = INFINITY;
    for (int32_t line = 0; line <= (int32_t)grid->x.last_line; line++) {
        const double dx = mask_offset(&grid->x, mask_line_place(&grid->x, line), place);
        const double dy =
            mask_line_dy(mask_column_of(grid, &row, line), mask_column_of(grid, &row, line + 1));
        if (mask_is_nearer(dx, mask_dy_squared(grid, dy), best_dx,
                           mask_dy_squared(grid, best_dy))) {
            best_dx = dx;
            best_dy = dy;
        }
    }
    return mask_nearest_of(grid, mask_column_of(grid, &row, mask_index_at(&grid->x, place)),
                           best_dx, best_dy);
}

#endif
