/* Builds the tree of boxes in which the back ends look for the nearest point or edge. */
#ifndef SERVER_SOURCE_INDEX_TREE_H
#define SERVER_SOURCE_INDEX_TREE_H

#include "base/resources.h"
#include "radial/source.h"
#include "source/view.h"

/* Fills `all->tree` for its points or edges. */
bool tree_build(struct sites *all, const struct placement *placement,
                const struct resources *resources, struct error *error);

/* The same for only the sites in `order`, which lies in the arena and becomes the tree's. */
bool tree_build_of(struct sites *all, uint32_t *order, uint32_t count,
                   const struct placement *placement, const struct resources *resources,
                   struct error *error);

#endif
