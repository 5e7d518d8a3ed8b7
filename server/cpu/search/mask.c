/* Meijster's algorithm: the lower envelope of parabolas, one for each line that the outline
 * touches. Its stack loop is slow, so vectorised loops first drop most of the lines that it would
 * discard. */
#include "cpu/search/mask.h"

#include "base/simd.h"
#include "cpu/search/mask_tree.h"

/* A search of the tree takes about as long as the envelope takes for so many lines. */
enum { LINES_PER_SEARCH = 100 };

/* In samples: far more than crossing() is ever off by. */
static const double CROSSING_ERROR = 1e-3;

static inline struct mask_column get_column(const struct mask_envelope *envelope, int32_t index)
{
    return (struct mask_column){envelope->column_dy[index], envelope->column_sign[index]};
}

static inline void set_column(struct mask_envelope *envelope, int32_t index,
                              struct mask_column column)
{
    envelope->column_dy[index] = column.dy;
    envelope->column_sign[index] = column.sign;
}

static inline double dy_of_line(const struct mask_envelope *envelope, int32_t line)
{
    return mask_line_dy(get_column(envelope, line), get_column(envelope, line + 1));
}

VECTORISED static void find_columns(struct mask_envelope *envelope, struct mask_row row,
                                    int32_t first, int32_t last)
{
    const struct mask_grid grid = envelope->grid;
    /* A loop for each kind, since one with that branch in it is not vectorised. */
    if (row.label_cells == NULL)
        for (int32_t index = first; index <= last; index++)
            set_column(envelope, index, mask_column_of(&grid, &row, index));
    else /* NOLINT(bugprone-branch-clone) */
        for (int32_t index = first; index <= last; index++)
            set_column(envelope, index, mask_column_of(&grid, &row, index));
}

/* Lines outside the window may be nearest too. This works out more columns from `end`, in
 * `direction`, until none further can be nearest to the sample at `place`. Returns the last one. */
static int32_t widen(struct mask_envelope *envelope, const struct mask_row *row, double place,
                     int32_t end, int32_t direction)
{
    const struct mask_grid *const grid = &envelope->grid;
    const int32_t limit = direction < 0 ? 0 : (int32_t)grid->x.last_line + 1;
    double least = mask_dy_squared(grid, envelope->column_dy[end]);
    for (; end != limit; end += direction) {
        const int32_t line = MIN(end, end + direction);
        const double dx = mask_offset(&grid->x, mask_line_place(&grid->x, line), place);
        if (dx * dx > least * (1 + 1e-9))
            break;
        set_column(envelope, end + direction, mask_column_of(grid, row, end + direction));
        least = MIN(least, dx * dx + mask_dy_squared(grid, dy_of_line(envelope, line)));
    }
    return end;
}

static inline void move_line(struct mask_lines *lines, size_t from, size_t to)
{
    lines->place[to] = lines->place[from];
    lines->dy[to] = lines->dy[from];
}

enum { WORD_LINES = 64 };

/* Moves to `to` the lines from `from` on whose bits are set. Returns where the next one goes. */
static inline size_t move_chosen(struct mask_lines *lines, size_t from, uint64_t chosen, size_t to)
{
    for (; chosen != 0; chosen &= chosen - 1)
        move_line(lines, from + (size_t)__builtin_ctzll(chosen), to++);
    return to;
}

VECTORISED static void list_lines(struct mask_envelope *envelope, int32_t first, int32_t end)
{
    const struct mask_axis x = envelope->grid.x;
    struct mask_lines *const lines = &envelope->lines;
    for (int32_t line = first; line < end; line++) {
        lines->place[line] = mask_line_place(&x, line);
        lines->dy[line] = dy_of_line(envelope, line);
    }
    size_t count = 0;
    for (size_t from = (size_t)first; from < (size_t)end; from += WORD_LINES) {
        uint64_t with_candidate = 0;
        for (size_t i = 0; i < MIN((size_t)end - from, WORD_LINES); i++)
            with_candidate |= (uint64_t)(lines->dy[from + i] < INFINITY) << i;
        count = move_chosen(lines, from, with_candidate, count);
    }
    envelope->count = count;
}

/* Where `right` becomes the nearer of two lines, in samples. */
static inline double crossing(const struct mask_grid *grid, const struct mask_lines *lines,
                              size_t left, size_t right)
{
    const struct mask_axis *const x = &grid->x;
    const double gap = lines->place[right] - lines->place[left];
    const double rise =
        mask_dy_squared(grid, lines->dy[right]) - mask_dy_squared(grid, lines->dy[left]);
    /* With edge=centers, one formula holds between the two lines, and another beyond them. */
    const double wider_gap = gap + 2 * x->overshoot, ratio = fabs(rise) / (2 * gap * wider_gap);
    const double shift = MAX(ratio * gap, ratio * wider_gap - x->overshoot);
    return (lines->place[left] + gap / 2 + copysign(shift, rise) - x->first_sample) *
           (1 / x->sample_step);
}

