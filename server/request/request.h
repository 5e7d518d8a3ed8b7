/* From what a caller sent, in any of its forms, to a job. Safe from any thread. */
#ifndef SERVER_REQUEST_REQUEST_H
#define SERVER_REQUEST_REQUEST_H

#include "radial/error.h"
#include "radial/job.h"

/* The parameters of one request, as given. Each function copies what it keeps, and refuses an
 * unknown, repeated or empty parameter. */
struct arguments;

struct arguments *arguments_new(void); /* NULL if memory is short */
void arguments_free(struct arguments *arguments);

/* One parameter whose bytes need no decoding: a multipart field, or a word of the command line. */
bool arguments_add(struct arguments *arguments, const char *name, size_t name_bytes,
                   const char *value, size_t value_bytes, struct error *error);
/* A raw query string or a URL-encoded form, under the plus-sign rule. */
bool arguments_add_query(struct arguments *arguments, const char *text, size_t bytes,
                         struct error *error);
bool arguments_add_json(struct arguments *arguments, const char *text, size_t bytes,
                        struct error *error);
bool arguments_have(const struct arguments *arguments, const char *name);

/* Writes a hexadecimal digest of the arguments and `salt`, which their order does not change. */
enum { DIGEST_CHARACTERS = 32 };
void arguments_digest(const struct arguments *arguments, const char *salt,
                      char digest[DIGEST_CHARACTERS + 1]);

struct limits {
    uint64_t max_pixels, max_work;
};

enum purpose { PURPOSE_RENDER, PURPOSE_INSPECT };

struct request {
    char *formula; /* as it was read, fully bracketed; only for PURPOSE_INSPECT, else NULL */
    struct job job;
};

/* Checks everything, limits included. Returns NULL and fills `error` on failure. */
struct request *request_new(const struct arguments *arguments, enum purpose purpose,
                            const struct limits *limits, struct error *error);
void request_free(struct request *request);
size_t request_memory(const struct request *request);

#endif
