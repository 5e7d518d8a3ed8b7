#include "request/signature.h"

#include <nettle/base16.h>
#include <nettle/memops.h>
#include <string.h>

#include "base/decimal.h"

#include "base/sha256.h"

static void sign_pieces(const char *key, const struct text *pieces, size_t count,
                        char hex[SIGNATURE_CHARACTERS + 1])
{
    struct hmac_sha256_ctx hmac;
    uint8_t digest[SHA256_DIGEST_SIZE];
    hmac_sha256_set_key(&hmac, strlen(key), (const uint8_t *)key);
    for (size_t i = 0; i < count; i++)
        hmac_sha256_update(&hmac, pieces[i].length, (const uint8_t *)pieces[i].bytes);
    hmac_sha256_finish(&hmac, digest);
    base16_encode_update(hex, sizeof digest, digest);
    hex[SIGNATURE_CHARACTERS] = '\0';
}

void signature_of(const char *key, struct text target, char hex[SIGNATURE_CHARACTERS + 1])
{
    sign_pieces(key, &target, 1, hex);
}

static bool signs_pieces(const char *key, const struct text *pieces, size_t count,
                         struct text offered)
{
    char expected[SIGNATURE_CHARACTERS + 1];
    sign_pieces(key, pieces, count, expected);
    return offered.length == SIGNATURE_CHARACTERS &&
           memeql_sec(expected, offered.bytes, SIGNATURE_CHARACTERS) != 0;
}

/* The digits and slashes that start the value of `tile`, which cannot hold another parameter. */
static struct text tile_numbers(struct text target)
{
    const char *const end = target.bytes + target.length;
    const char *name = memmem(target.bytes, target.length, "?tile=", strlen("?tile="));
    name = name != NULL ? name : memmem(target.bytes, target.length, "&tile=", strlen("&tile="));
    if (name == NULL)
        return (struct text){NULL};
    const char *const start = name + strlen("&tile="), *at = start;
    while (at < end && (is_digit(*at) || *at == '/'))
        at++;
    return (struct text){start, (size_t)(at - start)};
}

bool signature_matches(const char *key, struct text target, struct text offered)
{
    const struct text tile = tile_numbers(target);
    if (tile.length > 0) {
        const size_t before = (size_t)(tile.bytes - target.bytes);
        const struct text layer[] = {
            {target.bytes, before},
            {TILE_TEMPLATE, strlen(TILE_TEMPLATE)},
            {tile.bytes + tile.length, target.length - before - tile.length}};
        if (signs_pieces(key, layer, COUNT_OF(layer), offered))
            return true;
    }
    return signs_pieces(key, &target, 1, offered);
}
