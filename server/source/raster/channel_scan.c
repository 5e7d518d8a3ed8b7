#include "source/raster/channel_scan.h"

#include "base/simd.h"
#include "radial/mask.h"

size_t bitmap_words(const struct raster *raster)
{
    return (size_t)raster->width * DIVIDE_UP(raster->height + 2, MASK_CELL_ROWS);
}

/* Only the first row of words is cleared, so a bitmap that is dropped early costs few pages. */
static bool new_bitmap(const struct raster *raster, uint32_t **bitmap, struct error *error)
{
    *bitmap = arena_alloc(raster->resources->arena, bitmap_words(raster), sizeof **bitmap, error);
    return *bitmap != NULL && memset(*bitmap, 0, raster->width * sizeof **bitmap);
}

static bool start_contour(struct channel_scan *scan, const struct raster *raster, double threshold,
                          struct error *error)
{
    return !scan->smooth || contour_start(&scan->contour, raster, threshold, scan->invert, error);
}

bool channel_scan_start(struct channel_scan *scan, const struct raster *raster, struct error *error)
{
    scan->lowest = INFINITY;
    scan->highest = -INFINITY;
    /* The second row is for replay_rows(). */
    scan->levels =
        arena_alloc(raster->resources->arena, 2 * (size_t)raster->width, sizeof(double), error);
    return scan->levels != NULL && new_bitmap(raster, &scan->above_threshold, error) &&
           (scan->is_automatic ? new_bitmap(raster, &scan->at_highest, error)
                               : start_contour(scan, raster, scan->threshold, error));
}

/* Hands a row's levels to whatever needs more than its bits. */
static bool pass_row_on(struct channel_scan *scan, const struct raster *raster,
                        const double *levels, struct error *error)
{
    if (scan->survey != NULL)
        survey_add_row(scan->survey, levels, scan->lowest, scan->highest);
    return scan->contour.first_row == NULL ||
           contour_add_row(&scan->contour, raster, levels, error);
}

/* Passes on the first `count` rows, which have at most two levels, from their bits. */
VECTORISED static bool replay_rows(struct channel_scan *scan, const struct raster *raster,
                                   uint32_t count, struct error *error)
{
    const size_t width = raster->width;
    const double low = scan->lowest, high = scan->highest,
                 outside = low <= scan->threshold ? low : NAN;
    const uint32_t *const bitmap =
        scan->at_highest != NULL ? scan->at_highest : scan->above_threshold;
    double *const levels = scan->levels + width;
    for (uint32_t y = 1; y <= count; y++) {
        const uint32_t *const words = bitmap + y / MASK_CELL_ROWS * width;
        const uint32_t *const above = scan->above_threshold + y / MASK_CELL_ROWS * width,
                              bit = 1U << y % MASK_CELL_ROWS;
        FOR_EACH (x, width) {
            const double lower = (above[x] & bit) != 0 ? low : outside;
            levels[x] = (words[x] & bit) != 0 ? high : lower;
        }
        if (!cancel_check(raster->resources->cancel, error) ||
            !pass_row_on(scan, raster, levels, error))
            return false;
        if (scan->survey != NULL)
            survey_mark_changed(scan->survey, (struct raster_span){0, raster->width});
    }
    return true;
}

bool channel_scan_trace(struct channel_scan *scan, const struct raster *raster, double threshold,
                        struct error *error)
{
    return start_contour(scan, raster, threshold, error) &&
           replay_rows(scan, raster, raster->height, error);
}

/* Without branches, which the pixels of an edge would defeat. NaN is never new. */
static inline bool is_new_level(const struct channel_scan *scan, double level)
{
    const bool between = (level > scan->lowest) & (level < scan->highest);
    return (level < scan->lowest) | (level > scan->highest) | (between & !scan->over_two_levels);
}

