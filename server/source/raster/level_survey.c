#include "source/raster/level_survey.h"

#include <math.h>
#include <stdlib.h>

#include "base/simd.h"

enum {
    WINDOW_ROWS = 4, /* a crossing is judged by two pixels on each side */
    BLOCK_COLUMNS = 32,
    SETTLING_CROSSINGS = 2000,
    PADDING = 8,        /* copies of a row's end pixels, beyond them */
    MAX_STEP_WIDTH = 64 /* the most that a soft mask is taken to have been enlarged by */
};

/* A crossing is two neighbouring pixels on opposite sides of the threshold. */
enum tally {
    CROSSINGS,
    JUMPS,         /* crossings between flat regions */
    ROW_CROSSINGS, /* crossings within a row */
    RAMPS,         /* those of them where the levels go on rising or falling */
    OUTSIDE,
    FLAT_OUTSIDE, /* the pixels outside that are the middle of a flat 3x3 */
    BACKGROUND,   /* the pixels at the background's level */
    FLAT_BACKGROUND,
    FRACTIONS, /* pixels whose level is not a whole number */
    TALLIES
};

/* A block of columns keeps its counts from row to row for as long as its pixels stay the same. */
struct survey_block {
    uint32_t rows_to_count, counts[TALLIES];
};

struct level_survey {
    uint32_t width, height, rows_added;
    double full_scale, lowest, highest;
    bool has_floats, invert;
    double *rows[WINDOW_ROWS]; /* the latest, from the top down */
    uint64_t row_counts[TALLIES], totals[TALLIES];
    uint64_t ramp_levels; /* a hash set of the levels beside the ramps' crossings */
    struct survey_block blocks[];
};

struct level_survey *survey_new(const struct raster *raster, bool invert, struct error *error)
{
    const size_t blocks = ROUND_UP(DIVIDE_UP(raster->width, BLOCK_COLUMNS), 2);
    const size_t row_length = raster->width + 2 * PADDING;
    const size_t head_bytes = sizeof(struct level_survey) + blocks * sizeof(struct survey_block);
    struct level_survey *const survey = arena_alloc(
        raster->resources->arena, head_bytes + WINDOW_ROWS * row_length * sizeof(double), 1, error);
    if (survey == NULL)
        return NULL;
    memset(survey, 0, head_bytes);
    *survey = (struct level_survey){raster->width,
                                    raster->height,
                                    .full_scale = raster->full_scale,
                                    .lowest = INFINITY,
                                    .highest = -INFINITY,
                                    .invert = invert,
                                    .has_floats = raster->type == SAMPLE_FLOAT};
    for (size_t i = 0; i < WINDOW_ROWS; i++)
        survey->rows[i] = (double *)(void *)&survey->blocks[blocks] + i * row_length + PADDING;
    survey_mark_changed(survey, (struct raster_span){0, raster->width});
    return survey;
}

void survey_mark_changed(struct level_survey *survey, struct raster_span span)
{
    const uint32_t end = MIN(span.first + span.count + 2, survey->width);
    for (uint32_t i = (MAX(span.first, 2) - 2) / BLOCK_COLUMNS; i * BLOCK_COLUMNS < end; i++)
        survey->blocks[i].rows_to_count = WINDOW_ROWS;
}

/* Whether b and c, in a line of four pixels, meet as two labels do. A step of one level, of the
 * file's type or of 8 bits, is part of a slow ramp. A line at full scale, such as a rim that marks
 * pixels to be ignored, may be one pixel thin. */
static inline bool is_jump(double full_scale, double a, double b, double c, double d)
{
    const double step = fabs(b - c), level = full_scale == 1 ? 1.01 / 255 : 1;
    return ((a == b) | (b == full_scale)) & ((c == d) | (c == full_scale)) & (step > level) &
           (step != 257);
}

/* The nearest other level beside pixel `x`, or NaN. */
static double next_level(const struct level_survey *survey, int32_t x, int32_t direction)
{
    const double *const row = survey->rows[2];
    for (int32_t at = x; abs(at - x) <= MAX_STEP_WIDTH && at >= 0 && at < (int32_t)survey->width;
         at += direction)
        if (row[at] != row[x])
            return row[at];
    return NAN;
}

