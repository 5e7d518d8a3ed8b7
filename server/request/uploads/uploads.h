/* Takes a request's uploads through their steps: a table and an image are decoded, and a source
 * is decoded, indexed and placed. */
#ifndef SERVER_REQUEST_UPLOADS_UPLOADS_H
#define SERVER_REQUEST_UPLOADS_UPLOADS_H

#include "request/options/values.h"
#include "request/uploads/steps.h"
#include "source/index/index.h"
#include "table/profile.h"

enum upload_step { STEP_TABLE, STEP_IMAGE, STEP_DATA, STEP_INDEX, STEP_COUNT };

/* What the parameters say of the uploads. */
struct upload_options {
    struct table_options table;
    struct decode_options decode;
    struct index_options index;
    struct placement placement; /* that of `index`, but on the Earth too */
    struct formula_facts formula;

    /* Set by uploads_plan(). */
    struct reading_step steps[STEP_COUNT];
    bool needs_data; /* even if the index is at hand */
};

/* What they have been read into. Starts as all zeros. */
struct uploads {
    struct cache_entry *entries[STEP_COUNT];
    bool were_kept; /* so that nothing had to be read */
    struct source_facts facts;
    const struct columns *columns; /* of the last file of columns that was read, or NULL */
};

void uploads_plan(const struct reader *reader, bool lists_columns, struct upload_options *options);

/* What uploads_read() would take now. Its cost is 0 only where there are no uploads. */
struct effort uploads_effort(const struct arguments *arguments,
                             const struct upload_options *options, const struct job *job);

/* Gives `job` its table, image and source, which point into `uploads` and into the arena. The
 * caller releases `uploads`, whatever the result. */
bool uploads_read(const struct reader *reader, const struct upload_options *options,
                  const struct resources *resources, struct uploads *uploads, struct job *job);

/* Lets go of what drawing does not need, `columns` included. */
void uploads_release_data(struct uploads *uploads);
void uploads_release(struct uploads *uploads);

size_t uploads_memory(const struct uploads *uploads);

#endif
