/* The paths that the daemon answers. */
#ifndef SERVER_HTTP_ROUTES_H
#define SERVER_HTTP_ROUTES_H

#include "http/exchange.h"

/* Ends with a NULL path, which is the route of every unknown path. */
extern const struct route routes[];

const struct route *route_find(const char *path);

#endif
