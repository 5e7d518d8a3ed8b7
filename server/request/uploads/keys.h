/* The keys under which the cache keeps what an upload is read into. */
#ifndef SERVER_REQUEST_UPLOADS_KEYS_H
#define SERVER_REQUEST_UPLOADS_KEYS_H

#include "request/options/values.h"
#include "source/options.h"

/* For an upload with a fingerprint: a digest of its bytes and of all that bears on decoding them.
 */
struct digest decoded_key(const struct reader *reader, enum parameter upload);

struct digest index_key(struct digest decoded, const struct index_options *options);

#endif
