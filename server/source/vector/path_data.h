/* The grammar of SVG path data. */
#ifndef SERVER_SOURCE_VECTOR_PATH_DATA_H
#define SERVER_SOURCE_VECTOR_PATH_DATA_H

#include "source/region/path.h"

/* If `data` lies in the reading's own text, a refusal names its exact place. */
void path_add_data(struct path *path, const char *data, bool in_text);

#endif
