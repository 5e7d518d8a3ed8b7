#include "source/index/bins.h"

#include <string.h>

#include "base/simd.h"

/* Columns or rows of pixels or of bins, from `first` up to `end`. */
struct range {
    uint32_t first, end;
};

/* The pixels along one axis that a point reaches: from `before` it to `after` it. */
struct axis_reach {
    double before, after, period;
    double first, last; /* the window's first pixel, and its last one counted from there */
    int copies;         /* on each side of the point */
};

static struct axis_reach axis_reach_of(const struct axis *axis, double period, double reach,
                                       double before, double after)
{
    return (struct axis_reach){reach / axis->pitch + before,
                               reach / axis->pitch + after,
                               period,
                               axis->first,
                               axis->count - 1.0,
                               period < INFINITY};
}

/* The window's pixels round one copy of `place`, in units of 2^shift pixels, past those of the
 * copy before it, which end at `covered`. */
static inline struct range range_around(const struct axis_reach *along, double place, int copy,
                                        uint32_t shift, uint32_t covered)
{
    const double middle = (copy == 0 ? place : place + copy * along->period) - along->first;
    const double low = ceil(MAX(middle - along->before, 0.0));
    const double high = floor(MIN(middle + along->after, along->last));
    if (low > high)
        return (struct range){covered, covered};
    return (struct range){MAX((uint32_t)low >> shift, covered), ((uint32_t)high >> shift) + 1};
}

static inline uint64_t pixels_in_reach(const struct axis_reach *along, double place)
{
    uint64_t count = 0;
    struct range range = {0, 0};
    for (int copy = -along->copies; copy <= along->copies; copy++) {
        range = range_around(along, place, copy, 0, range.end);
        count += range.end - range.first;
    }
    return count;
}

VECTORISED uint64_t count_reached_pixels(const struct job *job)
{
    const struct source *const source = &job->source;
    const struct axis_reach x = axis_reach_of(&job->x, source->period.x, source->reach, 0, 0);
    const struct axis_reach y = axis_reach_of(&job->y, source->period.y, source->reach, 0, 0);
    uint64_t count = 0;
    for (uint32_t i = 0; i < source->sites.point_count; i++)
        count += pixels_in_reach(&x, source->sites.points[i].x) *
                 pixels_in_reach(&y, source->sites.points[i].y);
    return count;
}

/* A bin is as wide as a point's reach, so that a point is in only a few, and as a patch. Where
 * samples make patches small, bins follow only as far as there are points to fill them. */
static uint32_t bin_shift(const struct job *job, const struct axis *axis)
{
    const double spacing =
        sqrt((double)job->x.count * job->y.count / (job->source.sites.point_count + 1));
    const double least = MAX(patch_pixel_columns(job->samples), MIN(spacing, PATCH_COLUMNS));
    uint32_t shift = 0;
    while (1U << shift < MAX(least, MIN(2 * job->source.reach / axis->pitch, axis->count)))
        shift++;
    return shift;
}

static inline void add_to_block(const struct bins *bins, struct range columns, struct range rows,
                                uint32_t point, uint32_t *places, uint32_t *entries)
{
    for (size_t y = rows.first; y < rows.end; y++) {
        for (size_t x = columns.first; x < columns.end; x++) {
            const uint32_t place = places[y * bins->columns + x]++;
            if (entries != NULL)
                entries[place] = point;
        }
    }
}

/* Counts each point in `places` for each of its bins, and if there are `entries` lists it there. */
VECTORISED static void add_to_bins(const struct job *job, uint32_t *places, uint32_t *entries)
{
    const struct source *const source = &job->source;
    const struct bins bins = source->bins;
    /* A pixel is to spare for the samples and for rounding. A patch starts in any row, and at a
     * multiple of its width, so it lies in one column of bins if that is a power of two. */
    const uint32_t width = patch_pixel_columns(job->samples),
                   height = patch_pixel_rows(job->samples);
    const uint32_t overhang = (width & (width - 1)) == 0 ? 0 : width;
    const struct axis_reach x =
        axis_reach_of(&job->x, source->period.x, source->reach, 1 + overhang, 1);
    const struct axis_reach y =
        axis_reach_of(&job->y, source->period.y, source->reach, 1 + height, 1);
    for (uint32_t i = 0; i < source->sites.point_count; i++) {
        const struct point point = source->sites.points[i];
        struct range rows = {0, 0};
        for (int down = -y.copies; down <= y.copies; down++) {
            rows = range_around(&y, point.y, down, bins.y_shift, rows.end);
            struct range columns = {0, 0};
            for (int across = -x.copies; across <= x.copies; across++) {
                columns = range_around(&x, point.x, across, bins.x_shift, columns.end);
                add_to_block(&bins, columns, rows, i, places, entries);
            }
        }
    }
}

/* A counting sort. */
bool bins_build(struct job *job, const struct resources *resources, struct error *error)
{
    struct source *const source = &job->source;
    struct bins *const bins = &source->bins;
    *bins =
        (struct bins){job->x.first, job->y.first, bin_shift(job, &job->x), bin_shift(job, &job->y)};
    bins->columns = DIVIDE_UP(job->x.count, 1U << bins->x_shift);
    bins->count = bins->columns * DIVIDE_UP(job->y.count, 1U << bins->y_shift);
    uint32_t *const starts = arena_alloc(resources->arena, bins->count + 2, sizeof *starts, error);
    if (starts == NULL)
        return false;

    /* Each bin's count goes two places up. Summed, its start is one place up, and filling it moves
     * that on to the next bin's start. */
    memset(starts, 0, (bins->count + 2) * sizeof *starts);
    add_to_bins(job, starts + 2, NULL);
    for (uint32_t i = 2; i < bins->count + 2; i++)
        starts[i] += starts[i - 1];
    bins->entry_count = starts[bins->count + 1];
    uint32_t *const entries =
        arena_alloc(resources->arena, bins->entry_count, sizeof *entries, error);
    if (entries == NULL || !cancel_check(resources->cancel, error))
        return false;
    add_to_bins(job, starts + 1, entries);
    bins->starts = starts;
    bins->entries = entries;
    return true;
}
