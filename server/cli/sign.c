#include "cli/commands.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "cli/output.h"
#include "cli/words.h"
#include "request/signature.h"

/* The daemon and nginx take 16 KiB, which must also hold the method and a few headers. */
enum { URL_MAX_BYTES = 15 << 10 };

struct url {
    char bytes[URL_MAX_BYTES + 1];
    size_t length; /* exceeds the limit once something has not fitted */
};

static void append(struct url *url, const char *text)
{
    const size_t length = strlen(text);
    if (url->length + length <= URL_MAX_BYTES)
        memcpy(url->bytes + url->length, text, length + 1);
    url->length += length;
}

/* Only RFC 3986's unreserved characters stay, since clients differ on which others they escape. */
static bool is_layer(const struct arguments *arguments)
{
    const char *const tile = arguments->given[PARAMETER_TILE].text.bytes;
    return tile != NULL && strcmp(tile, TILE_TEMPLATE) == 0;
}

static void append_parameter(struct url *url, const char *name, struct text value)
{
    append(url, url->length == 0 ? "/v1/render?" : "&");
    append(url, name);
    append(url, "=");
    for (size_t i = 0; i < value.length && url->length <= URL_MAX_BYTES; i++) {
        const unsigned char byte = (unsigned char)value.bytes[i];
        const bool unreserved = isalnum(byte) || (byte != '\0' && strchr("-._~", byte) != NULL);
        char escaped[sizeof "%FF"];
        snprintf(escaped, sizeof escaped, unreserved ? "%c" : "%%%02X", byte);
        append(url, escaped);
    }
}

/* Takes expires=N out of the words, as it belongs to the signature and not to the image. */
static bool take_expiry(struct options *options, struct text *expiry, struct error *error)
{
    size_t kept = 0;
    for (size_t i = 0; i < options->word_count; i++) {
        char *const word = options->words[i];
        if (strncasecmp(word, "expires=", strlen("expires=")) != 0) {
            options->words[kept++] = word;
            continue;
        }
        if (expiry->bytes != NULL)
            return fail(error, ERROR_BAD_PARAMETER, "expires is repeated. Give it only once.");
        const char *const digits = word + strlen("expires=");
        *expiry = (struct text){digits, strspn(digits, "0123456789")};
        /* More digits would be milliseconds, and a link that in effect never ends. */
        if (expiry->length == 0 || expiry->length > 11 || digits[expiry->length] != '\0')
            return fail(error, ERROR_BAD_PARAMETER,
                        "%.60s is not a time in whole seconds since 1970. For an hour from now, "
                        "write expires=$(date -d '1 hour' +%%s).",
                        word);
    }
    options->word_count = kept;
    return true;
}

/* Writes the parameters in the order in which they were typed. */
static void append_arguments(struct url *url, const struct options *options,
                             const struct arguments *arguments)
{
    for (size_t i = 0; i < options->word_count; i++) {
        const char *const word = options->words[i];
        const char *const value = strchr(word, '=') + 1;
        const enum parameter id = parameter_named((struct text){word, (size_t)(value - 1 - word)});
        if (id == PARAMETER_TILE && is_layer(arguments)) {
            append_parameter(url, parameters[id].name, (struct text){""});
            append(url, TILE_TEMPLATE);
        } else if (id != PARAMETER_COUNT) {
            append_parameter(url, parameters[id].name, arguments->given[id].text);
        } else {
            append_parameter(url, "_", (struct text){value, strlen(value)});
        }
    }
}

/* Validates the request, since a signed URL cannot be corrected later. Frees `arguments`. */
static bool check_request(struct arguments *arguments, const struct limits *limits,
                          struct error *error)
{
    struct arena arena = {0};
    struct request *const request = request_new(arguments, PURPOSE_RENDER, limits, error);
    const bool good =
        request != NULL &&
        request_prepare(request, &(struct resources){&arena, &(struct cancel_token){0}}, error);
    request_free(request);
    arena_clear(&arena);
    return good;
}

bool command_sign(const struct options *options, struct error *error)
{
    const char *const key = options->settings.signing_key;
    if (key[0] == '\0')
        return fail(error, ERROR_BAD_PARAMETER,
                    "There is no key. Give --signing-key-file FILE, or set RADIALD_SIGNING_KEY.");
    struct options image = *options;
    struct text expiry = {NULL};
    struct arguments *const arguments =
        take_expiry(&image, &expiry, error) ? words_read(&image, error) : NULL;
    if (arguments == NULL)
        return false;

    struct url url = {""};
    append_arguments(&url, &image, arguments);
    if (expiry.bytes != NULL)
        append_parameter(&url, "expires", expiry);
    char signature[SIGNATURE_CHARACTERS + 1];
    signature_of(key, (struct text){url.bytes, strlen(url.bytes)}, signature);
    append_parameter(&url, "sig", (struct text){signature, SIGNATURE_CHARACTERS});
    if (is_layer(arguments))
        arguments->given[PARAMETER_TILE].text = (struct text){"0/0/0", strlen("0/0/0")};
    if (!check_request(arguments, &options->settings.limits, error))
        return false;
    if (url.length > URL_MAX_BYTES)
        return fail(error, ERROR_TOO_LARGE,
                    "The URL is over the limit of %d bytes, and a signed request has no body. Use "
                    "a smaller file, or send the token.",
                    URL_MAX_BYTES);
    return output_print_line(url.bytes, error);
}
