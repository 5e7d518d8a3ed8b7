/* Sorts points into the bins from which the back ends combine them. */
#ifndef SERVER_SOURCE_INDEX_BINS_H
#define SERVER_SOURCE_INDEX_BINS_H

#include "base/resources.h"
#include "radial/job.h"

/* The window's pixels, each counted once for every point that has it in the square of its reach. */
uint64_t count_reached_pixels(const struct job *job);

/* Fills `job->source.bins`. Time and memory are linear in the points, whatever their reach. */
bool bins_build(struct job *job, const struct resources *resources, struct error *error);

#endif
