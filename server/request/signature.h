/* The signature of a URL. Safe from any thread. */
#ifndef SERVER_REQUEST_SIGNATURE_H
#define SERVER_REQUEST_SIGNATURE_H

#include "base/text.h"

enum { SIGNATURE_CHARACTERS = 64 };

/* The HMAC-SHA256 of `target`, a path and query from "/v1/" on, in lower-case hexadecimal. */
void signature_of(const char *key, struct text target, char hex[SIGNATURE_CHARACTERS + 1]);

/* What a map replaces with the numbers of a tile. */
#define TILE_TEMPLATE "{z}/{x}/{y}"

/* Whether `offered` signs `target`, or the layer that it is a tile of: the same URL with
 * TILE_TEMPLATE as its `tile`. Takes the same time wherever it differs from the right signature. */
bool signature_matches(const char *key, struct text target, struct text offered);

#endif