/* Whether the crossing after pixel `x` is a step of a staircase, however wide the steps are. */
static bool is_ramp(struct level_survey *survey, int32_t x)
{
    const double *const row = survey->rows[2];
    const int32_t rise = row[x + 1] > row[x] ? 1 : -1, low = x + (rise < 0), high = low + rise;
    const bool falls = row[low] > survey->lowest && next_level(survey, low, -rise) < row[low];
    const bool rises = row[high] < survey->highest && next_level(survey, high, rise) > row[high];
    if (!(falls || rises) || !(falls || row[low] == survey->lowest) ||
        !(rises || row[high] == survey->highest))
        return false;
    const double sum = row[low] + row[high];
    uint64_t bits = 0;
    memcpy(&bits, &sum, sizeof bits);
    survey->ramp_levels |= UINT64_C(1) << ((bits ^ bits >> 32) * 0x9e3779b97f4a7c15 >> 58);
    return true;
}

/* Counts the crossings from the pixels of the window's third row, to the right and upwards. */
static void count_crossings(struct level_survey *survey, int32_t first, int32_t end,
                            uint32_t counts[TALLIES])
{
    const double *const top = survey->rows[0], *const up = survey->rows[1];
    const double *const row = survey->rows[2], *const down = survey->rows[3];
    const double full_scale = survey->full_scale, half = full_scale / 2;
    for (int32_t x = first; x < end; x++) {
        if ((row[x] > half) != (row[x + 1] > half)) {
            counts[CROSSINGS]++, counts[ROW_CROSSINGS]++;
            counts[JUMPS] += is_jump(full_scale, row[x - 1], row[x], row[x + 1], row[x + 2]);
            counts[RAMPS] += is_ramp(survey, x);
        }
        if ((row[x] > half) != (up[x] > half)) {
            counts[CROSSINGS]++;
            counts[JUMPS] += is_jump(full_scale, top[x], up[x], row[x], down[x]);
        }
    }
}

/* Returns whether the block has crossings. The counters are as wide as the levels, so that the loop
 * is vectorised. */
VECTORISED static bool count_block(struct level_survey *survey, int32_t first, int32_t end,
                                   uint32_t counts[TALLIES])
{
    const double *const up = survey->rows[1], *const row = survey->rows[2],
                        *const down = survey->rows[3];
    const double half = survey->full_scale / 2,
                 background_level = survey->invert ? survey->highest : survey->lowest;
    const double low = survey->invert ? half : -INFINITY, high = survey->invert ? INFINITY : half;
    uint64_t crossings = 0, outside = 0, flat_outside = 0, background = 0, flat_background = 0;
    for (ptrdiff_t x = first; x < end; x++) {
        const double level = row[x];
        double roughness = 0;
        for (ptrdiff_t k = -1; k <= 1; k++)
            roughness +=
                fabs(up[x + k] - level) + fabs(row[x + k] - level) + fabs(down[x + k] - level);
        const uint64_t above = level > half, is_flat = roughness == 0;
        const uint64_t is_outside = (uint64_t)(level > low) & (uint64_t)(level <= high);
        const uint64_t is_background = is_outside & (uint64_t)(level == background_level);
        crossings |= (above ^ (uint64_t)(row[x + 1] > half)) | (above ^ (uint64_t)(up[x] > half));
        outside += is_outside, flat_outside += is_outside & is_flat;
        background += is_background, flat_background += is_background & is_flat;
    }
    memset(counts, 0, TALLIES * sizeof *counts);
    counts[OUTSIDE] = (uint32_t)outside, counts[FLAT_OUTSIDE] = (uint32_t)flat_outside;
    counts[BACKGROUND] = (uint32_t)background, counts[FLAT_BACKGROUND] = (uint32_t)flat_background;
    for (ptrdiff_t x = first; x < end && survey->has_floats && survey->totals[FRACTIONS] == 0; x++)
        counts[FRACTIONS] += fabs(row[x] - rint(row[x])) > 0;
    return crossings != 0;
}

