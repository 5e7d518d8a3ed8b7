/* Cuts a path into dashes, as SVG defines them. */
#ifndef SERVER_SOURCE_REGION_DASHES_H
#define SERVER_SOURCE_REGION_DASHES_H

#include "source/region/stroke.h"

/* Makes `dashed` a path with a subpath for each dash of `path`. `lengths` are the stroke's
 * `dash_count` lengths. */
bool dash_path(const struct path *path, const struct stroke *stroke, const double *lengths,
               struct path *dashed);

#endif
