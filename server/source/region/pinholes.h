/* Holes that only rounding has left, such as where three parts should meet in a point. */
#ifndef SERVER_SOURCE_REGION_PINHOLES_H
#define SERVER_SOURCE_REGION_PINHOLES_H

#include "source/region/polylines.h"

/* Removes from the pieces of a boundary those round a hole that is narrower than GAP_WIDTH. */
bool fill_pinholes(const struct workspace *work, struct polylines *boundary);

#endif
