/* The headers of a request. */
#ifndef SERVER_HTTP_HEADERS_H
#define SERVER_HTTP_HEADERS_H

#include <microhttpd.h>
#include <stdbool.h>
#include <string.h>

/* NULL if the request has none of that name. */
static inline const char *request_header(struct MHD_Connection *http, const char *name)
{
    return MHD_lookup_connection_value(http, MHD_HEADER_KIND, name);
}

/* Whether If-None-Match says that the client has the file with this tag. */
static inline bool client_has_cached(struct MHD_Connection *http, const char *tag)
{
    const char *const tags = request_header(http, MHD_HTTP_HEADER_IF_NONE_MATCH);
    return tags != NULL && (strcmp(tags, "*") == 0 || strstr(tags, tag) != NULL);
}

#endif
