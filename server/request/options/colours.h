/* Reads the `colors` parameter: a map's name, or a list of stops. Safe from any thread. */
#ifndef SERVER_REQUEST_OPTIONS_COLOURS_H
#define SERVER_REQUEST_OPTIONS_COLOURS_H

#include "radial/error.h"
#include "radial/job.h"

/* Fills `stops`, and the `stop_count` and `channels` of `shading`. */
bool colours_read(const char *text, size_t bytes, struct stop stops[JOB_MAX_STOPS],
                  struct shading *shading, struct error *error);

#endif
