/* The headers of a MIME part, and the parameters in their values. Nothing is copied. */
#ifndef SERVER_HTTP_MIME_H
#define SERVER_HTTP_MIME_H

#include "base/text.h"

/* The value of the first header of that name among lines that end in CRLF, or NULL `bytes`. */
struct text mime_header(struct text headers, const char *name);

/* Whether the value, without its parameters, is `type` in any letter case. */
bool mime_is(struct text value, const char *type);

/* The parameter `name` of a value such as `form-data; name="f"`, without its quotes. Returns how
 * many the value has of that name, and leaves `found` as it is if that is 0. */
size_t mime_parameter(struct text value, const char *name, struct text *found);

#endif
