/* The parameters of one request as they were given, in any form. For one thread at a time. */
#ifndef SERVER_REQUEST_ARGUMENTS_H
#define SERVER_REQUEST_ARGUMENTS_H

#include "base/arena.h"
#include "radial/cancel.h"
#include "request/uploads/library.h"

/* Of an upload that is a file, or that the cache may keep: see origin.h. */
struct origin {
    bool is_file, is_identified;
    struct folder_file file;
    struct fingerprint fingerprint;
};

struct argument {
    struct text text; /* `bytes` is NULL if it was not given. Only an upload has no NUL after it. */
    uint32_t indent;  /* How many spaces were trimmed from its start, for the column of an error. */
    struct origin *origin; /* or NULL */
};

struct arguments {
    struct argument given[PARAMETER_COUNT];
    struct arena arena;                /* holds what was copied or decoded */
    const struct cancel_token *cancel; /* The caller may set it, to stop a long body's parsing. */
    const char *folder;                /* of sources; the caller may set it */
    struct library *library;           /* likewise */
    void *body;
    struct reservation body_memory;
};

/* `budget` may be NULL. Returns NULL if memory is short. */
struct arguments *arguments_new(struct budget *budget);
void arguments_free(struct arguments *arguments);

/* Takes ownership of the request's body, a block from malloc() that uploads point into, and of its
 * reservation. May be called only once. */
void arguments_adopt(struct arguments *arguments, void *body, struct reservation *memory);

/* One parameter whose bytes need no decoding: a multipart field, or a word of the command line.
 * Refuses an unknown, repeated or empty one. An upload is not copied, so its bytes must last as
 * long as the arguments. */
bool arguments_add(struct arguments *arguments, const char *name, size_t name_bytes,
                   const char *value, size_t value_bytes, struct error *error);
/* The same for a raw query string or a URL-encoded form, which is copied. A bare `+` is a plus or a
 * space, as "Formulas in a URL" in docs/formulas.md says. */
bool arguments_add_query(struct arguments *arguments, const char *text, size_t bytes,
                         struct error *error);
/* The same for a JSON object, whose text must last as long as the arguments. */
bool arguments_add_json(struct arguments *arguments, const char *text, size_t bytes,
                        struct error *error);
bool arguments_have(const struct arguments *arguments, const char *name);

/* Writes a hexadecimal digest of `salt` and the arguments. The arguments' order does not matter. A
 * file counts by its fingerprint. */
enum { DIGEST_CHARACTERS = 32 };
void arguments_digest(const struct arguments *arguments, const char *salt,
                      char digest[DIGEST_CHARACTERS + 1]);

#endif
