/* What one request takes from a list of points, which stays as it is. Results lie in the arena. */
#ifndef SERVER_SOURCE_POINTS_PLACE_H
#define SERVER_SOURCE_POINTS_PLACE_H

#include "source/points/points.h"
#include "source/view.h"

/* Gives the positions in pixels of the canvas, and the view as it was resolved. With no view, that
 * is the canvas's own edges. */
bool points_place(const struct point_list *list, const struct placement *placement,
                  const struct resources *resources, struct point **positions, struct view *view,
                  struct error *error);

/* Gives the columns that a formula reads as point.NAME: `(*values)[point * count + k]` is that of
 * `names[k]`. An unknown name is an ERROR_BAD_FORMULA at `places[k]` in the formula. */
bool points_gather(const struct point_list *list, const struct text *names, const uint32_t *places,
                   uint32_t count, struct arena *arena, double **values, struct error *error);

#endif
