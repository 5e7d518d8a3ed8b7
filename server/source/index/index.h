/* The second step of a source: its data becomes the sites of one canvas, ready to be searched. They
 * serve any window, formula and format. */
#ifndef SERVER_SOURCE_INDEX_INDEX_H
#define SERVER_SOURCE_INDEX_INDEX_H

#include "source/data.h"

/* How a source was read, for /v1/inspect. */
struct source_facts {
    struct view view;     /* of points or a shape, as it was resolved */
    struct bounds bounds; /* on the Earth, where each request resolves its own view */
    uint32_t xy[2];       /* the columns of the points' position, from 0 */
    struct background background;
    struct mask_facts mask;
};

/* It lies in one arena, and has no pointer into the data. Only its slot ever changes. */
struct source_index {
    struct sites sites;
    struct source_facts facts;
    struct backend_slot slot;
};

/* `index` starts as all zeros, and must not move. Safe from any thread. */
bool source_index_build(const struct source_data *data, const struct decode_options *decoded,
                        const struct index_options *options, const struct resources *resources,
                        struct source_index *index, struct error *error);

/* Lets go of the back end's copy of a struct source_index that is about to be freed. */
void source_index_finish(void *index);

#endif
