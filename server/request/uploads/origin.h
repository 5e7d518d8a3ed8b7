/* Where each upload's bytes are, in the request or in the folder of sources, and their fingerprint.
 * request_new() opens and identifies what is left, so only a caller that must not wait needs to. */
#ifndef SERVER_REQUEST_UPLOADS_ORIGIN_H
#define SERVER_REQUEST_UPLOADS_ORIGIN_H

#include "base/input.h"
#include "request/arguments.h"

/* Opens each file that is named as source:NAME, which is quick enough for any thread. */
bool origins_open(struct arguments *arguments, struct error *error);

/* What a step will take. Steps with the same key, unless it is 0, would repeat each other's work.
 */
struct effort {
    double cost_ns;
    size_t bytes; /* of memory, roughly, at its peak */
    uint64_t key;
};

/* Finds the fingerprints of open origins, which takes a pass over the bytes of each that is new. */
bool origins_identify(struct arguments *arguments, struct thread_pool *threads,
                      struct error *error);
struct effort origins_identify_effort(const struct arguments *arguments);

bool upload_is_file(const struct arguments *arguments, enum parameter upload);
size_t upload_bytes(const struct arguments *arguments, enum parameter upload);
bool upload_image_size(const struct arguments *arguments, enum parameter upload, uint32_t *width,
                       uint32_t *height, struct error *error);

/* A file's bytes are read into the arena, and upload_unload() gives them back early. */
bool upload_load(const struct arguments *arguments, enum parameter upload,
                 const struct resources *resources, struct input *input, struct error *error);
void upload_unload(const struct arguments *arguments, enum parameter upload, struct arena *arena,
                   const struct input *input);

#endif
