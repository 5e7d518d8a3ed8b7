/* Builds the tree of oriented boxes in which the back ends search a source on the Earth. The tree
 * depends on the sites alone, whatever the number of threads. What is kept lies in the arena. */
#ifndef SERVER_SOURCE_EARTH_TREE_H
#define SERVER_SOURCE_EARTH_TREE_H

#include "base/resources.h"
#include "radial/earth/earth.h"

bool earth_tree_of_points(const double *longitudes, const double *latitudes, uint32_t count,
                          const struct resources *resources, struct earth_tree *tree,
                          struct error *error);

/* Copies the arcs. */
bool earth_tree_of_arcs(const struct earth_arc *arcs, uint32_t count,
                        const struct resources *resources, struct earth_tree *tree,
                        struct error *error);

#endif
