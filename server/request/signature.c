#include "request/signature.h"

#include <nettle/base16.h>
#include <nettle/memops.h>
#include <string.h>

#include "base/sha256.h"

void signature_of(const char *key, struct text target, char hex[SIGNATURE_CHARACTERS + 1])
{
    struct hmac_sha256_ctx hmac;
    uint8_t digest[SHA256_DIGEST_SIZE];
    hmac_sha256_set_key(&hmac, strlen(key), (const uint8_t *)key);
    hmac_sha256_update(&hmac, target.length, (const uint8_t *)target.bytes);
    hmac_sha256_finish(&hmac, digest);
    base16_encode_update(hex, sizeof digest, digest);
    hex[SIGNATURE_CHARACTERS] = '\0';
}

bool signature_matches(const char *key, struct text target, struct text offered)
{
    char expected[SIGNATURE_CHARACTERS + 1];
    signature_of(key, target, expected);
    return offered.length == SIGNATURE_CHARACTERS &&
           memeql_sec(expected, offered.bytes, SIGNATURE_CHARACTERS) != 0;
}
