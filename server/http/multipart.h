/* Reads a multipart form, as RFC 7578 and RFC 2046 define it. */
#ifndef SERVER_HTTP_MULTIPART_H
#define SERVER_HTTP_MULTIPART_H

#include "request/arguments.h"

/* Adds each part to `arguments`, whose uploads then point into `body`. `content_type` is the whole
 * value of that header. */
bool multipart_read(struct text content_type, struct text body, struct arguments *arguments,
                    struct error *error);

#endif
