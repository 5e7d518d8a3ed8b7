/* The parameters that put a canvas on a map: crs and tile. */
#ifndef SERVER_REQUEST_OPTIONS_CRS_H
#define SERVER_REQUEST_OPTIONS_CRS_H

#include "request/options/values.h"
#include "source/view.h"

/* Sets the system of the job's georeference. Comes after the kind of source, before the canvas. */
bool read_crs(struct reader *reader, struct job *job);

/* Checks the view of a canvas that is on a map. A tile gives the view and completes the
 * georeference, and otherwise `auto` becomes `fit`. */
bool read_map_view(const struct reader *reader, struct placement *placement, struct job *job);

#endif
