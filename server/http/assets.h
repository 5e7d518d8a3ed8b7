/* The files that are built into the program: the playground and the OpenAPI description. */
#ifndef SERVER_HTTP_ASSETS_H
#define SERVER_HTTP_ASSETS_H

#include <stddef.h>

struct exchange;

struct asset {
    const char *path, *media_type;
    const char *etag; /* with its quotes */
    const unsigned char *data;
    size_t bytes;
};

/* Written by assets.cmake. Ends with a NULL path. */
extern const struct asset assets[];

/* The asset at the exchange's path. */
void answer_asset(struct exchange *exchange);

/* This build's parameters and functions, from which the playground makes its controls and help. */
void answer_reference(struct exchange *exchange);

#endif