static bool note_new_level(struct channel_scan *scan, const struct raster *raster, double level,
                           struct error *error)
{
    if (scan->is_automatic && !scan->over_two_levels && scan->lowest < scan->highest) {
        scan->survey = survey_new(raster, scan->invert, error);
        if (scan->survey == NULL || !start_contour(scan, raster, scan->threshold, error) ||
            !replay_rows(scan, raster, raster->rows_read - 1, error))
            return false;
    }
    scan->over_two_levels = scan->lowest < scan->highest;
    const size_t words_written = (raster->rows_read / MASK_CELL_ROWS + 1) * (size_t)raster->width;
    if (level > scan->highest && scan->at_highest != NULL)
        memset(scan->at_highest, 0, words_written * sizeof *scan->at_highest);
    scan->lowest = MIN(level, scan->lowest);
    scan->highest = MAX(level, scan->highest);
    if (scan->over_two_levels ||
        (scan->lowest <= scan->threshold && scan->threshold < scan->highest)) {
        arena_free(raster->resources->arena, scan->at_highest);
        scan->at_highest = NULL;
    }
    return true;
}

static inline uint32_t count_faint(const struct raster *raster, const double *levels, size_t count)
{
    const double half = raster->full_scale / 2;
    uint32_t faint = 0;
    for (size_t i = 0; i < count; i++)
        faint += levels[i] < half;
    return faint;
}

/* Starts a row of words with the last pixels of the words above. */
static inline void carry_down(uint32_t *words, size_t width)
{
    FOR_EACH (x, width)
        words[x] = -((words - width)[x] >> (MASK_CELL_ROWS - 1));
}

/* A pixel's bit is also written for the later rows of its word, and stands until a pixel in its
 * column differs. So only the spans that change are visited. */
VECTORISED bool channel_scan_add_row(struct channel_scan *scan, const struct raster *raster,
                                     struct error *error)
{
    const size_t width = raster->width, start = raster->rows_read / MASK_CELL_ROWS * width;
    const uint32_t bits = UINT32_MAX << raster->rows_read % MASK_CELL_ROWS;
    if (bits == UINT32_MAX)
        carry_down(scan->above_threshold + start, width);
    if (bits == UINT32_MAX && scan->at_highest != NULL)
        carry_down(scan->at_highest + start, width);

    for (struct raster_span span = {0}; raster_next_change(raster, &span);) {
        const size_t count = span.count, first = start + span.first;
        const size_t alphas = scan->channel == RASTER_ALPHA ? count : 0;
        double *const levels = scan->levels + span.first;
        scan->faint_in_row -= count_faint(raster, levels, raster->rows_read > 1 ? alphas : 0);
        raster_levels(raster, span, scan->channel, levels);
        scan->faint_in_row += count_faint(raster, levels, alphas);

        const struct channel_scan before = *scan;
        uint32_t new_levels = 0, *words = scan->above_threshold + first;
        FOR_EACH (i, count)
            words[i] = (words[i] & ~bits) | (levels[i] > before.threshold ? bits : 0);
        for (size_t i = 0; i < count; i++)
            new_levels += is_new_level(&before, levels[i]);
        for (size_t i = 0; new_levels > 0 && i < count; i++)
            if (is_new_level(scan, levels[i]) && !note_new_level(scan, raster, levels[i], error))
                return false;
        if (scan->at_highest != NULL) {
            words = scan->at_highest + first;
            FOR_EACH (i, count)
                words[i] = (words[i] & ~bits) | (levels[i] == scan->highest ? bits : 0);
        }
        if (scan->survey != NULL)
            survey_mark_changed(scan->survey, span);
    }
    scan->faint_pixels += scan->faint_in_row;
    return pass_row_on(scan, raster, scan->levels, error);
}

void channel_scan_free(struct channel_scan *scan, struct arena *arena)
{
    arena_free(arena, scan->levels);
    arena_free(arena, scan->above_threshold);
    arena_free(arena, scan->at_highest);
    arena_free(arena, scan->survey);
    contour_free(&scan->contour, arena);
    *scan = (struct channel_scan){0};
}
