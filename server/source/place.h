/* The last step of a source: its sites are placed under one job's window. */
#ifndef SERVER_SOURCE_PLACE_H
#define SERVER_SOURCE_PLACE_H

#include "base/resources.h"
#include "radial/job.h"

/* Completes the job's source, whose `kind`, `combine`, `reach` and `period` must be set. The job
 * then points into `sites`, and into the arena for the bins of combined points. */
bool source_place(const struct sites *sites, const struct resources *resources, struct job *job,
                  struct error *error);

#endif
