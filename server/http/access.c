#include "http/access.h"

#include <string.h>
#include <strings.h>

/* Its time tells nothing of `token`, not even its length: it reads the whole of the array, which
 * is zeros past the token's end. */
static bool is_token(const char *offered, const struct settings *settings)
{
    const size_t offered_bytes = strlen(offered);
    volatile unsigned difference = offered_bytes >= sizeof settings->token;
    for (size_t i = 0; i < sizeof settings->token; i++)
        difference |= (unsigned char)(settings->token[i] ^ offered[MIN(i, offered_bytes)]);
    return difference == 0;
}

bool access_check(const struct exchange *exchange, struct error *error)
{
    const struct settings *const settings = exchange->service->settings;
    if (settings->token[0] == '\0')
        return true;

    static const char scheme[] = "Bearer ";
    const char *offered = request_header(exchange->http, MHD_HTTP_HEADER_AUTHORIZATION);
    if (offered == NULL || strncasecmp(offered, scheme, strlen(scheme)) != 0)
        return fail(error, ERROR_UNAUTHORIZED,
                    "This server needs a token. Send the header Authorization: Bearer TOKEN.");
    offered += strlen(scheme);
    return is_token(offered + strspn(offered, " "), settings) ||
           fail(error, ERROR_UNAUTHORIZED, "The bearer token is wrong. Ask the server's operator.");
}

const char *access_allowed_origin(const struct exchange *exchange)
{
    const char *const allowed = exchange->service->settings->cors;
    if (allowed[0] == '\0')
        return NULL;
    if (strcmp(allowed, "*") == 0)
        return allowed;
    const char *const origin = request_header(exchange->http, "Origin");
    return origin != NULL && strcasecmp(origin, allowed) == 0 ? origin : NULL;
}
