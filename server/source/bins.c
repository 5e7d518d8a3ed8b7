#include "source/bins.h"

#include <string.h>

/* Columns or rows of pixels or of bins, from `first` up to `end`. */
struct range {
    uint32_t first, end;
};

/* A point's three copies on a periodic axis may reach separate ranges. These are in rising order.
 */
struct ranges {
    struct range items[3];
    int count;
};

/* The window's pixels from `place - before` to `place + after` and their copies, in units of
 * 2^shift pixels. None is in two ranges. */
static struct ranges ranges_around(const struct axis *axis, double period, double place,
                                   double before, double after, uint32_t shift)
{
    struct ranges ranges = {.count = 0};
    uint32_t covered = 0;
    const int copies = period < INFINITY;
    for (int copy = -copies; copy <= copies; copy++) {
        const double middle = (copy == 0 ? place : place + copy * period) - axis->first;
        const double low = MAX(ceil(middle - before), 0.0);
        const double high = MIN(floor(middle + after), axis->count - 1.0);
        if (low > high)
            continue;
        const uint32_t first = MAX((uint32_t)low >> shift, covered);
        covered = ((uint32_t)high >> shift) + 1;
        ranges.items[ranges.count++] = (struct range){first, covered};
    }
    return ranges;
}

static uint64_t pixels_in_reach(const struct axis *axis, double period, double place, double reach)
{
    const struct ranges ranges =
        ranges_around(axis, period, place, reach / axis->pitch, reach / axis->pitch, 0);
    uint64_t count = 0;
    for (int i = 0; i < ranges.count; i++)
        count += ranges.items[i].end - ranges.items[i].first;
    return count;
}

uint64_t count_reached_pixels(const struct job *job)
{
    const struct source *const source = &job->source;
    uint64_t count = 0;
    for (uint32_t i = 0; i < source->point_count; i++)
        count += pixels_in_reach(&job->x, source->period.x, source->points[i].x, source->reach) *
                 pixels_in_reach(&job->y, source->period.y, source->points[i].y, source->reach);
    return count;
}

/* In pixels, with one to spare for the samples and for rounding. */
static double padded_reach(const struct axis *axis, double reach)
{
    return reach / axis->pitch + 1;
}

/* A bin is as wide as a point's reach, so that a point is in only a few. */
static uint32_t bin_shift(const struct axis *axis, double reach)
{
    uint32_t shift = 0;
    while (1U << shift < MAX(PATCH_COLUMNS, MIN(2 * reach / axis->pitch, axis->count)))
        shift++;
    return shift;
}

/* Counts `point` in `places` for each of its bins, and if there are `entries` lists it there. */
static void add_to_bins(const struct job *job, uint32_t point, uint32_t *places, uint32_t *entries)
{
    const struct source *const source = &job->source;
    const struct bins *const bins = &source->bins;
    const double across = padded_reach(&job->x, source->reach);
    const double down = padded_reach(&job->y, source->reach);
    /* A patch starts at a multiple of its columns, but in any row. */
    const struct ranges columns = ranges_around(&job->x, source->period.x, source->points[point].x,
                                                across, across, bins->x_shift);
    const struct ranges rows = ranges_around(&job->y, source->period.y, source->points[point].y,
                                             down + PATCH_ROWS, down, bins->y_shift);
    for (const struct range *ys = rows.items; ys < rows.items + rows.count; ys++)
        for (const struct range *xs = columns.items; xs < columns.items + columns.count; xs++)
            for (uint32_t y = ys->first; y < ys->end; y++)
                for (uint32_t x = xs->first; x < xs->end; x++) {
                    const uint32_t place = places[y * bins->columns + x]++;
                    if (entries != NULL)
                        entries[place] = point;
                }
}

/* A counting sort. */
bool bins_build(struct job *job, const struct resources *resources, struct error *error)
{
    struct source *const source = &job->source;
    struct bins *const bins = &source->bins;
    *bins = (struct bins){job->x.first, job->y.first, bin_shift(&job->x, source->reach),
                          bin_shift(&job->y, source->reach)};
    bins->columns = DIVIDE_UP(job->x.count, 1U << bins->x_shift);
    bins->count = bins->columns * DIVIDE_UP(job->y.count, 1U << bins->y_shift);
    uint32_t *const starts = arena_alloc(resources->arena, bins->count + 2, sizeof *starts, error);
    if (starts == NULL)
        return false;

    /* Each bin's count goes two places up. Summed, its start is one place up, and filling it moves
     * that on to the next bin's start. */
    memset(starts, 0, (bins->count + 2) * sizeof *starts);
    for (uint32_t i = 0; i < source->point_count; i++)
        add_to_bins(job, i, starts + 2, NULL);
    for (uint32_t i = 2; i < bins->count + 2; i++)
        starts[i] += starts[i - 1];
    bins->entry_count = starts[bins->count + 1];
    uint32_t *const entries =
        arena_alloc(resources->arena, bins->entry_count, sizeof *entries, error);
    if (entries == NULL || !cancel_check(resources->cancel, error))
        return false;
    for (uint32_t i = 0; i < source->point_count; i++)
        add_to_bins(job, i, starts + 1, entries);
    bins->starts = starts;
    bins->entries = entries;
    return true;
}
