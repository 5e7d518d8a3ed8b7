/* The paths that the daemon answers. */
#ifndef SERVER_HTTP_ROUTES_H
#define SERVER_HTTP_ROUTES_H

#include "radial/portable.h"

struct exchange;

struct route {
    const char *path; /* a * stands for anything */
    bool takes_post;  /* as well as GET and HEAD */

    /* Called on the connection's thread once the whole request is in. It replies, or leaves the
     * exchange waiting, and is then called again. */
    void (*answer)(struct exchange *exchange);
};

extern const struct route routes[];
extern const size_t route_count;

const struct route *route_find(const char *path);

/* Whether the path is one of those that run jobs, and that a token guards. */
bool route_is_api(const char *path);

#endif
