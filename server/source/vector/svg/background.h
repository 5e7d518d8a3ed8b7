/* Tells an SVG file's figure from its background, whose paint erases. */
#ifndef SERVER_SOURCE_VECTOR_SVG_BACKGROUND_H
#define SERVER_SOURCE_VECTOR_SVG_BACKGROUND_H

#include "base/input.h"
#include "base/resources.h"
#include "source/vector/drawing.h"

/* Sets the drawing's `background`, which it chooses for BACKGROUND_AUTO, and the effects of the
 * paints outside its clips. Refuses a file whose background cannot be told. */
bool background_apply(struct drawing *drawing, struct background background,
                      const struct input *input, const struct resources *resources,
                      struct error *error);

enum { BACKGROUND_CAPACITY = sizeof "rrggbb" };

/* The value of the parameter that asks for a background that has been chosen. */
void background_name(struct background background, char name[BACKGROUND_CAPACITY]);

#endif
