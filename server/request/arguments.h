/* The parameters of one request as they were given, in any form. For one thread at a time. */
#ifndef SERVER_REQUEST_ARGUMENTS_H
#define SERVER_REQUEST_ARGUMENTS_H

#include "base/arena.h"
#include "radial/cancel.h"
#include "request/parameters.h"

struct argument {
    struct text text; /* `bytes` is NULL if not given. A NUL follows all but an upload */
    uint32_t indent;  /* spaces cut from its start, which a column still counts */
};

struct arguments {
    struct argument given[PARAMETER_COUNT];
    struct arena arena;                /* holds what was copied or decoded */
    const struct cancel_token *cancel; /* the caller may set it while it adds a long body */
    void *body;
    struct reservation body_memory;
};

/* `budget` may be NULL. Returns NULL if memory is short. */
struct arguments *arguments_new(struct budget *budget);
void arguments_free(struct arguments *arguments);

/* Takes over a block from malloc() that uploads point into, with its part of the budget. Once. */
void arguments_adopt(struct arguments *arguments, void *body, struct reservation *memory);

/* One parameter whose bytes need no decoding: a multipart field, or a word of the command line.
 * Refuses an unknown, repeated or empty one. An upload is not copied, so its bytes must last as
 * long as the arguments. */
bool arguments_add(struct arguments *arguments, const char *name, size_t name_bytes,
                   const char *value, size_t value_bytes, struct error *error);
/* The same for a raw query string or a URL-encoded form, under the plus-sign rule. Copies all. */
bool arguments_add_query(struct arguments *arguments, const char *text, size_t bytes,
                         struct error *error);
/* The same for a JSON object, whose text must last as long as the arguments. */
bool arguments_add_json(struct arguments *arguments, const char *text, size_t bytes,
                        struct error *error);
bool arguments_have(const struct arguments *arguments, const char *name);

/* Writes a hexadecimal digest of the arguments and `salt`, which their order does not change. */
enum { DIGEST_CHARACTERS = 32 };
void arguments_digest(const struct arguments *arguments, const char *salt,
                      char digest[DIGEST_CHARACTERS + 1]);

#endif
