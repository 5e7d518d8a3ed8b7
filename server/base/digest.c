#include "base/digest.h"

enum { PIECE_BYTES = 256 << 10 };

struct hasher hasher_new(void)
{
    struct hasher hasher;
    sha256_init(&hasher.state);
    return hasher;
}

void hasher_add(struct hasher *hasher, const void *value, size_t bytes)
{
    const uint64_t length = bytes;
    sha256_update(&hasher->state, sizeof length, (const uint8_t *)&length);
    if (bytes > 0)
        sha256_update(&hasher->state, bytes, value);
}

struct digest hasher_digest(const struct hasher *hasher)
{
    struct sha256_ctx state = hasher->state;
    struct digest digest;
    sha256_finish(&state, digest.bytes);
    return digest;
}

static struct digest digest_of(const void *value, size_t bytes)
{
    struct hasher hasher = hasher_new();
    hasher_add(&hasher, value, bytes);
    return hasher_digest(&hasher);
}

struct hashed_file {
    struct text file;
    const struct cancel_token *cancel;
    struct digest *pieces;
};

static bool digest_piece(void *context, uint32_t index, void *scratch)
{
    (void)scratch;
    const struct hashed_file *const hashed = context;
    const size_t start = (size_t)index * PIECE_BYTES;
    hashed->pieces[index] =
        digest_of(hashed->file.bytes + start, MIN(hashed->file.length - start, PIECE_BYTES));
    return !is_cancelled(hashed->cancel);
}

bool digest_file(struct text file, const struct resources *resources, struct digest *digest,
                 struct error *error)
{
    const uint32_t count = (uint32_t)DIVIDE_UP(file.length, PIECE_BYTES);
    struct hashed_file hashed = {file, resources->cancel,
                                 arena_alloc(resources->arena, count, sizeof *digest, error)};
    if (hashed.pieces == NULL)
        return false;
    const bool whole = thread_pool_run(resources->threads, digest_piece, &hashed, count, NULL);
    if (whole)
        *digest = digest_of(hashed.pieces, count * sizeof *digest);
    arena_free(resources->arena, hashed.pieces);
    return whole || cancel_check(resources->cancel, error);
}
