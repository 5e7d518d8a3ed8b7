/* Places the index of a source on the Earth under one job's canvas. */
#ifndef SERVER_SOURCE_EARTH_GRID_H
#define SERVER_SOURCE_EARTH_GRID_H

#include "base/resources.h"
#include "radial/job.h"

/* The longitude and latitude of a place on a canvas that measures_on_earth(). */
struct point canvas_degrees(const struct georeference *frame, double column, double row);

/* The job's axes, samples and georeference must be set, and its source but for the grid and the
 * costs, which this fills. The grid lies in the arena. */
bool earth_place(struct job *job, const struct resources *resources, struct error *error);

#endif
