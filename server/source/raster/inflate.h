/* Inflates a zlib stream a piece at a time, in memory that stays in the cache. A mask is mostly
 * long runs, which zlib copies byte by byte, and libdeflate needs room for all of its output. */
#ifndef SERVER_SOURCE_RASTER_INFLATE_H
#define SERVER_SOURCE_RASTER_INFLATE_H

#include "base/resources.h"

/* So many bytes after a stream must be readable. */
enum { INFLATE_PADDING = 8 };

struct inflater;

/* One allocation of the arena, which points into `stream`. NULL on failure. */
struct inflater *inflater_new(const uint8_t *stream, size_t length, size_t longest_piece,
                              const struct resources *resources, struct error *error);

/* The next `length` bytes, until the next call. NULL if the stream is damaged, if it ends before
 * them, or if the job is stopped. */
const uint8_t *inflater_read(struct inflater *inflater, size_t length);

/* Whether the stream ends here, with the right checksum. What else it may hold is not inflated. */
bool inflater_ends(struct inflater *inflater);

#endif
