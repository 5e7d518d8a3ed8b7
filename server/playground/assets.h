/* The files that are built into the program: the playground and the OpenAPI description. */
#ifndef SERVER_PLAYGROUND_ASSETS_H
#define SERVER_PLAYGROUND_ASSETS_H

#include <jansson.h>

struct asset {
    const char *path, *media_type;
    const char *etag; /* with its quotes */
    const unsigned char *data;
    size_t bytes;
};

/* Written by assets.cmake. Ends with a NULL path. */
extern const struct asset assets[];

const struct asset *asset_find(const char *path); /* NULL if there is none */

/* This build's parameters and functions, from which the playground makes its controls and help. */
json_t *playground_reference(void);

#endif
