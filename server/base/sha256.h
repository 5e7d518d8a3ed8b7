/* SHA-256 and its HMAC are Nettle's. Version 4 dropped the length from the calls that finish a
 * digest, so these two make them for either version. */
#ifndef SERVER_BASE_SHA256_H
#define SERVER_BASE_SHA256_H

#include <nettle/hmac.h>
#include <nettle/sha2.h>
#include <nettle/version.h>

#if NETTLE_VERSION_MAJOR >= 4
#define sha256_finish(context, digest)      sha256_digest(context, digest)
#define hmac_sha256_finish(context, digest) hmac_sha256_digest(context, digest)
#else
#define sha256_finish(context, digest)      sha256_digest(context, SHA256_DIGEST_SIZE, digest)
#define hmac_sha256_finish(context, digest) hmac_sha256_digest(context, SHA256_DIGEST_SIZE, digest)
#endif

#endif