/* The first sample past `place`, from 0 to `columns`. */
static inline int32_t next_sample(double place, double columns)
{
    const double next = place + 1, at_least_0 = MAX(next, 0.0);
    return (int32_t)MIN(at_least_0, columns);
}

/* Bounds the first sample at which each line is nearer than the line before it: its takeover. */
VECTORISED static void bound_takeovers(struct mask_envelope *envelope, int32_t columns)
{
    const struct mask_grid grid = envelope->grid;
    const size_t count = envelope->count;
    for (size_t i = 1; i < count; i++) {
        const double place = crossing(&grid, &envelope->lines, i - 1, i);
        envelope->earliest[i] = next_sample(place - CROSSING_ERROR, columns);
        envelope->latest[i] = next_sample(place + CROSSING_ERROR, columns);
    }
    envelope->earliest[0] = envelope->latest[0] = 0;
    envelope->latest[count] = columns;
}

static inline double distance_squared(const struct mask_grid *grid, const struct mask_lines *lines,
                                      size_t line, double place)
{
    const double dx = mask_offset(&grid->x, lines->place[line], place);
    return dx * dx + mask_dy_squared(grid, lines->dy[line]);
}

/* A line can be the nearest only from where it takes over to where the next one does. It never is
 * if a line to its right is nearer at the first of those samples, or one to its left at the last.
 * So each is tried against the lines that are `away` from it in the list. */
VECTORISED static void drop_hidden_lines(struct mask_envelope *envelope, size_t away)
{
    const struct mask_grid grid = envelope->grid;
    struct mask_lines *const lines = &envelope->lines;
    const size_t count = envelope->count;
    int32_t *const first = envelope->earliest, *const end = envelope->latest + 1;
    FOR_EACH (i, count - away) {
        const double left = mask_sample_place(&grid.x, first[i]);
        const double right = mask_sample_place(&grid.x, end[i + away] - 1);
        const bool left_hidden = distance_squared(&grid, lines, i + away, left) * (1 + 1e-9) <
                                 distance_squared(&grid, lines, i, left);
        const bool right_hidden = distance_squared(&grid, lines, i, right) * (1 + 1e-9) <
                                  distance_squared(&grid, lines, i + away, right);
        first[i] = left_hidden ? INT32_MAX : first[i];
        end[i + away] = right_hidden ? 0 : end[i + away];
    }
    size_t kept = 0;
    for (size_t from = 0; from < count; from += WORD_LINES) {
        uint64_t shown = 0;
        for (size_t i = 0; i < MIN(count - from, WORD_LINES); i++)
            shown |= (uint64_t)(first[from + i] < end[from + i]) << i;
        kept = move_chosen(lines, from, shown, kept);
    }
    envelope->count = kept;
}

static inline bool is_nearer_at(const struct mask_grid *grid, const struct mask_lines *lines,
                                size_t line, size_t other, int32_t sample)
{
    const double place = mask_sample_place(&grid->x, sample);
    return mask_is_nearer(
        mask_offset(&grid->x, lines->place[line], place), mask_dy_squared(grid, lines->dy[line]),
        mask_offset(&grid->x, lines->place[other], place), mask_dy_squared(grid, lines->dy[other]));
}

/* The first sample that `right` is nearer to than `left` is, within bounds at most 1 apart. */
static inline int32_t takeover(const struct mask_grid *grid, const struct mask_lines *lines,
                               size_t left, size_t right, int32_t earliest, int32_t latest)
{
    return earliest == latest || is_nearer_at(grid, lines, right, left, earliest) ? earliest
                                                                                  : latest;
}

VECTORISED static void keep_nearest_lines(struct mask_envelope *envelope, int32_t columns)
{
    const struct mask_grid grid = envelope->grid;
    struct mask_lines *const lines = &envelope->lines;
    int32_t *const starts = envelope->starts;
    size_t kept = 0;
    for (size_t i = 0; i < envelope->count; i++) {
        int32_t start =
            takeover(&grid, lines, kept - 1, i, envelope->earliest[i], envelope->latest[i]);
        while (kept > 0 && start <= starts[kept - 1] && --kept > 0) {
            const double place = crossing(&grid, lines, kept - 1, i);
            start =
                takeover(&grid, lines, kept - 1, i, next_sample(place - CROSSING_ERROR, columns),
                         next_sample(place + CROSSING_ERROR, columns));
        }
        move_line(lines, i, kept);
        starts[kept++] = start;
    }
    if (kept == 0) {
        lines->place[0] = 0;
        lines->dy[0] = INFINITY;
        starts[kept++] = 0;
    }
    starts[kept] = INT32_MAX;
    envelope->count = kept;
}

