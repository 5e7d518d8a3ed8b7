/* Builds the tree of boxes in which the back ends look for the nearest point or edge. */
#ifndef SERVER_SOURCE_INDEX_TREE_H
#define SERVER_SOURCE_INDEX_TREE_H

#include "base/resources.h"
#include "radial/job.h"

/* Fills `job->source.tree` for the source's points or edges. */
bool tree_build(struct job *job, const struct resources *resources, struct error *error);

#endif