static void shift_window(struct level_survey *survey, const double *levels)
{
    const uint32_t width = survey->width;
    double *const row = survey->rows[0];
    memmove(survey->rows, survey->rows + 1, (WINDOW_ROWS - 1) * sizeof *survey->rows);
    survey->rows[WINDOW_ROWS - 1] = row;
    for (uint32_t x = 0; x < width; x += BLOCK_COLUMNS)
        if (survey->blocks[x / BLOCK_COLUMNS].rows_to_count > 0)
            memcpy(row + x, levels + x, MIN(width - x, BLOCK_COLUMNS) * sizeof *row);
    row[-1] = levels[0];
    row[width] = row[width + 1] = levels[width - 1];
}

static void count_row(struct level_survey *survey)
{
    for (uint32_t x = 0; x < survey->width; x += BLOCK_COLUMNS) {
        struct survey_block *const block = &survey->blocks[x / BLOCK_COLUMNS];
        if (block->rows_to_count == 0)
            continue;
        block->rows_to_count--;
        for (size_t i = 0; i < TALLIES; i++)
            survey->row_counts[i] -= block->counts[i];
        const int32_t end = (int32_t)MIN(x + BLOCK_COLUMNS, survey->width);
        if (count_block(survey, (int32_t)x, end, block->counts))
            count_crossings(survey, (int32_t)x, end, block->counts);
        for (size_t i = 0; i < TALLIES; i++)
            survey->row_counts[i] += block->counts[i];
    }
    for (size_t i = 0; i < TALLIES; i++)
        survey->totals[i] += survey->row_counts[i];
}

/* A label image does not begin with a long outline that is soft nearly everywhere. */
static bool is_settled(const struct level_survey *survey)
{
    const uint64_t *const totals = survey->totals;
    return totals[CROSSINGS] >= SETTLING_CROSSINGS && 8 * totals[JUMPS] < totals[CROSSINGS] &&
           (survey->full_scale != 1 || totals[FRACTIONS] > 0);
}

void survey_add_row(struct level_survey *survey, const double *levels, double lowest,
                    double highest)
{
    if (survey->invert ? highest > survey->highest : lowest < survey->lowest) {
        survey->totals[BACKGROUND] = survey->totals[FLAT_BACKGROUND] = 0;
        survey_mark_changed(survey, (struct raster_span){0, survey->width});
    }
    survey->lowest = lowest;
    survey->highest = highest;
    if (is_settled(survey))
        return;
    /* The first and the last row stand for those beyond them too. */
    const bool is_first = survey->rows_added++ == 0;
    for (size_t i = 0; i < (is_first ? WINDOW_ROWS : 1); i++)
        shift_window(survey, levels);
    if (!is_first)
        count_row(survey);
    if (survey->rows_added == survey->height) {
        shift_window(survey, levels);
        count_row(survey);
    }
}

enum level_kind survey_result(const struct level_survey *survey)
{
    enum { FEW_LEVELS = 8 };
    const uint64_t *const totals = survey->totals;
    const bool has_ramps = 10 * totals[RAMPS] > 6 * totals[ROW_CROSSINGS];
    if (survey->full_scale == 1 && totals[FRACTIONS] == 0)
        return has_ramps && survey->highest - survey->lowest > FEW_LEVELS ? LEVELS_OUT_OF_SCALE
                                                                          : LEVELS_SOFT;
    if (survey->lowest < -survey->full_scale / 2 || survey->highest > 1.5 * survey->full_scale)
        return LEVELS_OUT_OF_SCALE;
    /* A soft mask that was enlarged without interpolation has jumps, but between many levels. */
    const bool is_enlarged = has_ramps && __builtin_popcountll(survey->ramp_levels) > FEW_LEVELS;
    const bool loses_regions = 10 * (totals[FLAT_OUTSIDE] - totals[FLAT_BACKGROUND]) >
                               3 * (totals[OUTSIDE] - totals[BACKGROUND]);
    return 2 * totals[JUMPS] > totals[CROSSINGS] && loses_regions && !is_enlarged ? LEVELS_LABELS
                                                                                  : LEVELS_SOFT;
}
