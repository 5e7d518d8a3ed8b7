/* Converts the positions of a large GeoJSON text on all threads, before its structure is read.
 *
 * Each thread takes a piece of the text, and finds what looks like a series of positions in it. It
 * cannot know whether that lies in a string or among a feature's properties. So the reader uses a
 * series only when it arrives at its very start, and gets just what it would have read itself. */
#ifndef SERVER_SOURCE_VECTOR_COORDINATES_H
#define SERVER_SOURCE_VECTOR_COORDINATES_H

#include "base/json.h"
#include "base/resources.h"
#include "radial/geometry.h"

struct scanned_coordinates {
    struct json_cursor start;
    struct arena *arena;
    size_t piece_count;
    struct scanned_piece *pieces;
};

/* Cannot fail: what there is no memory or no thread for is left to the reader. */
struct scanned_coordinates coordinates_scan(struct json_cursor start,
                                            const struct resources *resources);

/* If a series starts at `json`, passes it and returns how many `positions` it has. Otherwise
 * returns 0. Calls must come in the order of the text. */
uint32_t coordinates_take(struct scanned_coordinates *scanned, struct json_cursor *json,
                          const struct point **positions);

void coordinates_free(struct scanned_coordinates *scanned);

#endif
