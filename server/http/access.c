#include "http/access.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/clock.h"
#include "request/signature.h"

enum { MAX_AGE_S = 86400 };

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

static bool check_token(const struct exchange *exchange, struct error *error)
{
    const struct settings *const settings = exchange->service->settings;
    static const char scheme[] = "Bearer ";
    const char *offered = request_header(exchange->http, MHD_HTTP_HEADER_AUTHORIZATION);
    if (offered == NULL || strncasecmp(offered, scheme, strlen(scheme)) != 0)
        return fail(error, ERROR_UNAUTHORIZED,
                    "This server needs a token. Send the header Authorization: Bearer TOKEN%s.",
                    settings->signing_key[0] != '\0' ? ", or a signed URL that ends in &sig=HEX"
                                                     : "");
    offered += strlen(scheme);
    return is_token(offered + strspn(offered, " "), settings) ||
           fail(error, ERROR_UNAUTHORIZED, "The bearer token is wrong. Ask the server's operator.");
}

/* time() reads a coarser clock, which can still show the second before. */
static int64_t seconds_since_1970(void)
{
    return clock_time_limit(0).tv_sec;
}

static bool starts_with_ignoring_case(const char *text, const char *prefix)
{
    return strncasecmp(text, prefix, strlen(prefix)) == 0;
}

static bool check_signature(const struct exchange *exchange, const char *ending,
                            struct error *error)
{
    const bool is_get =
        strcmp(exchange->method, "GET") == 0 || strcmp(exchange->method, "HEAD") == 0;
    if (!is_get || body_is_present(exchange->http))
        return fail(error, ERROR_UNAUTHORIZED,
                    "A signed request must be a GET or HEAD with no body.");
    const char *const offered = ending + strlen("&sig=");
    const struct text covered = {exchange->target, (size_t)(ending - exchange->target)};
    return signature_matches(exchange->service->settings->signing_key, covered,
                             (struct text){offered, strlen(offered)}) ||
           fail(error, ERROR_UNAUTHORIZED,
                "The signature is wrong. It is the HMAC-SHA256, in lower-case hexadecimal, of the "
                "URL from /v1/ to just before &sig=, exactly as it is sent.");
}

/* Reads expires=N, and blanks it out of the query, since it is no parameter of the image. */
static bool take_expiry(struct exchange *exchange, struct error *error)
{
    static const char name[] = "expires=";
    bool found = false;
    exchange->expires = INT64_MAX;
    for (char *at = exchange->query; *at != '\0'; at += *at == '&' ? 1 : strcspn(at, "&")) {
        if (!starts_with_ignoring_case(at, name))
            continue;
        const char *const value = at + strlen(name);
        const size_t digits = strspn(value, "0123456789");
        if (found || digits == 0 || digits != strcspn(value, "&")) {
            fail(error, ERROR_BAD_PARAMETER,
                 "expires must be given once, in whole seconds since 1970.");
            return error_set_parameter(error, "expires");
        }
        found = true;
        exchange->expires = strtoll(value, NULL, 10);
        memset(at, '&', strlen(name) + digits);
    }
    return true;
}

bool access_check(struct exchange *exchange, struct error *error)
{
    const struct settings *const settings = exchange->service->settings;
    const bool has_token = settings->token[0] != '\0', has_key = settings->signing_key[0] != '\0';
    char *const ending = has_key ? strrchr(exchange->query, '&') : NULL;
    if (ending == NULL || !starts_with_ignoring_case(ending, "&sig=")) {
        if (has_token)
            return check_token(exchange, error);
        return !has_key || fail(error, ERROR_UNAUTHORIZED,
                                "This server needs a signed URL, which ends in &sig=HEX. Make one "
                                "with `radiald sign`.");
    }

    struct error ignored;
    exchange->is_signed = !has_token || !check_token(exchange, &ignored);
    if (exchange->is_signed && !check_signature(exchange, ending, error))
        return false;
    *ending = '\0';
    if (!take_expiry(exchange, error))
        return false;
    return !exchange->is_signed || seconds_since_1970() < exchange->expires ||
           fail(error, ERROR_UNAUTHORIZED, "The signed URL has expired. Ask for a new one.");
}

void access_cache_control(const struct exchange *exchange, char value[CACHE_CONTROL_BYTES])
{
    /* A proxy counts whole seconds from when the reply reaches it, the last one included. */
    enum { PROXY_MARGIN_S = 2 };
    /* The same URL gives another picture once the operator replaces a file. */
    enum { MAX_AGE_OF_FILES_S = 60 };
    const bool is_private = exchange->service->settings->token[0] != '\0' && !exchange->is_signed;
    const bool expires = exchange->is_signed && exchange->expires != INT64_MAX;
    const int64_t most_s = exchange->names_files ? MAX_AGE_OF_FILES_S : MAX_AGE_S;
    const int64_t age_s =
        expires ? MIN(exchange->expires - seconds_since_1970() - PROXY_MARGIN_S, most_s) : most_s;
    if (age_s <= 0)
        snprintf(value, CACHE_CONTROL_BYTES, "no-store");
    else
        snprintf(value, CACHE_CONTROL_BYTES, "%s, max-age=%d%s", is_private ? "private" : "public",
                 (int)age_s, expires ? ", must-revalidate" : "");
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
