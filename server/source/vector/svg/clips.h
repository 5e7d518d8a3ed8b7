/* Turns clip paths, masks and viewports into the clip nodes of a drawing. */
#ifndef SERVER_SOURCE_VECTOR_SVG_CLIPS_H
#define SERVER_SOURCE_VECTOR_SVG_CLIPS_H

#include "source/vector/svg/walk.h"

/* Adds the clips of the instance and of its ancestors, unless they have been added, and sets its
 * `clip`. No path may be open in the builder. */
bool add_clips(struct svg *svg, struct instance *instance);

#endif
