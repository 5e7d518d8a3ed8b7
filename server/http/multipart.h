/* Reads the fields of a multipart form, through libmicrohttpd's post processor. */
#ifndef SERVER_HTTP_MULTIPART_H
#define SERVER_HTTP_MULTIPART_H

#include <microhttpd.h>

#include "request/request.h"

struct multipart;

/* It points into the request's headers, and so must not outlive the request. */
struct multipart *multipart_new(struct MHD_Connection *http, struct error *error);

/* Once, with the whole body, which it overwrites. Safe from another thread. */
bool multipart_read(struct multipart *multipart, char *body, size_t bytes,
                    struct arguments *arguments, struct error *error);

void multipart_free(struct multipart *multipart); /* safe on NULL */

#endif
