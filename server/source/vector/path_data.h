/* The grammar of SVG path data. */
#ifndef SERVER_SOURCE_VECTOR_PATH_DATA_H
#define SERVER_SOURCE_VECTOR_PATH_DATA_H

#include "base/input.h"
#include "source/vector/drawing.h"

/* Adds the commands of `data`, which ends in a NUL. A refusal names `place` in the input. If that
 * is NULL, `data` is the input's own text, and a refusal names the very character. */
bool path_data_read(struct drawing_builder *builder, const char *data, const struct input *input,
                    const char *place);

#endif
