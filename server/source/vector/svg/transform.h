/* An element's transform, as SVG and CSS write it. */
#ifndef SERVER_SOURCE_VECTOR_SVG_TRANSFORM_H
#define SERVER_SOURCE_VECTOR_SVG_TRANSFORM_H

#include "source/vector/svg/style.h"

/* From the element's coordinates to its parent's, with the x and y of a <use>. It turns about
 * `origin` unless transform-origin says otherwise. */
bool style_transform(const struct style *style, struct point origin, struct transform *transform);

#endif
