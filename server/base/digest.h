/* SHA-256, which stands for the bytes that it was made from. */
#ifndef SERVER_BASE_DIGEST_H
#define SERVER_BASE_DIGEST_H

#include <string.h>

#include "base/resources.h"
#include "base/sha256.h"
#include "base/text.h"

struct digest {
    uint8_t bytes[SHA256_DIGEST_SIZE];
};

static inline bool same_digest(struct digest first, struct digest second)
{
    return memcmp(&first, &second, sizeof first) == 0;
}

/* Of several values, which are added one by one. */
struct hasher {
    struct sha256_ctx state;
};

struct hasher hasher_new(void);
/* The length is hashed too, so no byte can move from one value to the next unseen. */
void hasher_add(struct hasher *hasher, const void *value, size_t bytes);
/* More can be added afterwards. */
struct digest hasher_digest(const struct hasher *hasher);

/* Of a whole file. It is the digest of its pieces' digests, so that all threads can work on it. */
bool digest_file(struct text file, const struct resources *resources, struct digest *digest,
                 struct error *error);

#endif
