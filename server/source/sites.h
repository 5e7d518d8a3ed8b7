/* Makes what a reader found into a job's source. The job's axes and the source's `kind`, `combine`,
 * `reach` and `period` must be set. What is kept lies in the arena. */
#ifndef SERVER_SOURCE_SITES_H
#define SERVER_SOURCE_SITES_H

#include "base/resources.h"
#include "radial/job.h"

/* Keeps both arrays, and may change `points`. `columns` has `column_count` values for each point.
 */
bool source_set_points(struct job *job, struct point *points, uint32_t count, const double *columns,
                       uint32_t column_count, const struct resources *resources,
                       struct error *error);

/* Copies the segments. The first `ring_count` of them bound the inside. */
bool source_set_outline(struct job *job, const struct segment *segments, uint32_t count,
                        uint32_t ring_count, const struct resources *resources,
                        struct error *error);

void source_set_mask(struct job *job, const struct mask *mask);

#endif