static void search_each_sample(struct mask_envelope *envelope, const struct mask_row *row,
                               int32_t columns)
{
    const struct mask_grid *const grid = &envelope->grid;
    for (int32_t i = 0; i < columns; i++) {
        const double place = mask_sample_place(&grid->x, i);
        const int32_t own = mask_index_at(&grid->x, place);
        set_column(envelope, own, mask_column_of(grid, row, own));
        mask_tree_search(grid, row, place, get_column(envelope, own), &envelope->lines.place[i],
                         &envelope->lines.dy[i]);
        envelope->starts[i] = i;
    }
    envelope->starts[columns] = INT32_MAX;
    envelope->count = (size_t)columns;
}

void mask_envelope_build(struct mask_envelope *envelope, const struct mask_grid *grid, int32_t row,
                         int32_t columns)
{
    envelope->grid = *grid;
    const struct mask_row cells = mask_row_of(grid, row);
    if ((uint32_t)columns < grid->leaf_count * MASK_LEAF_LINES / LINES_PER_SEARCH) {
        search_each_sample(envelope, &cells, columns);
        return;
    }
    const double left = mask_sample_place(&grid->x, 0);
    const double right = mask_sample_place(&grid->x, columns - 1);
    const int32_t first = mask_index_at(&grid->x, left), last = mask_index_at(&grid->x, right);
    find_columns(envelope, cells, first, last);
    list_lines(envelope, widen(envelope, &cells, left, first, -1),
               widen(envelope, &cells, right, last, 1));

    /* Pruning stops once a round drops under a quarter of the lines, as it does in noise. */
    static const size_t distances[] = {96, 16, 2};
    bound_takeovers(envelope, columns);
    for (size_t i = 0, before = SIZE_MAX; i < COUNT_OF(distances); i++) {
        if (distances[i] < envelope->count && envelope->count < before - before / 4) {
            before = envelope->count;
            drop_hidden_lines(envelope, distances[i]);
            bound_takeovers(envelope, columns);
        }
    }
    keep_nearest_lines(envelope, columns);
}

static size_t line_at(const struct mask_envelope *envelope, int32_t sample)
{
    size_t low = 0;
    for (size_t count = envelope->count; count > 1; count -= count / 2)
        low += envelope->starts[low + count / 2] <= sample ? count / 2 : 0;
    return low;
}

/* Copies each line to the samples that it is nearest to, and to a few more, which the next line
 * overwrites. */
static inline void spread_lines(const struct mask_envelope *envelope, int32_t first, int32_t stride,
                                int32_t count, double *place, double *dy)
{
    size_t line = line_at(envelope, first);
    for (int32_t i = 0; i < count; line++) {
        const double line_place = envelope->lines.place[line], line_dy = envelope->lines.dy[line];
        const int32_t samples = MIN(envelope->starts[line + 1] - first, count * stride);
        const int32_t end = stride == 1 ? samples : DIVIDE_UP(samples, stride);
        do {
            FOR_EACH (k, BATCH_STEP)
                place[i + k] = line_place, dy[i + k] = line_dy;
            i += BATCH_STEP;
        } while (i < end);
        i = end;
    }
}

struct column_arrays {
    const double *dy, *sign;
};

/* The columns of `count` samples, from the place `left` by `step`. At the mask's own size they lie
 * side by side, and are not copied. */
static inline struct column_arrays own_columns(const struct mask_envelope *envelope, double left,
                                               double step, int32_t count, double copies[2][BATCH])
{
    const struct mask_axis x = envelope->grid.x;
    if (step == x.mask_pixel && left > 0 && left + (count - 1) * step < x.last_line * step) {
        const int32_t index = mask_index_at(&x, left);
        return (struct column_arrays){&envelope->column_dy[index], &envelope->column_sign[index]};
    }
    int32_t indices[BATCH];
    for (int32_t i = 0; i < count; i++)
        indices[i] = mask_index_at(&x, left + i * step);
    for (int32_t i = 0; i < count; i++) {
        copies[0][i] = envelope->column_dy[indices[i]];
        copies[1][i] = envelope->column_sign[indices[i]];
    }
    return (struct column_arrays){copies[0], copies[1]};
}

VECTORISED void mask_envelope_read(const struct mask_envelope *envelope, int32_t first,
                                   int32_t stride, size_t count, double *dx, double *dy,
                                   double *sign)
{
    const struct mask_grid grid = envelope->grid;
    const double left = mask_sample_place(&grid.x, first), step = stride * grid.x.sample_step;
    double line_place[BATCH + BATCH_STEP], line_dy[BATCH + BATCH_STEP];
    spread_lines(envelope, first, stride, (int32_t)count, line_place, line_dy);
    double copies[2][BATCH];
    const struct column_arrays own = own_columns(envelope, left, step, (int32_t)count, copies);

    INDEPENDENT
    for (int32_t i = 0; i < (int32_t)count; i++) {
        const struct mask_nearest nearest =
            mask_nearest_of(&grid, (struct mask_column){own.dy[i], own.sign[i]},
                            mask_offset(&grid.x, line_place[i], left + i * step), line_dy[i]);
        dx[i] = nearest.dx;
        dy[i] = nearest.dy;
        sign[i] = nearest.sign;
    }
}
