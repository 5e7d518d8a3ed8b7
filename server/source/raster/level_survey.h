/* Tells a soft mask from a label image, which no threshold should be guessed for.
 *
 * In a label image the outline at the threshold is a jump between flat regions, and the pixels that
 * the threshold would lose lie in flat regions too. A soft mask may have either, but not both. */
#ifndef SERVER_SOURCE_RASTER_LEVEL_SURVEY_H
#define SERVER_SOURCE_RASTER_LEVEL_SURVEY_H

#include "source/raster/pixels.h"

struct level_survey;

/* The threshold is half of full scale. With `invert`, the figure is below it and the background is
 * the highest level. The survey is one allocation of the arena, or NULL. */
struct level_survey *survey_new(const struct raster *raster, bool invert, struct error *error);

/* Says that these pixels of the next row may differ from the last row's. Others cost little. */
void survey_mark_changed(struct level_survey *survey, struct raster_span span);

/* Takes each row in turn. `lowest` and `highest` are of all the levels so far. */
void survey_add_row(struct level_survey *survey, const double *levels, double lowest,
                    double highest);

enum level_kind {
    LEVELS_SOFT,         /* the threshold finds the figure */
    LEVELS_LABELS,       /* it would keep some objects and lose others */
    LEVELS_OUT_OF_SCALE, /* soft, but on another scale than the type's */
};

/* Valid after the last row. */
enum level_kind survey_result(const struct level_survey *survey);

#endif
